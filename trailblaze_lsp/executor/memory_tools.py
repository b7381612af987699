"""The framework tools that need memory and no screen."""

from collections.abc import Callable

from trailblaze_lsp.executor.arithmetic import evaluate
from trailblaze_lsp.executor.memory import Memory
from trailblaze_lsp.executor.outcome import FailedError, Success, UnsupportedError
from trailblaze_lsp.executor.random_values import random_value
from trailblaze_lsp.syntax.nodes import Json

_HIDDEN = "[REDACTED]"
_TOLERANCE = 0.0001

Arguments = dict[str, Json]


def _remember_value(arguments: Arguments, memory: Memory) -> Success:
    value = arguments["value"]
    holds_secret = any(secret and secret in value for secret in memory.secrets().values())
    return _remember(arguments, value, memory, holds_secret)


def _remember_secret_value(arguments: Arguments, memory: Memory) -> Success:
    return _remember(arguments, arguments["value"], memory, True)


def _remember_random_value(arguments: Arguments, memory: Memory) -> Success:
    return _remember_value(arguments | {"value": random_value(arguments)}, memory)


def _remember(arguments: Arguments, value: str, memory: Memory, secret: bool) -> Success:
    key = arguments["variable"]
    if not key.strip():
        raise FailedError("`variable` is blank")
    memory.set(key, value, secret=secret)
    return Success(f"Remembered {key} = {_HIDDEN if key in memory.secrets() else value}")


def _assert_equals(arguments: Arguments, _memory: Memory) -> Success:
    if arguments["actual"] != arguments["expected"]:
        raise FailedError(f"expected '{arguments['expected']}', but got '{arguments['actual']}'")
    return Success()


def _assert_not_equals(arguments: Arguments, _memory: Memory) -> Success:
    if arguments["actual"] == arguments["expected"]:
        raise FailedError(f"expected anything but '{arguments['expected']}'")
    return Success()


def _assert_math(arguments: Arguments, _memory: Memory) -> Success:
    expression = arguments["expression"]
    if "[[" in expression:
        raise UnsupportedError("a `[[prompt]]` operand needs Trailblaze's model to read the screen")
    try:
        result = evaluate(expression)
    except ValueError as problem:
        raise FailedError(f"cannot compare `{expression}`: {problem}") from None
    try:
        expected = float(arguments["expected"])
    except ValueError:
        raise FailedError(f"`expected` is no number: {arguments['expected']}") from None
    if not abs(result - expected) <= _TOLERANCE:
        raise FailedError(f"`{expression}` is {result:.15g}, not {arguments['expected']}")
    return Success()


def _dump_memory(_arguments: Arguments, memory: Memory) -> Success:
    shown = memory.visible() | dict.fromkeys(memory.secrets(), _HIDDEN)
    return Success("\n".join(f"{key}: {shown[key]}" for key in sorted(shown)) or "Memory is empty")


MEMORY_TOOLS: dict[str, Callable[[Arguments, Memory], Success]] = {
    "rememberValue": _remember_value,
    "rememberSecretValue": _remember_secret_value,
    "rememberRandomValue": _remember_random_value,
    "assertEquals": _assert_equals,
    "assertNotEquals": _assert_not_equals,
    "assertMath": _assert_math,
    "dumpMemory": _dump_memory,
}
