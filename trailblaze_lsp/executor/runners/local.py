"""The runner for this machine."""

import ntpath
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from typing import IO

from trailblaze_lsp.executor.runners.process import Process
from trailblaze_lsp.executor.runners.protocol import Exit, Request, Sink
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
        argv, verbatim = request.command, None
        if isinstance(argv, str):
            if sys.platform == "win32" and ntpath.basename(self._shell[0]).lower() in _CMD:
                argv, verbatim = self._shell, f'"{argv}"'
            else:
                argv = (*self._shell, argv)
        stderr = subprocess.STDOUT if request.stderr == request.stdout else subprocess.PIPE
        return Process(argv, request.cwd, request.env, stderr=stderr, verbatim=verbatim)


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
