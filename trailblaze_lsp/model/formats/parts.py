"""The words that formats are described in."""

from collections.abc import Mapping
from dataclasses import replace

from trailblaze_lsp.model.shape import ANY, TOOL_CALL, Property, Retired, Shape

# Each key's shape and documentation. A key that ends in `*` is required.
Fields = Mapping[str, tuple[Shape, str]]


def record(
    fields: Fields,
    *,
    name: str = "",
    strict: bool = False,
    retired: dict[str, Retired] | None = None,
) -> Shape:
    return Shape(
        ("object",),
        name=name,
        properties={key.rstrip("*"): Property(*field) for key, field in fields.items()},
        required=[key[:-1] for key in fields if key.endswith("*")],
        strict=strict,
        retired=retired or {},
    )


def map_of(values: Shape, keys: str = "") -> Shape:
    return Shape(("object",), others=values, key_role=keys)


def list_of(items: Shape) -> Shape:
    return Shape(("array",), items=items)


def nullable(shape: Shape) -> Shape:
    return replace(shape, types=(*shape.types, "null"))


def naming(role: str) -> Shape:
    return Shape(("string",), role=role)


def one_of(*members: str) -> Shape:
    return Shape(("string",), enum=members)


TEXT, FLAG, INTEGER = Shape(("string",)), Shape(("boolean",)), Shape(("integer",))
OPTIONAL_TEXT, OPTIONAL_FLAG, OPTIONAL_INTEGER = map(nullable, (TEXT, FLAG, INTEGER))
TEXTS = list_of(TEXT)
OPTIONAL_TEXTS = nullable(TEXTS)
OPTIONAL_MAP = nullable(map_of(ANY))
CALL = Shape(("object",), name="ToolCall", role=TOOL_CALL)
CALLS = list_of(CALL)
