"""Completion in a trailmap's TypeScript."""

import re

from trailblaze_lsp.catalog.framework import HOST_VALUES
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide.argument_completion import argument_items, value_items
from trailblaze_lsp.ide.items import Completions, Item, ItemKind
from trailblaze_lsp.ide.signatures import as_literal
from trailblaze_lsp.ide.tool_items import Form, tool_items
from trailblaze_lsp.model.script_context import Role, compared_with, role_of
from trailblaze_lsp.syntax.ts_cursor import MARKER, cursor_at
from trailblaze_lsp.syntax.typescript import TsNode, field
from trailblaze_lsp.text.findings import Span

_HOST_DOCS = {
    "os": "The operating system that the tool runs on; `null` on an Android device.",
    "arch": "The architecture of the process that runs the tool; `null` if it is neither.",
}
_HOST_ITEMS = tuple(
    Item(
        label=name,
        kind=ItemKind.FIELD,
        text=name,
        detail=" | ".join(map(as_literal, (*values, None))),
        documentation=_HOST_DOCS[name],
    )
    for name, values in HOST_VALUES.items()
)
_HOST_VALUES = {Role.OS: HOST_VALUES["os"], Role.ARCH: HOST_VALUES["arch"]}
_OPENS_ARGUMENTS = re.compile(r"[ \t]*\(")


def complete(text: str, offset: int, catalog: Catalog, path: str) -> Completions | None:
    cursor = cursor_at(text, offset)
    if cursor is None or (parent := cursor.node.parent) is None:
        return None
    node, span = cursor.node, cursor.word
    if node.type == "string_fragment" and parent.type == "string":
        node, quotes = parent, cursor.source.span(parent)
        span = Span(quotes.start + 1, max(quotes.end - 1 - len(MARKER), span.end))
    elif "identifier" not in node.type:
        return None
    has_arguments = _OPENS_ARGUMENTS.match(text, span.end) is not None
    items = _items(node, catalog, path, has_arguments)
    return Completions(span, items) if items else None


def _items(node: TsNode, catalog: Catalog, path: str, has_arguments: bool) -> tuple[Item, ...]:
    parent, quoted = node.parent, node.type == "string"
    owner = field(parent, "object") if parent else None
    if parent and owner and owner != node and (quoted or parent.type == "member_expression"):
        role = role_of(owner)
        if role is Role.TOOLS:
            form = Form.QUOTED if quoted else Form.MEMBER if has_arguments else Form.CALL
            return tool_items(catalog, form, catalog.drivers_for(catalog.trailmap.tools_in(path)))
        return _HOST_ITEMS if role is Role.HOST else ()
    if (compared := compared_with(node)) and (role := role_of(compared)) in _HOST_VALUES:
        return value_items(_HOST_VALUES[role], quoted)
    return argument_items(node, catalog)
