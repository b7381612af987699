"""Completion inside the object literal that a tool is called with."""

from itertools import count

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide import signatures
from trailblaze_lsp.ide.expected import Expected
from trailblaze_lsp.ide.items import Item, ItemKind
from trailblaze_lsp.ide.signatures import as_key, as_literal
from trailblaze_lsp.ide.tool_items import Form, tool_items
from trailblaze_lsp.model.calls import MAX_NESTING, RUN_IF
from trailblaze_lsp.model.formats.parts import CALL
from trailblaze_lsp.model.script_context import called_tool
from trailblaze_lsp.model.shape import TOOL_CALL, Shape
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.syntax.typescript import TsNode, children, field, key_name, member, text_of

# Expressions whose value is that of the part the cursor is in.
_PASSES_THROUGH = frozenset(
    (
        "parenthesized_expression",
        "as_expression",
        "satisfies_expression",
        "ternary_expression",
        "ERROR",
    )
)


def argument_items(node: TsNode, catalog: Catalog) -> tuple[Item, ...]:
    """`node` is the word or the string under the cursor."""
    parent, quoted = node.parent, node.type == "string"
    if parent is None:
        return ()
    if node.type == "shorthand_property_identifier":
        return _keys(parent, node, catalog, Form.ENTRY)
    if parent.type == "pair" and field(parent, "key") == node and parent.parent:
        return _keys(parent.parent, parent, catalog, Form.QUOTED if quoted else Form.KEY)
    place = expected_of(node, catalog)
    if place is None:
        return ()
    if place.shape.role == TOOL_CALL:
        return () if quoted else _tools(place, catalog, Form.ITEM)
    return value_items(members_of(place.shape), quoted)


def value_items(values: tuple[Json, ...], quoted: bool) -> tuple[Item, ...]:
    return tuple(
        Item(
            label=value if isinstance(value, str) else as_literal(value),
            kind=ItemKind.VALUE,
            text=as_literal(value)[1:-1].replace("'", "\\'") if quoted else as_literal(value),
        )
        for value in values
        if value is not None and (isinstance(value, str) or not quoted)
    )


def _keys(literal: TsNode, entry: TsNode, catalog: Catalog, form: Form) -> tuple[Item, ...]:
    place = expected_of(literal, catalog)
    if place is None:
        return ()
    shape = place.shape
    taken = {
        key_name(field(other, "key") or other) for other in children(literal) if other != entry
    }
    if taken and (shape.role == TOOL_CALL or shape.name == "RunIfCondition"):
        # These hold exactly one key.
        return ()
    if shape.role == TOOL_CALL:
        return _tools(place, catalog, form)
    items = (
        Item(
            label=name,
            kind=ItemKind.FIELD,
            text=name if form is Form.QUOTED else as_key(name),
            snippet=signatures.entry_snippet(name, known.shape, count(1))
            if form is Form.ENTRY
            else None,
            detail=signatures.type_text(known.shape),
            origin="required" if name in shape.required else "",
            documentation=signatures.property_documentation(known),
            rank=name not in shape.required,
        )
        for name, known in signatures.current_properties(shape).items()
        if name not in taken
    )
    return tuple(sorted(items, key=lambda item: item.rank))


def _tools(place: Expected, catalog: Catalog, form: Form) -> tuple[Item, ...]:
    items = tool_items(catalog, form)
    return items if place.depth < MAX_NESTING else tuple(i for i in items if i.label != RUN_IF)


def members_of(shape: Shape) -> tuple[Json, ...]:
    return tuple(
        value
        for variant in shape.variants()
        for value in variant.enum or ((True, False) if "boolean" in variant.types else ())
    )


def expected_of(node: TsNode, catalog: Catalog) -> Expected | None:
    """What is expected of an expression, going by the call that it ends up in."""
    path: list[str | None] = []
    while (parent := node.parent) and parent.type != "arguments":
        if parent.type == "pair" and (key := field(parent, "key")) and key != node:
            path.append(key_name(key) or "")
        elif parent.type == "array":
            path.append(None)
        elif parent.type != "object" and parent.type not in _PASSES_THROUGH:
            return None
        node = parent
    is_first = parent is not None and children(parent)[0] == node
    place = (
        _first_argument(parent.parent, catalog) if parent and parent.parent and is_first else None
    )
    for step in reversed(path):
        place = place and place.inside(step)
    return place


def _first_argument(call: TsNode, catalog: Catalog) -> Expected | None:
    if name := called_tool(call):
        return Expected(CALL, (catalog,)).inside(name)
    callee = member(field(call, "function"))
    if callee and text_of(callee[0]) == "selectors":
        return Expected(framework.selector_shape(), (catalog,)).inside(callee[1])
    return None
