"""Starts the programs that the executor itself needs, such as adb, bun and Trailblaze's CLI.

They always run on this machine with its whole environment, and end when this process does.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.executor.runners.local import LocalRunner
from trailblaze_lsp.executor.runners.process import Process
from trailblaze_lsp.executor.runners.protocol import CommandError
from trailblaze_lsp.executor.runners.supervisor import Launch, Limits, Result, supervise
from trailblaze_lsp.executor.runners.windows import windows_argv

# Room for a screenshot of any screen.
_MAX_CAPTURE_BYTES = 128 << 20


def find_program(name: str) -> str | None:
    """Its path. On Windows `shutil.which` alone would try the working directory first."""
    if sys.platform == "win32":
        with suppress(ValueError):
            path = windows_argv([name], os.environ, os.path.isfile)[0]
            return path if os.path.isabs(path) and os.path.isfile(path) else None
        return None
    return shutil.which(name)


def run_helper(
    argv: Sequence[str],
    *,
    timeout_seconds: float,
    cwd: str = os.curdir,
    env: Mapping[str, str] | None = None,
    merged: bool = False,
) -> Result:
    """Runs to the end, with no input. `env` is added to ours; `merged` puts all in `stdout`.

    A timeout is a `Result` that has `timed_out`. A failed start raises `UnsupportedError`.
    """
    launch = Launch(tuple(argv), os.path.abspath(cwd), {**os.environ, **(env or {})}, merged=merged)
    limits = Limits(timeout_seconds, max_capture_bytes=_MAX_CAPTURE_BYTES)
    try:
        return supervise(LocalRunner(), launch, limits)
    except CommandError as problem:
        raise UnsupportedError(problem.reason) from None


def start_helper(
    argv: Sequence[str],
    *,
    cwd: str = os.curdir,
    env: Mapping[str, str] | None = None,
    stderr: int = subprocess.PIPE,
) -> Process:
    """A `Popen` with buffered binary pipes, which the caller reads, and ends with `end()`.

    `env` is added to ours. A failed start raises `UnsupportedError`.
    """
    whole = {**os.environ, **(env or {})}
    try:
        return Process(argv, cwd, whole, stdin=subprocess.PIPE, stderr=stderr, bufsize=-1)
    except CommandError as problem:
        raise UnsupportedError(problem.reason) from None
