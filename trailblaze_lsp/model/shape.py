"""Shapes: the one description of tool parameters and of file formats."""

import json
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from trailblaze_lsp.syntax.nodes import Json

TOOL_CALL = "toolCall"


class Property(NamedTuple):
    shape: "Shape"
    doc: str = ""
    # As JSON text, for display: Trailblaze does not fill in a script's defaults.
    default: str | None = None
    removed: bool = False
    fails_when_set: bool = False


class Retired(NamedTuple):
    """A key that authors write but that does not belong here."""

    advice: str
    # Whether Trailblaze refuses the file, where it usually drops the key.
    refused: bool = False


class Need(NamedTuple):
    """At least one group of keys must be given, `when` a key has a certain value."""

    groups: tuple[tuple[str, ...], ...]
    when: tuple[str, Json] | None = None


@dataclass(slots=True, eq=False)
class Shape:
    """A subset of JSON Schema, with references resolved; `Shape()` takes any value.

    Shapes may be cyclic. They are filled in while being built and never changed afterwards.
    """

    types: tuple[str, ...] = ()
    name: str = ""
    # What the value names, and what the keys of a map name: see `roles`.
    role: str = ""
    key_role: str = ""
    # A TypeScript type that includes `undefined`, so that a property of this shape is optional.
    may_be_absent: bool = False
    # A TypeScript type too deep or too large to read whole. The rest of it takes any value.
    is_cut_short: bool = False
    # The value must fit one of these.
    options: tuple["Shape", ...] = ()
    # With this key a map must fit the first option, and without it the second.
    chosen_by: str = ""
    enum: tuple[Json, ...] | None = None
    ignores_case: bool = False
    ignores_underscores: bool = False
    properties: dict[str, Property] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    needs: tuple[Need, ...] = ()
    # The shape of undeclared keys; None if there should be none.
    others: "Shape | None" = None
    # Whether Trailblaze refuses an undeclared key, where it usually drops it.
    strict: bool = False
    retired: dict[str, Retired] = field(default_factory=dict)
    items: "Shape | None" = None
    # JSON Schema's `minimum`, `maxItems`, `pattern` and the like.
    limits: dict[str, Json] = field(default_factory=dict)

    def variants(self, depth: int = 0) -> list["Shape"]:
        if not self.options or depth > 8:
            return [self]
        return [variant for option in self.options for variant in option.variants(depth + 1)]

    def all_properties(self) -> dict[str, Property]:
        return {name: p for variant in self.variants() for name, p in variant.properties.items()}

    def takes(self, kind: str) -> bool:
        return any(kind in variant.types or not variant.types for variant in self.variants())

    def needed(self) -> list[str]:
        """The required keys, and the first way to meet each need that holds by default."""
        names = list(self.required)
        for groups, when in self.needs:
            if when is None or self.properties[when[0]].default == json.dumps(when[1]):
                names += groups[0]
        return [name for name in dict.fromkeys(names) if name in self.properties]

    def blank(self) -> Json:
        """A value of this shape for an author to fill in."""
        shape = self.variants()[0]
        members = [member for member in shape.enum or () if member is not None]
        kind = next((kind for kind in shape.types if kind != "null"), "string")
        if kind == "array" and shape.items and shape.limits.get("minItems"):
            return [shape.items.blank()]
        return members[0] if members else shape.limits.get("minimum", _BLANKS.get(kind, ""))


ANY = Shape()
OPEN_OBJECT = Shape(("object",), others=ANY)
NO_PARAMETERS = Shape(("object",))

_BLANKS: dict[str, Json] = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}
_LIMITS = ("minimum", "maximum", "exclusiveMinimum", "minItems", "maxItems", "pattern")


class SchemaReader:
    """Reads JSON Schema, with the `x-` marks of the framework data, into shapes."""

    def __init__(self, definitions: dict[str, Json], *, limits: bool = True) -> None:
        self._limits = _LIMITS if limits else ()
        self._definitions = definitions
        self._named: dict[str, Shape] = {}

    def named(self, name: str) -> Shape:
        if name not in self._named:
            self._named[name] = shape = Shape(name=name)
            self._fill(shape, self._definitions[name])
        return self._named[name]

    def read(self, schema: Json) -> Shape:
        if "$ref" not in schema:
            return self._fill(Shape(), schema)
        shape = self.named(schema["$ref"].rpartition("/")[2])
        # The copy shares its properties, which may still be filling, with the original.
        return replace(shape, types=_types(schema)) if "type" in schema else shape

    def _fill(self, shape: Shape, schema: Json) -> Shape:
        shape.types = _types(schema)
        shape.role = schema.get("x-role") or ("regex" if schema.get("format") == "regex" else "")
        shape.enum = tuple(schema["enum"]) if "enum" in schema else None
        if "const" in schema:
            shape.enum = (schema["const"],)
        shape.ignores_case = schema.get("x-caseInsensitive", False)
        shape.ignores_underscores = schema.get("x-ignoreUnderscores", False)
        shape.limits = {key: schema[key] for key in self._limits if key in schema}
        shape.needs = tuple(map(_need, schema.get("allOf", ())))
        shape.required.extend(schema.get("required", ()))
        if others := schema.get("additionalProperties", True):
            shape.others = ANY if others is True else self.read(others)
        if "items" in schema:
            shape.items = self.read(schema["items"])
        shape.options = tuple(map(self.read, schema.get("anyOf", ())))
        for name, entry in schema.get("properties", {}).items():
            shape.properties[name] = Property(
                self.read(entry),
                entry.get("description", ""),
                json.dumps(entry["default"]) if "default" in entry else None,
                entry.get("x-removedAfterJuly", False),
                entry.get("x-failsWhenSet", False),
            )
        return shape


def read_foreign_schema(schema: Json, *, limits: bool = True) -> Shape:
    """An author's JSON Schema for a tool's input. One that we cannot follow takes any arguments."""
    try:
        definitions = schema.get("$defs") or schema.get("definitions") or {}
        shape = SchemaReader(definitions, limits=limits).read(schema)
    except (AttributeError, KeyError, TypeError, ValueError):
        return OPEN_OBJECT
    return shape if shape.types == ("object",) else OPEN_OBJECT


def _types(schema: Json) -> tuple[str, ...]:
    types = schema.get("type", ())
    return (types,) if isinstance(types, str) else tuple(types)


def _need(clause: Json) -> Need:
    if "if" not in clause:
        return Need(tuple(tuple(option["required"]) for option in clause["anyOf"]))
    ((key, condition),) = clause["if"]["properties"].items()
    return Need((tuple(clause["then"]["required"]),), (key, condition["const"]))
