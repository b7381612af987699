"""Writes YAML, and adds to YAML that is there without touching the rest of it."""

import json
import re
from collections.abc import Iterable

from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar, Sequence, is_null
from trailblaze_lsp.syntax.yaml_cursor import Link
from trailblaze_lsp.text.edits import Edit, column_of, insertion, line_end, newline_of

_PLAIN = re.compile(r"[\w./][\w./-]*")


def as_yaml(value: Json) -> str:
    """On one line, so that it is valid at any indent and between brackets."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_yaml(k)}: {as_yaml(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_yaml, value))}]"
    is_plain = isinstance(value, str) and _PLAIN.fullmatch(value) and value != "null"
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def add_entries(text: str, holder: Link | Mapping, entries: Iterable[str]) -> Edit | None:
    """Adds `key: value` texts to a map, or to the null that a key holds in place of one."""
    node = holder.value if isinstance(holder, Link) else holder
    written = list(entries)
    if isinstance(node, Mapping):
        values = [value for _, value in node.entries.values()]
        if node.is_flow and text[node.start] != "{":
            return Edit(node.span, f"{{{', '.join([text[node.start : node.end], *written])}}}")
        return _append(text, node, values, written)
    if not isinstance(holder, Link) or holder.key is None or not is_null(node):
        return None
    if holder.parent.is_flow or node.end > node.start:
        return fill_null(text, node, f"{{{', '.join(written)}}}")
    return _lines_after(text, node.end, column_of(text, holder.key.start) + 2, written)


def add_to_list(text: str, root: Mapping, keys: tuple[str, ...], names: list[str]) -> Edit | None:
    """Adds the last of `names` to the list at `keys`, or writes a list of them all there."""
    holder: Link | Mapping = root
    for depth, key in enumerate(keys):
        parent = holder.value if isinstance(holder, Link) else holder
        if not isinstance(parent, Mapping) or key not in parent.entries:
            value: Json = names
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return add_entries(text, holder, [f"{key}: {as_yaml(value)}"])
        holder = Link(parent, *parent.entries[key])
    node = holder.value if isinstance(holder, Link) else holder
    if not isinstance(node, Sequence):
        return fill_null(text, node, as_yaml(names)) if is_null(node) else None
    if any(isinstance(item, Scalar) and item.text == names[-1] for item in node.items):
        return None
    return _append(text, node, node.items, ["- " * (not node.is_flow) + as_yaml(names[-1])])


def fill_null(text: str, null: Node, value: str) -> Edit:
    before = text[null.start - 1]
    # Between braces a key may stand with no colon at all.
    lead = " " if before == ":" else "" if before.isspace() else ": "
    return Edit(null.span, lead + value)


def reindented(text: str, by: int) -> str:
    """Moves every line but the first, leaving blank ones blank."""
    if by >= 0:
        return re.sub(r"(?<=\n)(?=[^\r\n])", " " * by, text)
    return re.sub(rf"(?<=\n) {{1,{-by}}}", "", text)


def _append(text: str, node: Mapping | Sequence, values: list[Node], written: list[str]) -> Edit:
    if not node.is_flow:
        # A list that is not indented under its key is marked as starting after its dash.
        start = text.rfind("-", 0, node.start + 1) if isinstance(node, Sequence) else node.start
        return _lines_after(text, node.end, column_of(text, start), written)
    if not values:
        return insertion(node.start + 1, ", ".join(written))
    return insertion(max(value.end for value in values), "".join(f", {each}" for each in written))


def _lines_after(text: str, offset: int, column: int, lines: list[str]) -> Edit:
    # A block scalar ends past its last line break.
    end = line_end(text, len(text[:offset].rstrip()))
    return insertion(end, "".join(newline_of(text) + " " * column + line for line in lines))
