"""Calls a driver directly, with no worker."""

import subprocess

import yaml

from trailblaze_lsp.catalog.framework import PLATFORM_OF_DRIVER
from trailblaze_lsp.executor.drivers.protocol import CallContext, DeviceRequest
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.memory import Memory


def run_program(argv, seconds):
    done = subprocess.run(
        argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=seconds
    )
    return done.returncode, done.stdout


class Driven:
    def __init__(self, drivers, key, folder="", **request):
        self.driver = drivers.open(DeviceRequest(key, run_program, **request))
        self.waypoints, self.logged, masker = {}, [], Masker()
        self.context = CallContext(
            str(folder),
            Memory(masker, self.logged.append),
            masker,
            lambda: self.waypoints,
            PLATFORM_OF_DRIVER[key],
            self.logged.append,
        )

    def __call__(self, *calls):
        """Runs each `tool: {arguments}` as a recorded call, and gives the last one's result."""
        for call in calls:
            ((tool, arguments),) = yaml.safe_load(call).items()
            self.driver.before_call()
            result = self.driver.run(tool, arguments, self.context)
        return result
