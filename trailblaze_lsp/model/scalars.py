"""How Trailblaze turns a scalar into the type that a field wants."""

import re
from enum import Enum

from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.syntax.nodes import Json, Kind, Scalar, guess_type, to_json

MISFIT = object()

_BOOLEANS = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,30}|-?(0x[0-9a-fA-F]{1,30}|0o[0-7]{1,30})")
_FLOAT = re.compile(r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)[fFdD]?\s*")
_NOT_FINITE = re.compile(r"(-?)(?:\.(inf|Inf|INF|nan|NaN|NAN)|(Infinity|NaN))")


class Reader(Enum):
    """Trailblaze has three ways to read values, and they accept different text."""

    # A file's own keys, and a Kotlin tool's arguments in a recording.
    YAML = 0
    # A Kotlin tool's arguments when a script or `runIf` calls it.
    JSON = 1
    # A scripted tool's arguments.
    SCRIPT = 2


def convert(scalar: Scalar, shape: Shape, reader: Reader) -> Json:
    """The value of a non-null scalar as one of the shape's types, or `MISFIT`."""
    if reader is Reader.YAML:
        return _parse(scalar.text, shape.types)
    natural = to_json(scalar)
    if isinstance(natural, float) and natural.is_integer() and "string" not in shape.types:
        natural = int(natural)
    if _has_type(natural, shape.types):
        return natural
    text = str(natural).lower() if isinstance(natural, bool) else scalar.text
    if reader is Reader.JSON:
        return _parse(text, shape.types)
    if "string" in shape.types:
        return text
    guessed = guess_type(text) if scalar.kind is Kind.STRING else MISFIT
    return guessed if _has_type(guessed, shape.types) else MISFIT


def enum_member(value: Json, shape: Shape) -> Json:
    """The member of the shape's enum that the value spells, or `MISFIT`."""

    def fold(word: Json) -> Json:
        if not shape.ignores_case or not isinstance(word, str):
            return word
        return word.strip().upper().replace("_", "" if shape.ignores_underscores else "_")

    wanted = fold(value)
    return next((member for member in shape.enum or () if fold(member) == wanted), MISFIT)


def _has_type(value: Json, types: tuple[str, ...]) -> bool:
    if isinstance(value, bool):
        return "boolean" in types
    if isinstance(value, int):
        return "number" in types or ("integer" in types and -(2**63) <= value < 2**63)
    return ("string" if isinstance(value, str) else "number") in types and value is not MISFIT


def _parse(text: str, types: tuple[str, ...]) -> Json:
    if "string" in types:
        return text
    if "boolean" in types and text in _BOOLEANS:
        return _BOOLEANS[text]
    if "integer" in types and (integer := _INTEGER.fullmatch(text)):
        value = int(text, 0 if integer[1] else 10)
        return value if _has_type(value, types) else MISFIT
    if "number" in types:
        if decimal := _FLOAT.fullmatch(text):
            return float(decimal[1])
        if special := _NOT_FINITE.fullmatch(text):
            return float(special[1] + (special[2] or special[3]))
    return MISFIT
