"""TypeScript's type operators, on shapes. Whatever cannot be worked out takes any value."""

from dataclasses import replace

from trailblaze_lsp.model.shape import ANY, OPEN_OBJECT, Property, Shape
from trailblaze_lsp.syntax.nodes import Json

# `undefined`, `void` and `never`: they add nothing to a union, and make a property optional.
ABSENT = Shape(name="undefined", may_be_absent=True)

_STRUCTURES = ("object", "array")


def literal(value: Json) -> Shape:
    """The type of a constant declared `as const`."""
    if isinstance(value, dict):
        fields = {name: Property(literal(item)) for name, item in value.items()}
        return Shape(("object",), properties=fields, required=list(fields))
    if isinstance(value, list):
        return array(union([literal(item) for item in value]))
    if value is None:
        return Shape(("null",))
    kind = (
        "boolean" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"
    )
    return Shape((kind,), enum=(value,))


def array(items: Shape) -> Shape:
    return Shape(("array",), items=items)


def union(members: list[Shape]) -> Shape:
    flat = [v for member in members for v in member.variants() if v is not ABSENT]
    if not flat:
        return ABSENT
    shape = _merge(flat)
    if not any(member.may_be_absent for member in members):
        return shape
    return replace(shape if shape.types else Shape(options=(shape,)), may_be_absent=True)


def _merge(flat: list[Shape]) -> Shape:
    if len(flat) == 1:
        return flat[0]
    if any(member is ANY for member in flat):
        return ANY
    # A member with no types yet is a named type that is still being read.
    if any(not member.types or member.types[0] in _STRUCTURES for member in flat):
        return Shape(options=tuple(flat))
    types = tuple(dict.fromkeys(kind for member in flat for kind in member.types))
    if all(member.enum is None for member in flat):
        return Shape(types)
    if all(member.enum or member.types == ("null",) for member in flat):
        return Shape(types, enum=tuple(dict.fromkeys(v for m in flat for v in m.enum or ())))
    return Shape(options=tuple(flat))


def intersection(members: list[Shape]) -> Shape:
    for index, member in enumerate(members):
        if member.options:
            rest = members[:index] + members[index + 1 :]
            return (
                union([intersection([*rest, v]) for v in member.variants()])
                if len(rest) < 4
                else ANY
            )
    if branded := [m for m in members if m.types and "object" not in m.types]:
        return branded[0]
    merged = Shape(("object",))
    for member in members:
        extend(merged, member)
    return merged


def extend(shape: Shape, base: Shape) -> None:
    """Adds the base's properties. A base that we cannot read may have any."""
    shape.properties.update(base.properties)
    shape.required += [name for name in base.required if name not in shape.required]
    shape.others = shape.others or (base.others if base.types else ANY)


def keys(shape: Shape) -> Shape:
    if shape.types != ("object",) or shape.others:
        return Shape(("string",))
    return Shape(("string",), enum=tuple(shape.properties))


def lookup(shape: Shape, index: Shape) -> Shape:
    if shape.items:
        return shape.items
    names = [str(name) for name in index.enum or ()]
    if not names or not shape.properties.keys() >= set(names):
        return ANY
    absent = [ABSENT for name in names if name not in shape.required]
    return union([shape.properties[name].shape for name in names] + absent)


def record(key: Shape, value: Shape) -> Shape:
    if key.enum is None:
        return Shape(("object",), others=None if value is ABSENT else value)
    fields = {str(name): Property(value) for name in key.enum}
    return Shape(("object",), properties=fields, required=[] if value.may_be_absent else [*fields])


def built_in(name: str, arguments: list[Shape]) -> Shape:
    """A type of TypeScript's own library."""
    match name, arguments:
        case "Date", []:
            return Shape(("string",))
        case "Array" | "ReadonlyArray", [items]:
            return array(items)
        case "Readonly" | "Promise" | "Awaited", [inner]:
            return inner
        case "Record", [key, value]:
            return record(key, value)
        case "NonNullable", [inner]:
            kept = [v for v in inner.variants() if v.types != ("null",)]
            return union([_not_nullish(variant) for variant in kept])
        case "Partial" | "Required", [inner] if inner.types == ("object",):
            required = list(inner.properties) if name == "Required" else []
            return replace(inner, name="", required=required)
        case "Pick" | "Omit", [inner, chosen] if inner.types == ("object",):
            return _subset(inner, chosen, keep=name == "Pick")
        case "Extract" | "Exclude", [inner, chosen] if inner.enum and chosen.enum:
            members = (m for m in inner.enum if (m in chosen.enum) == (name == "Extract"))
            return Shape(inner.types, enum=tuple(members))
    return ANY


def _not_nullish(shape: Shape) -> Shape:
    types = tuple(kind for kind in shape.types if kind != "null")
    return replace(shape, types=types, may_be_absent=False) if types else shape


def _subset(shape: Shape, chosen: Shape, keep: bool) -> Shape:
    if chosen.enum is None:
        return OPEN_OBJECT
    fields = {name: p for name, p in shape.properties.items() if (name in chosen.enum) == keep}
    required = [name for name in shape.required if name in fields]
    return Shape(("object",), properties=fields, required=required, others=shape.others)
