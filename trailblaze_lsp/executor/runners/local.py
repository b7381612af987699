"""Runs a command on this machine, with no shell and no input."""

import subprocess
import threading
from enum import Enum, auto
from typing import IO, NamedTuple

from trailblaze_lsp.executor.runners.process_tree import end_tree

MAX_CAPTURE_BYTES = 10 * 1024 * 1024

# A background child can hold the pipe open for ever, so reading ends this long after the exit.
_DRAIN_SECONDS = 0.1


class Ending(Enum):
    EXITED = auto()
    TIMED_OUT = auto()
    TOO_MUCH_OUTPUT = auto()


class Finished(NamedTuple):
    ending: Ending
    exit_code: int
    # Standard output and standard error, in the order written.
    output: str


def run_command(argv: list[str], cwd: str, environment: dict[str, str], timeout: float) -> Finished:
    """Raises `OSError` or `ValueError` if the command cannot start."""
    process = subprocess.Popen(
        argv,
        bufsize=0,
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    captured, expired = bytearray(), threading.Event()

    def capture(pipe: IO[bytes]) -> None:
        with pipe:
            while len(captured) <= MAX_CAPTURE_BYTES and (chunk := pipe.read(1 << 16)):
                captured.extend(chunk)
        if len(captured) > MAX_CAPTURE_BYTES:
            stop()

    def stop() -> None:
        if process.returncode is None:
            expired.set()
            end_tree(process.pid)

    # A timer rather than `wait(timeout)`, which polls and so adds to every short command.
    reader, timer = (
        threading.Thread(target=capture, args=(process.stdout,), daemon=True),
        threading.Timer(timeout, stop),
    )
    timer.daemon = True
    reader.start()
    timer.start()
    code = process.wait()
    timer.cancel()
    timer.join()
    reader.join(_DRAIN_SECONDS)
    overflowed = len(captured) > MAX_CAPTURE_BYTES
    ending = (
        Ending.TOO_MUCH_OUTPUT
        if overflowed
        else Ending.TIMED_OUT
        if expired.is_set()
        else Ending.EXITED
    )
    # Java reports death by a signal as the shell does.
    return Finished(
        ending, 128 - code if code < 0 else code, bytes(captured).decode(errors="replace")
    )
