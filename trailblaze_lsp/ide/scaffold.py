"""The source of new scripted tools."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from trailblaze_lsp.ide.signatures import as_key, as_literal
from trailblaze_lsp.model.script import SDK
from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar, Sequence, to_json

_WIDTH = 90


class Expression(NamedTuple):
    """Code to stand in a literal as it is."""

    code: str


def new_tool_source(name: str, arguments: Node | None) -> str:
    """It throws until it is written, so that no trail passes on an empty tool."""
    entries = arguments.entries if isinstance(arguments, Mapping) else {}
    fields = {key: _type_of(value) for key, (_, value) in entries.items()}
    body = [f"throw new Error({as_literal(f'{name} is not written yet')});"]
    return tool_source(name, "Say here what this tool does. The agent reads it.", fields, body, {})


def tool_source(
    name: str, doc: str, fields: dict[str, str], body: Iterable[str], spec: dict[str, Json]
) -> str:
    type_name = "".join(part[:1].upper() + part[1:] for part in name.split("_")) + "Input"
    members = "".join(f"  {as_key(key)}: {kind};\n" for key, kind in fields.items())
    interface = f"interface {type_name} {{\n{members}}}\n\n" if fields else ""
    given = {key: value for key, value in spec.items() if value}
    opening = f"trailblaze.tool<{type_name}>(" if fields else "trailblaze.tool("
    opening += f"{as_typescript(given)}, " if given else ""
    lines = "".join(f"  {line}\n" for statement in body for line in statement.split("\n"))
    return (
        f'import {{ trailblaze }} from "{SDK}";\n\n{interface}'
        f"/** {' '.join(doc.split()).replace('*/', '* /')} */\n"
        f"export const {name} = {opening}async ({'input' if fields else '_input'}, ctx) => {{\n"
        f"{lines}}});\n"
    )


def as_typescript(value: Json, indent: int = 0) -> str:
    if isinstance(value, Expression):
        return value.code
    if isinstance(value, dict):
        parts = [f"{as_key(k)}: {as_typescript(v, indent + 2)}" for k, v in value.items()]
        opener, closer = ("{ ", " }") if parts else "{}"
    elif isinstance(value, list):
        parts, opener, closer = [as_typescript(item, indent + 2) for item in value], "[", "]"
    else:
        return as_literal(value)
    line = opener + ", ".join(parts) + closer
    if indent + len(line) <= _WIDTH - 20 and "\n" not in line:
        return line
    items = "".join(f"{' ' * (indent + 2)}{part},\n" for part in parts)
    return f"{opener.strip()}\n{items}{' ' * indent}{closer.strip()}"


def camel_case(words: str, limit: int = 5) -> str:
    first, *rest = re.findall(r"[A-Za-z0-9]+", words)[:limit] or [""]
    return str(first).lower() + "".join(word.capitalize() for word in rest)


def _type_of(node: Node) -> str:
    if isinstance(node, Mapping):
        fields = (f"{as_key(key)}: {_type_of(value)}" for key, (_, value) in node.entries.items())
        return f"{{ {'; '.join(fields)} }}" if node.entries else "Record<string, unknown>"
    if isinstance(node, Sequence):
        kinds = list(dict.fromkeys(map(_type_of, node.items))) or ["unknown"]
        return f"{kinds[0]}[]" if len(kinds) == 1 else f"({' | '.join(kinds)})[]"
    value = to_json(node) if isinstance(node, Scalar) else None
    return {str: "string", bool: "boolean", type(None): "unknown"}.get(type(value), "number")
