"""What lasts from one run to the next: memory, script state, the device and what is to undo."""

import threading
import time
import uuid
from dataclasses import dataclass
from typing import NamedTuple

from trailblaze_lsp.executor.cleanups import Cleanups
from trailblaze_lsp.executor.clock import Clock
from trailblaze_lsp.executor.drivers.protocol import DeviceRequest, Driver
from trailblaze_lsp.executor.drivers.registry import Drivers
from trailblaze_lsp.executor.history import History
from trailblaze_lsp.executor.host import HostFunctions
from trailblaze_lsp.executor.memory import Memory
from trailblaze_lsp.executor.messages import SessionState
from trailblaze_lsp.executor.outcome import StoppedError, UnsupportedError
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.runners.commands import Commands, Prepared
from trailblaze_lsp.executor.runners.configured import commands_for
from trailblaze_lsp.executor.runners.helpers import run_helper
from trailblaze_lsp.executor.runners.protocol import Call, Stop
from trailblaze_lsp.executor.scope import Scope
from trailblaze_lsp.executor.scripting.engine import Alarm
from trailblaze_lsp.executor.scripting.scripts import Scripts
from trailblaze_lsp.executor.sightings import Captures
from trailblaze_lsp.workspace.sources import Sources


class Workbench(NamedTuple):
    """What all the sessions of a worker share."""

    sources: Sources
    reporter: Reporter
    drivers: Drivers
    clock: Clock
    alarm: Alarm


class Session:
    def __init__(self, bench: Workbench, name: str | None, scope: Scope) -> None:
        """`name` is the path of its trail or script."""
        self.id = uuid.uuid4().hex
        self.name = name
        self.scope = scope
        self.headed = bool(scope.request.headed)
        self.sources, self.reporter, self.clock = bench.sources, bench.reporter, bench.clock
        self.memory = Memory(self.reporter.masker, self.reporter.log)
        self.scripts = Scripts(bench.sources, bench.clock, bench.alarm)
        self.history = History()
        self.cleanups = Cleanups()
        self.captures = Captures()
        # The steps that have passed here, so that memory holds what they store.
        self.passed_steps: set[int] = set()
        self.may_pass_secrets = False
        self.stop = Stop()
        # None until a call needs it.
        self.driver: Driver | None = None
        # Once a phone is in use, no other takes its place.
        self.instance_id = scope.device.instance_id
        self._drivers = bench.drivers
        self._seeded: dict[str, str] = {}
        self._configure()

    @property
    def state(self) -> SessionState:
        has_screen = self.driver is not None
        device, keys = self.scope.device, self.memory.keys()
        return SessionState(device.name, has_screen, self.headed, keys, device.platform == "web")

    @property
    def commands(self) -> Commands:
        return _Stoppable(**vars(self._commands), stop=self.stop)

    def suits(self, name: str | None, scope: Scope) -> bool:
        same_browser = scope.request.headed in (None, self.headed)
        return (name, scope.device) == (self.name, self.scope.device) and same_browser

    def begin_run(self, scope: Scope, stop: Stop) -> None:
        earlier, self.scope, self.stop = self.scope, scope, stop
        if scope.values != earlier.values:
            self._configure()
        if self.driver and not self.driver.is_alive:
            self.reporter.log(
                "the browser has closed, so the next web call starts on a blank page"
                if scope.device.platform == "web"
                else "the device has gone, so the next call looks for it again"
            )
            self.close_driver()
        if self.driver and self.driver.overlay:
            self.driver.overlay.clear()
        for key, value in (scope.request.memory | scope.request.secrets).items():
            self.memory.set(key, value, secret=key in scope.request.secrets)

    def seed_memory(self, initial: dict[str, str]) -> None:
        """Applies a trail's `config.memory`, without undoing what earlier steps have stored."""
        for key in self._seeded.keys() - initial.keys():
            self.memory.delete(key)
        for key, value in initial.items():
            if self._seeded.get(key) != value:
                self.memory.set(key, value)
        self._seeded = initial

    def open_driver(self) -> Driver:
        if self.driver is None:
            device = self.scope.device
            request = DeviceRequest(
                device.driver or "",
                _run_program,
                self.instance_id,
                self.headed,
                self.scope.app_ids,
                self.reporter.choose,
                self.reporter.confirm,
                lambda: self.scope.settings.full_web_waits,
            )
            with self.clock.setting_up():
                driver = self.driver = self._drivers.open(request)
            self.clock.follow(lambda: driver.waited)
            if device.platform != "web":
                self.instance_id = driver.instance_id
        return self.driver

    def sleep(self, seconds: float) -> None:
        started, woken = time.monotonic(), threading.Event()
        self.stop.when_set(woken.set)
        woken.wait(seconds)
        self.clock.add_wait(time.monotonic() - started)
        self.check_stop()

    def check_stop(self) -> None:
        if self.stop.is_set():
            raise StoppedError("the run was cancelled")

    def close_driver(self) -> None:
        if self.driver:
            self.clock.follow(float)
            self.driver.close()
            self.driver = None

    def close(self) -> None:
        self.scripts.close()
        self.close_driver()

    def _configure(self) -> None:
        self._commands = commands_for(self.scope.values, self.scope.root)
        self.reporter.view = self._commands.view
        self.host_functions = HostFunctions(
            self.scope.settings.host_functions, self.scope.root, self.reporter.log
        )


@dataclass(frozen=True, kw_only=True)
class _Stoppable(Commands):
    stop: Stop

    def prepare(self, call: Call, abort: Stop | None = None) -> Prepared:
        return super().prepare(call, abort or self.stop)


def _run_program(argv: list[str], seconds: float, /) -> tuple[int, str]:
    result = run_helper(argv, timeout_seconds=seconds, merged=True)
    if result.code is None:
        raise UnsupportedError(f"{argv[0]} did not answer within {seconds:g} s")
    return result.code, result.text
