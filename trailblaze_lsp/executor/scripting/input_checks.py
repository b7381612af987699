"""The checks of a tool's input that Trailblaze makes only in a subprocess."""

import json

from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError
from trailblaze_lsp.model.decoder import Decoder, Fault, item_owner
from trailblaze_lsp.model.scalars import Reader
from trailblaze_lsp.model.shape import Shape, read_foreign_schema
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json, from_json

_DECLARED_FAULTS = (Fault.MISSING, Fault.MISSPELT, Fault.INVALID)
_NOTES = ("description", "title", "default", "examples", "format", "$schema", "$comment")
_CHECKED = (
    "type",
    "enum",
    "const",
    "required",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "minItems",
    "maxItems",
    "pattern",
)


def check_declared(tool: Tool, arguments: dict[str, Json]) -> None:
    """Types and required keys, by the tool's declaration."""
    if reason := _obstacle(tool.input, ()):
        raise UnsupportedError(
            f"Trailblaze would not start `{tool.name}` as a subprocess: its input has {reason}"
        )
    _check(arguments, tool.input, _DECLARED_FAULTS)


def check_schema(schema: Json, arguments: dict[str, Json]) -> dict[str, Json]:
    """The arguments with the defaults of a spec's `inputSchema`, if they then fit it."""
    _require_known(schema)
    shape = read_foreign_schema({"type": "object"} | schema)
    filled: dict[str, Json] = _with_defaults(arguments, shape)
    _check(filled, shape, tuple(Fault))
    return filled


def _check(arguments: dict[str, Json], shape: Shape, faults: tuple[Fault, ...]) -> None:
    node, decoder = from_json(arguments), Decoder(Reader.SCRIPT)
    decoded = decoder.decode(node, shape, item_owner(node, "the tool"), "argument")
    messages = [mismatch.message for mismatch in decoder.mismatches if mismatch.fault in faults]
    # The decoder converts text, but by now Trailblaze has done all the converting that it does.
    messages += [
        f"`{name}` has the wrong type"
        for name in decoded
        if _differs(decoded[name], arguments[name])
    ]
    if messages:
        raise FailedError(f"invalid arguments: {'; '.join(messages)}")


def _differs(decoded: Json, given: Json) -> bool:
    if isinstance(decoded, dict):
        return any(_differs(value, given[name]) for name, value in decoded.items())
    if isinstance(decoded, list):
        return any(map(_differs, decoded, given))
    return isinstance(decoded, str) != isinstance(given, str)


def _obstacle(shape: Shape, above: tuple[Shape, ...]) -> str | None:
    """What Trailblaze cannot turn into a zod schema."""
    if shape in above:
        return "a recursive type"
    variants = shape.variants()
    members = [member for variant in variants for member in variant.enum or ()]
    kinds = {kind for variant in variants for kind in variant.types}
    if len(kinds) > 1 and not kinds & {"object", "array"}:
        return "a union of different primitive types"
    if len(members) > 1 and kinds != {"boolean"} and not all(isinstance(m, str) for m in members):
        return "a choice of values that are not text"
    inner = [known.shape for known in shape.all_properties().values()]
    inner += [variant.items for variant in variants if variant.items]
    return next(filter(None, (_obstacle(part, (*above, shape)) for part in inner)), None)


def _with_defaults(value: Json, shape: Shape) -> Json:
    if isinstance(value, list) and shape.items:
        return [_with_defaults(item, shape.items) for item in value]
    if not isinstance(value, dict):
        return value
    known = shape.properties
    defaults = {name: json.loads(p.default) for name, p in known.items() if p.default is not None}
    return {
        name: _with_defaults(item, known[name].shape) if name in known else item
        for name, item in (defaults | value).items()
    }


def _require_known(schema: Json) -> None:
    """A rule that went unchecked could let through what Trailblaze refuses."""
    for keyword, value in schema.items() if isinstance(schema, dict) else ():
        if keyword in ("properties", "anyOf"):
            for part in value.values() if isinstance(value, dict) else value:
                _require_known(part)
        elif keyword in ("items", "additionalProperties"):
            _require_known(value)
        elif keyword not in (*_NOTES, *_CHECKED):
            raise UnsupportedError(f"`{keyword}` in an `inputSchema` cannot be checked here")
