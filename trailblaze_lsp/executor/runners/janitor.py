"""A process that cleans up after this one, even if this one is killed.

It is told of process groups and temporary paths. When its input closes it ends and removes them.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import IO

import trailblaze_lsp
from trailblaze_lsp.executor.runners.process_tree import end_groups, has_members

# The first process only starts the second, which then is no descendant to be ended with ours.
_DETACH = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=sys.stdin)"
_WATCH = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import main; main()"
_PRUNE_SECONDS = 1.0
_GRACE_SECONDS = 2.0
_telling = threading.Lock()


def watch_group(group: int) -> None:
    _tell("group", group)


def watch_folder(path: str) -> None:
    _tell("file", path)


@contextmanager
def temporary_file(path: str, text: str) -> Iterator[None]:
    _tell("file", path)
    try:
        with open(path, "x", encoding="utf-8", newline="") as file:
            file.write(text)
        yield
    finally:
        with suppress(OSError):
            os.remove(path)


def main() -> None:
    groups: set[int] = set()
    files: list[str] = []
    threading.Thread(target=_prune, args=(groups,), daemon=True).start()
    for line in sys.stdin.buffer:
        kind, value = json.loads(line)
        groups.add(value) if kind == "group" else files.append(value)
    _remove(files)
    end_groups(list(groups), _GRACE_SECONDS)
    # Windows keeps a file that a dying process still has open.
    if any(map(os.path.exists, files)):
        time.sleep(_GRACE_SECONDS)
        _remove(files)


def _tell(kind: str, value: int | str) -> None:
    with _telling:
        try:
            _input().write(json.dumps([kind, value]).encode() + b"\n")
        except OSError:
            # Someone has killed it. The next command gets a new one.
            _input.cache_clear()


@cache
def _input() -> IO[bytes]:
    packages = os.path.dirname(os.path.dirname(os.path.abspath(trailblaze_lsp.__file__)))
    starter = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _DETACH, sys.executable, "-P", "-c", _WATCH, packages],
        bufsize=0,
        cwd=packages,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    starter.wait()
    assert starter.stdin
    return starter.stdin


def _prune(groups: set[int]) -> None:
    """The number of a group that has emptied may be given to a stranger's."""
    while True:
        groups.difference_update([group for group in list(groups) if not has_members(group)])
        time.sleep(_PRUNE_SECONDS)


def _remove(files: list[str]) -> None:
    for path in files:
        with suppress(OSError):
            shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)
