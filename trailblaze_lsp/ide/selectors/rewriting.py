"""Writes a selector or a `ref` into a call, changing as little as it can."""

from trailblaze_lsp.ide.selectors.sites import REF, Site
from trailblaze_lsp.ide.signatures import as_key, as_literal
from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar, Sequence, is_null
from trailblaze_lsp.syntax.yaml_edits import add_entries, as_yaml, fill_null
from trailblaze_lsp.text.edits import Edit, column_of, newline_of
from trailblaze_lsp.text.findings import Span


def set_target(text: str, site: Site, target: Json, *, is_yaml: bool) -> list[Edit]:
    """`target` is a selector, or text for a `ref`. No edits if it is there, or cannot be."""
    link, name = (site.ref, REF) if isinstance(target, str) else (site.selector, site.argument)
    if link:
        return rewrite(text, link.value, target, is_yaml)
    entry = f"{name}: {on_one_line(target, is_yaml)}"
    edit = add_entries(text, site.owner, [entry]) if name else None
    return [edit] if edit else []


def on_one_line(value: Json, is_yaml: bool) -> str:
    if is_yaml:
        return as_yaml(value)
    if isinstance(value, dict):
        entries = (f"{as_key(key)}: {on_one_line(item, False)}" for key, item in value.items())
        return f"{{ {', '.join(entries)} }}"
    if isinstance(value, list):
        return f"[{', '.join(on_one_line(item, False) for item in value)}]"
    return as_literal(value)


def as_block(value: dict[str, Json], column: int, newline: str) -> str:
    """YAML whose first line is to start at that column."""
    lines = (
        f"{key}:{newline}{' ' * (column + 2)}{as_block(item, column + 2, newline)}"
        if isinstance(item, dict) and item
        else f"{key}: {as_yaml(item)}"
        for key, item in value.items()
    )
    return (newline + " " * column).join(lines)


def rewrite(text: str, node: Node, value: Json, is_yaml: bool) -> list[Edit]:
    pairs: list[tuple[Node, Json]] | None = None
    if isinstance(node, Mapping) and isinstance(value, dict):
        if node.entries.keys() == value.keys() and not node.partial:
            pairs = [(inner, value[key]) for key, (_, inner) in node.entries.items()]
    elif isinstance(node, Sequence) and isinstance(value, list) and len(node.items) == len(value):
        pairs = list(zip(node.items, value, strict=True))
    if pairs is not None:
        return [edit for inner, new in pairs for edit in rewrite(text, inner, new, is_yaml)]
    if is_yaml and is_null(node):
        return [fill_null(text, node, as_yaml(value))]
    if isinstance(node, Scalar) and node.text == str(value):
        return []
    # A block scalar ends past its last line break.
    span = Span(node.start, node.start + len(text[node.start : node.end].rstrip()))
    if is_yaml and isinstance(node, Mapping) and not node.is_flow and isinstance(value, dict):
        return [Edit(span, as_block(value, column_of(text, node.start), newline_of(text)))]
    return [Edit(span, on_one_line(value, is_yaml))]
