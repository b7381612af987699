"""The `exec` and `runCommand` tools."""

import re
from collections.abc import Callable
from functools import partial

from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import FailedError, Success, UnsupportedError
from trailblaze_lsp.executor.runners.commands import Commands
from trailblaze_lsp.executor.runners.protocol import Call, CommandError, ErrorCode
from trailblaze_lsp.screen.patterns import TIMEOUT_SECONDS, InvalidPatternError, compile_java
from trailblaze_lsp.syntax.nodes import Json

COMMAND_TOOLS = ("exec", "runCommand")

_FOLDER_FAULTS = (ErrorCode.CWD_NOT_FOUND, ErrorCode.CWD_NOT_A_DIRECTORY)
# Trailblaze would meet these too. After any other it would have run on.
_FAILURES = (ErrorCode.INVALID_INPUT, ErrorCode.SPAWN_FAILED, *_FOLDER_FAULTS)


def run_exec(
    arguments: dict[str, Json],
    masker: Masker,
    commands: Commands,
    log: Callable[[str], None],
) -> Success:
    """Runs `exec`, which has `argv`, or `runCommand`, which has `command`.

    `commands` comes from `commands_for`, and `log` is told which runner is used. The message is the
    whole output, as a script needs it: mask it, then shorten it with `commands.view.show`.
    """
    call = Call(
        tuple(arguments["argv"]) if "argv" in arguments else arguments["command"],
        arguments.get("workingDir"),
        arguments.get("environment") or {},
        arguments.get("timeoutSeconds"),
    )
    redact = partial(masker.redact, values=list(call.env.values()), stand_in="[REDACTED]")
    command = redact(call.text)
    try:
        prepared = commands.prepare(call)
        log(f"runner: {prepared.runner.id}")
        result = prepared.run()
    except CommandError as problem:
        raise _outcome(problem, call)(
            redact(f"{problem}: {call.text}{_advice(problem, call)}")
        ) from None
    if not result.has_ended:
        log(f"`{prepared.runner.id}` did not confirm the stop, so the command may still be running")
    output = re.sub(r"\r\n?", "\n", redact(result.text)).removesuffix("\n")
    details = command + (f"\n{output}" if output else "")
    if result.timed_out:
        waited = prepared.limits.timeout_seconds
        if waited != call.timeout_seconds:
            raise UnsupportedError(
                f"stopped after {waited} s; set `timeoutSeconds` to wait longer: {details}"
            )
        raise FailedError(f"Command timed out after {waited}s: {details}")
    if result.code != (expected := arguments.get("expectedExitCode", 0)):
        raise FailedError(f"Command exited with {result.code} (expected {expected}): {details}")
    pattern = arguments.get("outputFilterRegex")
    return Success(output if pattern is None else _filter(output, pattern))


def _outcome(problem: CommandError, call: Call) -> type[FailedError | UnsupportedError]:
    is_from_settings = problem.code in _FOLDER_FAULTS and not call.cwd
    return FailedError if problem.code in _FAILURES and not is_from_settings else UnsupportedError


def _advice(problem: CommandError, call: Call) -> str:
    if problem.code is ErrorCode.CWD_NOT_FOUND and (call.cwd or "").startswith("~"):
        return "\nTrailblaze does not expand `~` in `workingDir`; write the path in full"
    return ""


def _filter(output: str, pattern: str) -> str:
    try:
        compiled = compile_java(pattern)
    except InvalidPatternError as problem:
        raise FailedError(f"`outputFilterRegex` is not a valid regex: {problem}") from None
    return "\n".join(
        line for line in output.split("\n") if compiled.search(line, timeout=TIMEOUT_SECONDS)
    )
