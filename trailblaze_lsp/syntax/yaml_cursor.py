"""Finds what stands at an offset of a YAML file, whole or half typed."""

import re
from functools import lru_cache
from typing import NamedTuple

from trailblaze_lsp.syntax.nodes import Mapping, Node, Scalar, Sequence
from trailblaze_lsp.syntax.yaml_chunks import cut_at_steps
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
from trailblaze_lsp.text.edits import newline_of
from trailblaze_lsp.text.findings import Span

MARKER = "__c__"

_LEAD = re.compile(r"\ufeff? *(?:- +|-$)*")
_KEY = re.compile(r"""(?:[\w./$-]+|"[^"]*"|'[^']*') *:(?= |$)""")
_WORD_BEFORE = re.compile(r"[\w./$-]*\Z")
_WORD_AFTER = re.compile(r"[\w./$-]*")
_FLOW_PART = re.compile(r"""(?<![\w"'])(?:"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?)|(?<!\S)#.*|[\[\]{}]""")
_CLOSERS = {"[": "]", "{": "}"}


class Link(NamedTuple):
    """One step down: into a map by a key, or into a list."""

    parent: Mapping | Sequence
    key: Scalar | None
    value: Node


class Spot(NamedTuple):
    # From the root to the node at the offset.
    path: list[Link]
    is_key: bool
    # What turns the spans of those nodes into the file's.
    base: int

    @property
    def node(self) -> Node:
        return (self.is_key and self.path[-1].key) or self.path[-1].value


class Cursor(NamedTuple):
    """The nodes of `spot` are of a repaired text that holds the marker; `word` is in the file."""

    spot: Spot
    word: Span
    # True where nothing precedes it on its line but indent and dashes, and no colon follows.
    starts_entry: bool
    is_flow: bool
    is_quoted: bool
    # True where only a new list item fits, and its dash is yet to be written.
    lacks_dash: bool = False


def spot_at(text: str, offset: int) -> Spot | None:
    """In text that parses, at least as far as the step that holds the offset goes."""
    region, base = region_at(text, offset)
    root = _root_of(region)
    path = path_to(root, offset - base) if root else []
    if not path:
        return None
    key = path[-1].key
    return Spot(path, key is not None and key.start <= offset - base <= key.end, base)


@lru_cache(maxsize=1)
def _root_of(region: str) -> Node | None:
    return parse_yaml(region, tokens=True).root


def is_in_scalar(text: str, offset: int) -> bool:
    spot = spot_at(text, offset)
    return bool(
        spot
        and isinstance(spot.node, Scalar)
        and spot.node.start < offset - spot.base < spot.node.end
    )


def path_to(node: Node, offset: int) -> list[Link]:
    """Down to the innermost entry or item that the offset touches."""
    path: list[Link] = []
    while isinstance(node, Mapping | Sequence):
        pairs = (
            node.entries.values() if isinstance(node, Mapping) else [(None, i) for i in node.items]
        )
        touched = [(k, v) for k, v in pairs if (k or v).start <= offset <= v.end]
        if not touched:
            break
        path.append(Link(node, *touched[-1]))
        key, node = touched[-1]
        if key and offset <= key.end:
            break
    return path


def cursor_at(text: str, offset: int) -> Cursor | None:
    """None in a comment, and where not even the lines above it make sense."""
    line_start = text.rfind("\n", 0, offset) + 1
    before = text[line_start:offset]
    lead = _match(_LEAD, before)
    typed = _WORD_BEFORE.findall(before[len(lead) :][-300:])[0]
    word = Span(offset - len(typed), offset + len(_match(_WORD_AFTER, text, offset)))
    rest = text[word.end :]
    if lead.endswith("-"):
        return None
    starts_entry = before == lead + typed and rest[:1] != ":"
    head = text[: word.start] + MARKER
    for filling in (": ", ": ,", "") if starts_entry else ("", ","):
        repaired = head + filling + rest
        if cursor := _cursor(spot_at(repaired, word.start), head, word, starts_entry):
            return cursor
    if starts_entry and "-" not in lead:
        head = f"{text[: word.start]}- {MARKER}"
        if cursor := _cursor(spot_at(f"{head}: {rest}", word.start + 2), head, word, True):
            return cursor._replace(lacks_dash=True)
    # Something else is broken too, so only the lines that lead here are kept.
    outline = _outline(text, line_start) + text[line_start : word.start] + MARKER
    ending = (": " if starts_entry or rest[:1] == ":" else "") + _closers(outline)
    for following in (_later_keys(text, offset, len(lead)) if starts_entry else "", ""):
        spot = spot_at(outline + ending + following, len(outline) - len(MARKER))
        if cursor := _cursor(spot, outline, word, starts_entry):
            return cursor
    return None


def _cursor(spot: Spot | None, head: str, word: Span, starts_entry: bool) -> Cursor | None:
    if spot is None or not isinstance(node := spot.node, Scalar) or MARKER not in node.text:
        return None
    is_quoted = head[node.start + spot.base] in "\"'"
    is_flow = any(link.parent.is_flow for link in spot.path)
    return Cursor(spot, word, starts_entry and spot.is_key, is_flow, is_quoted)


def region_at(text: str, offset: int) -> tuple[str, int]:
    """For a trail, the one step that holds the offset, else everything but the steps."""
    if cut := cut_at_steps(text):
        base = cut.start
        if offset < base:
            return cut.outline, 0
        for chunk in cut.chunks:
            if offset < base + len(chunk) or base + len(chunk) == len(text):
                key = f"trail:{newline_of(text)}"
                return key + chunk, base - len(key)
            base += len(chunk)
        return cut.outline, len(text) - len(cut.outline)
    return text, 0


def _outline(text: str, end: int) -> str:
    """Of the lines before `end`: those that enclose the next one, and its siblings' keys."""
    line = text[end:].partition("\n")[0]
    own = column = len(line) - len(line.lstrip(" "))
    is_item = line.lstrip(" ").startswith("-")
    kept: list[str] = []
    for line in reversed(text[:end].splitlines()):
        content = line.lstrip("\ufeff ")
        indent, starts_item = len(line) - len(line.lstrip(" ")), content.startswith("-")
        if not content or content.startswith(("#", "---")):
            continue
        if indent < column or (indent == column and is_item and not starts_item):
            lead = _match(_LEAD, line)
            # The first key of a list item is a sibling, and only its dash encloses.
            is_sibling = starts_item and len(lead) == column and not is_item
            kept.append(lead + (_match(_KEY, line, len(lead)) or "_:") if is_sibling else line)
            column, is_item = indent, starts_item
        elif indent == own == column and not is_item and not starts_item:
            kept.append(line[:indent] + _match(_KEY, content))
    return "".join(line + "\n" for line in reversed(kept))


def _later_keys(text: str, offset: int, column: int) -> str:
    keys = []
    for line in text[offset:].splitlines()[1:]:
        indent = len(line) - len(line.lstrip(" "))
        if indent < column and line.strip():
            break
        if indent == column:
            keys.append("\n" + line[:indent] + _match(_KEY, line, indent))
    return "".join(keys)


def _closers(text: str) -> str:
    pending: list[str] = []
    for part in _FLOW_PART.finditer(text):
        first = part[0][0]
        if first in _CLOSERS:
            pending.append(_CLOSERS[first])
        elif first in "]}":
            del pending[-1:]
        elif first != "#" and part.end() == len(text):
            return first + "".join(reversed(pending))
    return "".join(reversed(pending))


def _match(pattern: re.Pattern[str], text: str, at: int = 0) -> str:
    found = pattern.match(text, at)
    return found[0] if found else ""
