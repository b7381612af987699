"""The formulas of `assertMath`, in the syntax of exp4j."""

import math
import re
from collections.abc import Callable

from trailblaze_lsp.executor.outcome import UnsupportedError

_CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e, "φ": 1.61803398874}
_AS_IN_PYTHON = "sin cos tan asin acos atan sinh cosh tanh sqrt cbrt exp expm1 pow log10 log2 log1p"
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _AS_IN_PYTHON.split()},
    "abs": math.fabs,
    "ceil": math.ceil,
    "floor": math.floor,
    "log": lambda x: math.log(x),
    "cot": lambda x: 1 / math.tan(x),
    "signum": lambda x: (x > 0) - (x < 0),
}
_NAMES = "|".join(sorted((*_FUNCTIONS, *_CONSTANTS), key=len, reverse=True))
_TOKEN = re.compile(rf"[0-9.]+(?:[eE][-+]?[0-9]+)?|{_NAMES}|\S")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def evaluate(expression: str) -> float:
    """Raises `ValueError` where exp4j would throw."""
    parser = _Parser(_TOKEN.findall(expression))
    try:
        value = parser.sum()
    except ZeroDivisionError:
        raise ValueError("it divides by zero") from None
    parser.expect("")
    return value


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]

    def sum(self) -> float:
        value = self._product()
        while self._next in ("+", "-"):
            value += self._product()
        return value

    def expect(self, wanted: str) -> None:
        if self._next != wanted:
            raise ValueError(f"`{self._next}` is out of place" if self._next else "it ends early")
        del self._tokens[-1:]

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _product(self) -> float:
        value = self._signed()
        # Two values side by side, as in `2(3)` or `2pi`, are multiplied.
        while self._next not in ("", "+", "-", ",", *_CLOSERS.values()):
            operator = self._tokens.pop() if self._next in ("*", "/", "%") else "*"
            other = self._signed()
            if operator != "*" and not other:
                raise ZeroDivisionError
            if operator == "%":
                value = _apply(math.fmod, value, other)
            else:
                value = value * other if operator == "*" else value / other
        return value

    def _signed(self) -> float:
        if self._next in ("+", "-"):
            return self._signed() if self._tokens.pop() == "+" else -self._signed()
        value = self._operand()
        if self._next != "^":
            return value
        self._tokens.pop()
        return _apply(math.pow, value, self._signed())

    def _operand(self) -> float:
        if not self._tokens:
            raise ValueError("it ends early")
        token = self._tokens.pop()
        if token in _CLOSERS:
            value = self.sum()
            self.expect(_CLOSERS[token])
            return value
        if token in _FUNCTIONS:
            return _apply(_FUNCTIONS[token], *self._arguments(token))
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if token[0] not in "0123456789.":
            raise ValueError(f"`{token}` is no number, operator or function")
        value = float(token)
        if self._next[:1].isdigit():
            raise ValueError(f"`{self._next}` follows a number with no operator")
        return value

    def _arguments(self, function: str) -> list[float]:
        if self._next not in _CLOSERS:
            raise UnsupportedError(f"write the argument of `{function}` in parentheses")
        closer = _CLOSERS[self._tokens.pop()]
        arguments = [self.sum()]
        if function == "pow":
            self.expect(",")
            arguments.append(self.sum())
        self.expect(closer)
        return arguments


def _apply(function: Callable[..., float], *arguments: float) -> float:
    try:
        return function(*arguments)
    except (ValueError, OverflowError):
        # Java gives NaN or infinity, and Trailblaze finds NaN close to every number.
        raise UnsupportedError("the formula has no finite value") from None
