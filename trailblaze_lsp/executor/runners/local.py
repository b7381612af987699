"""The runner for this machine."""

import errno
import ntpath
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from functools import partial
from typing import IO

from trailblaze_lsp.executor.runners.process import Process
from trailblaze_lsp.executor.runners.protocol import (
    CommandError,
    ErrorCode,
    Exit,
    Request,
    Sink,
    as_argv,
)
from trailblaze_lsp.model.formats.runner_settings import LOCAL

# Trailblaze's own choice.
SHELL = ("cmd", "/c") if sys.platform == "win32" else ("sh", "-c")

# A background child can hold a pipe open for ever, so reading ends this long after the exit.
_BRIEF_DRAIN_SECONDS = 0.1
# With no such child in sight, an open pipe more likely means that a busy machine is behind.
_DRAIN_SECONDS = 1.0
_CMD = ("cmd", "cmd.exe")


class LocalRunner:
    """Gives a command no input, and does not wait for its background children."""

    def __init__(self, id: str = LOCAL, shell: Sequence[str] = SHELL) -> None:
        self.id = id
        self._shell = tuple(shell)

    @property
    def cwd(self) -> str:
        return os.getcwd()

    def run(self, request: Request) -> Exit:
        process = self._start(request)
        readers = [
            threading.Thread(target=_read, args=(pipe, sink), daemon=True)
            for pipe, sink in ((process.stdout, request.stdout), (process.stderr, request.stderr))
            if pipe
        ]
        for reader in readers:
            reader.start()
        over = threading.Event()
        threading.Thread(target=_set_at_exit, args=(process, over), daemon=True).start()
        request.stop.when_set(over.set)
        over.wait()
        if request.stop.is_set():
            process.end(request.kill_grace_seconds)
        code = process.wait()
        is_brief = process.release() or request.stop.is_set()
        deadline = time.monotonic() + (_BRIEF_DRAIN_SECONDS if is_brief else _DRAIN_SECONDS)
        for reader in readers:
            reader.join(deadline - time.monotonic())
        return Exit(_as_java_reports(code))

    def _start(self, request: Request) -> Process:
        stderr = subprocess.STDOUT if request.stderr == request.stdout else subprocess.PIPE
        start = partial(Process, cwd=request.cwd, env=request.env, stderr=stderr)
        argv = as_argv(request.command, self._shell)
        if sys.platform == "win32":
            if isinstance(request.command, str) and ntpath.basename(argv[0]).lower() in _CMD:
                return start(self._shell, verbatim=f'"{request.command}"')
            return start(argv)
        program = _find(argv[0], request)
        try:
            return start(argv, executable=program)
        except CommandError as problem:
            # Java gives a script that has no `#!` line to the shell.
            if getattr(problem.__cause__, "errno", None) != errno.ENOEXEC:
                raise
            return start(("/bin/sh", program, *argv[1:]))


def _find(name: str, request: Request) -> str:
    """As in Java, a `PATH` that the call gives is for the program, and not for finding it."""
    if "/" in name:
        return name
    has_own = "PATH" in request.env and "PATH" not in request.call_env
    folders = os.get_exec_path(request.env if has_own else None)
    path = os.pathsep.join(os.path.join(request.cwd, folder) for folder in folders)
    if found := shutil.which(name, path=path):
        return found
    raise CommandError(ErrorCode.SPAWN_FAILED, f"Cannot run {name}: not found on PATH")


def _as_java_reports(code: int) -> int:
    """Death by a signal as the shell does, and a Windows code as a signed number."""
    if code < 0:
        return 128 - code
    return code - (1 << 32) if code >> 31 else code


def _set_at_exit(process: Process, event: threading.Event) -> None:
    process.wait()
    event.set()


def _read(pipe: IO[bytes], sink: Sink) -> None:
    """Goes on after the command's exit, or a background child would die of its next write."""
    with pipe:
        while chunk := pipe.read(1 << 16):
            sink(chunk)
