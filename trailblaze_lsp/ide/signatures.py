"""Shapes and tools as TypeScript: types to read, and snippets to fill in."""

import json
import re
from collections.abc import Iterator
from itertools import count

from trailblaze_lsp.model.shape import ANY, TOOL_CALL, Property, Shape
from trailblaze_lsp.model.tool import Tool

_IDENTIFIER = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
_MAX_DEPTH = 2


def is_identifier(name: str) -> bool:
    return _IDENTIFIER.fullmatch(name) is not None


def as_key(name: str) -> str:
    return name if is_identifier(name) else as_literal(name)


def as_literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def signature(tool: Tool) -> str:
    result = type_text(tool.result) if tool.result else "string"
    return f"(args: {type_text(tool.input, expand=True)}) => Promise<{result}>"


def type_text(shape: Shape, *, expand: bool = False, depth: int = 0) -> str:
    """A named structure is shown by its name unless `expand`. Null is left out as noise."""
    if (
        shape.name
        and not expand
        and (shape.properties or shape.options or shape.role == TOOL_CALL or depth > _MAX_DEPTH)
    ):
        return shape.name
    if shape.options:
        return " | ".join(type_text(option, depth=depth + 1) for option in shape.options)
    if shape.enum is not None:
        return " | ".join(as_literal(member) for member in shape.enum if member is not None)
    kinds = [kind for kind in shape.types if kind != "null"] or shape.types
    return " | ".join(_kind_text(kind, shape, depth) for kind in kinds) or "unknown"


def current_properties(shape: Shape) -> dict[str, Property]:
    return {name: known for name, known in shape.all_properties().items() if not known.removed}


def documentation(tool: Tool) -> str:
    """Markdown. Descriptions are TSDoc, which is Markdown already."""
    parts = [tool.description]
    if tool.deprecated:
        parts.append(
            "**Deprecated.**" + (f" Use `{tool.replacement}`." if tool.replacement else "")
        )
    lines = [
        f"- `{name}`{' (required)' * (name in tool.input.required)}"
        + (f": {' '.join(about.split())}" if (about := property_documentation(known)) else "")
        for name, known in current_properties(tool.input).items()
    ]
    return "\n\n".join(filter(None, [*parts, "\n".join(lines)]))


def property_documentation(known: Property) -> str:
    default = f"Default: `{known.default}`." if known.default not in (None, '""') else ""
    return f"{known.doc} {default}".strip()


def escape_snippet(text: str) -> str:
    return re.sub(r"[\\$}]", r"\\\g<0>", text)


def arguments_snippet(shape: Shape) -> str:
    """An object literal with a tab stop for each argument that the tool cannot do without."""
    stops = count(1)
    if entries := [
        entry_snippet(name, shape.properties[name].shape, stops) for name in shape.needed()
    ]:
        return f"{{ {', '.join(entries)} }}"
    return "{$1}" if shape.all_properties() else "{}"


def entry_snippet(name: str, shape: Shape, stops: Iterator[int]) -> str:
    return f"{escape_snippet(as_key(name))}: {_value_snippet(shape, stops)}"


def _value_snippet(shape: Shape, stops: Iterator[int]) -> str:
    stop = next(stops)
    members = [member for member in shape.enum or () if member is not None]
    kinds = [kind for kind in shape.types if kind != "null"]
    if members or kinds == ["boolean"]:
        choices = (re.sub(r"[\\,|]", r"\\\g<0>", as_literal(m)) for m in members or (True, False))
        return f"${{{stop}|{','.join(choices)}|}}"
    if shape.role == TOOL_CALL or kinds == ["object"]:
        return f"{{ ${stop} }}"
    return (
        f'"${stop}"' if kinds == ["string"] else f"[${stop}]" if kinds == ["array"] else f"${stop}"
    )


def _kind_text(kind: str, shape: Shape, depth: int) -> str:
    if kind == "array":
        items = type_text(shape.items or ANY, depth=depth + 1)
        return f"({items})[]" if " | " in items and not items.startswith("{") else f"{items}[]"
    if kind != "object":
        return "number" if kind == "integer" else kind
    if depth > _MAX_DEPTH:
        return "object"
    if shape.others and not shape.properties:
        return f"Record<string, {type_text(shape.others, depth=depth + 1)}>"
    entries = [
        f"{as_key(name)}{'?' * (name not in shape.required)}: "
        + type_text(known.shape, depth=depth + 1)
        for name, known in current_properties(shape).items()
    ]
    return f"{{ {'; '.join(entries)} }}" if entries else "{}"
