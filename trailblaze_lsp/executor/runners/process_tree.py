"""Ends a process together with everything that it started."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil

_GRACE_SECONDS = 2.0
_KILL_SECONDS = 0.5


def end_tree(pid: int, *, spare_root: bool = False) -> None:
    """Goes by descent and by process group: each alone misses orphans or new sessions."""
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        _end(root.children(recursive=True) + ([] if spare_root else [root]), [], _GRACE_SECONDS)


def end_groups(groups: list[int], grace_seconds: float) -> None:
    """Ends the members of POSIX process groups, whose leaders may be gone, and their children."""
    processes = set()
    for pid in psutil.pids():
        if _group_of(pid) in groups:
            with suppress(psutil.Error):
                member = psutil.Process(pid)
                if member not in processes:
                    processes |= {member, *member.children(recursive=True)}
    _end(list(processes), groups, grace_seconds)


def has_members(group: int) -> bool:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(group, 0)
            return True
    return False


def _end(processes: list[psutil.Process], groups: list[int], grace_seconds: float) -> None:
    groups = list({*groups, *(p.pid for p in processes if _group_of(p.pid) == p.pid)})
    # A second SIGTERM would cut short the handler of the first.
    strays = [process for process in processes if _group_of(process.pid) not in groups]
    for forcibly in (False, True):
        if sys.platform != "win32":
            for group in groups:
                with suppress(OSError):
                    os.killpg(group, signal.SIGKILL if forcibly else signal.SIGTERM)
        for process in strays:
            with suppress(psutil.Error):
                process.kill() if forcibly else process.terminate()
        _wait_for(processes, _KILL_SECONDS if forcibly else grace_seconds)


def _group_of(pid: int) -> int | None:
    if sys.platform != "win32":
        with suppress(OSError):
            return os.getpgid(pid)
    return None


def _wait_for(processes: list[psutil.Process], seconds: float) -> None:
    """Without reaping them: whoever started one still needs its exit code."""
    deadline = time.monotonic() + seconds
    while any(map(_is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
