"""Completion of `{{args.…}}` and memory tokens in a trail."""

import re

from trailblaze_lsp.ide.expected import trail_for_editing
from trailblaze_lsp.ide.items import Completions, Item, ItemKind
from trailblaze_lsp.ide.known_names import memory_keys
from trailblaze_lsp.ide.signatures import as_literal
from trailblaze_lsp.syntax.nodes import Scalar
from trailblaze_lsp.syntax.yaml_cursor import MARKER, spot_at
from trailblaze_lsp.text.edits import line_start
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project

_OPEN_TOKEN = re.compile(r"(\{\{|\$\{) *([\w.]*)\Z")
_REST_OF_NAME = re.compile(r"[\w.]*")


def complete_token(project: Project, path: str, offset: int) -> Completions | None:
    text = project.files.read(path)
    token = _OPEN_TOKEN.search(text, line_start(text, offset), offset)
    if token is None or (name_end := _REST_OF_NAME.match(text, offset)) is None:
        return None
    opener, closer = token[1], "}}" if token[1] == "{{" else "}"
    start, end = token.start(), name_end.end()
    is_closed = text[end:].lstrip(" ").startswith(closer)
    after = text.index(closer, end) + len(closer) if is_closed else end
    if not _is_balanced(text, start, after):
        # That brace closes the map around the token.
        after = end
    around = _needs_quotes(text, Span(start, after), opener)
    before, following = around or ("", "")
    span = (
        Span(start - len(before), after + len(following)) if around else Span(token.start(2), after)
    )
    items = tuple(
        Item(
            label=name,
            kind=ItemKind.VARIABLE,
            text=as_literal(before + opener + name + closer + following)
            if around
            else name + closer,
            documentation=about,
            filter_text=text[span.start : token.start(2)] + name,
        )
        for name, about in _names(project, path, token[2]).items()
    )
    return Completions(span, items)


def _needs_quotes(text: str, token: Span, opener: str) -> tuple[str, str] | None:
    """The value before and after the token, if YAML would take its braces for its own."""
    spot = spot_at(text[: token.start] + MARKER + text[token.end :], token.start)
    node = spot.node if spot else None
    # A quoted or block scalar is longer than its text, and so is one that spans lines.
    if spot is None or not isinstance(node, Scalar) or node.end - node.start != len(node.text):
        return None
    before, _, following = node.text.partition(MARKER)
    is_flow = spot.path[-1].parent.is_flow
    return (before, following) if is_flow or (not before and opener == "{{") else None


def _is_balanced(text: str, start: int, end: int) -> bool:
    """Whether the line's braces close as they open, taking `start` to `end` for a token."""
    line = text[line_start(text, start) : start] + text[end:].partition("\n")[0]
    return line.count("{") <= line.count("}")


def _names(project: Project, path: str, typed: str) -> dict[str, str]:
    args = trail_for_editing(project, path).config.get("args") or {}
    known = {
        f"args.{name}": (entry.get("description") or "") if isinstance(entry, dict) else ""
        for name, entry in args.items()
    }
    prefix = "memory." if typed.startswith("memory.") else ""
    return known | {prefix + key: about for key, about in memory_keys(project, path).items()}
