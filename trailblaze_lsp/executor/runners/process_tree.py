"""Ends a process together with everything that it started."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil

_GRACE_SECONDS = 2.0


def end_tree(pid: int, *, spare_root: bool = False) -> None:
    """Goes by descent and by process group: each alone misses orphans or new sessions."""
    try:
        root = psutil.Process(pid)
        processes = root.children(recursive=True) + ([] if spare_root else [root])
    except psutil.NoSuchProcess:
        return
    groups = _groups_led_by(processes)
    for forcibly in (False, True):
        for process in processes:
            with suppress(psutil.Error):
                process.kill() if forcibly else process.terminate()
        if sys.platform != "win32":
            for group in groups:
                with suppress(OSError):
                    os.killpg(group, signal.SIGKILL if forcibly else signal.SIGTERM)
        if not forcibly:
            _wait_for(processes)


def _groups_led_by(processes: list[psutil.Process]) -> list[int]:
    groups = []
    if sys.platform != "win32":
        for process in processes:
            with suppress(OSError):
                if os.getpgid(process.pid) == process.pid:
                    groups.append(process.pid)
    return groups


def _wait_for(processes: list[psutil.Process]) -> None:
    """Without reaping them: whoever started one still needs its exit code."""
    deadline = time.monotonic() + _GRACE_SECONDS
    while any(map(_is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
