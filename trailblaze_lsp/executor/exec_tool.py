"""The `exec` tool."""

import os
import re
import sys
from functools import partial

from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import FailedError, Success, UnsupportedError
from trailblaze_lsp.executor.runners.local import MAX_CAPTURE_BYTES, Ending, run_command
from trailblaze_lsp.executor.runners.windows import windows_argv
from trailblaze_lsp.screen.patterns import TIMEOUT_SECONDS, InvalidPatternError, compile_java
from trailblaze_lsp.syntax.nodes import Json

# Trailblaze has no limit of its own, so reaching this one is no failure.
CEILING_SECONDS = 600


def run_exec(arguments: dict[str, Json], masker: Masker) -> Success:
    argv: list[str] = arguments["argv"]
    added: dict[str, str] = arguments.get("environment", {})
    limit: int | None = arguments.get("timeoutSeconds")
    environment = os.environ | added
    if sys.platform == "win32":
        environment = {name.upper(): value for name, value in environment.items()}
        argv = windows_argv(argv, environment, os.path.isfile)
    folder = arguments.get("workingDir") or os.curdir
    redact = partial(masker.redact, values=list(added.values()), stand_in="[REDACTED]")
    command = redact(" ".join(arguments["argv"]))
    try:
        ending, code, output = run_command(
            argv, folder, environment, CEILING_SECONDS if limit is None else limit
        )
    except OSError as problem:
        raise FailedError(
            redact(f"Cannot run {argv[0]}: {problem.strerror}: {problem.filename}")
        ) from None
    except ValueError as problem:
        raise FailedError(redact(f"Cannot run {argv[0]}: {problem}")) from None
    output = re.sub(r"\r\n?", "\n", redact(output)).removesuffix("\n")
    if ending is Ending.TOO_MUCH_OUTPUT:
        raise UnsupportedError(f"stopped after {MAX_CAPTURE_BYTES >> 20} MB of output: {command}")
    if ending is Ending.TIMED_OUT and limit is None:
        raise UnsupportedError(
            f"stopped after {CEILING_SECONDS} s; set `timeoutSeconds` to wait longer: {command}"
        )
    expected = arguments.get("expectedExitCode", 0)
    if ending is Ending.TIMED_OUT or code != expected:
        problem_text = (
            f"timed out after {limit}s"
            if ending is Ending.TIMED_OUT
            else f"exited with {code} (expected {expected})"
        )
        raise FailedError(f"Command {problem_text}: {command}" + (f"\n{output}" if output else ""))
    pattern = arguments.get("outputFilterRegex")
    return Success(output if pattern is None else _filter(output, pattern))


def _filter(output: str, pattern: str) -> str:
    try:
        compiled = compile_java(pattern)
    except InvalidPatternError as problem:
        raise FailedError(f"`outputFilterRegex` is not a valid regex: {problem}") from None
    return "\n".join(
        line for line in output.split("\n") if compiled.search(line, timeout=TIMEOUT_SECONDS)
    )
