"""Changes to text and to files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from trailblaze_lsp.text.findings import Span

_NEWLINE = re.compile(r"\r\n?|\n")


class Edit(NamedTuple):
    span: Span
    text: str
    # A mention in prose, which the author should look at first.
    needs_confirming: bool = False


@dataclass
class Change:
    """Edits apply first, by the old paths; then files are made and moved."""

    title: str
    edits: dict[str, list[Edit]] = field(default_factory=dict)
    new_files: dict[str, str] = field(default_factory=dict)
    moves: dict[str, str] = field(default_factory=dict)


def insertion(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts, done = list[str](), 0
    for (start, end), new, _ in sorted(edits):
        parts += text[done:start], new
        done = end
    return "".join([*parts, text[done:]])


def without_overlaps(edits: Iterable[Edit]) -> list[Edit]:
    """Of edits that touch, the first."""
    kept: list[Edit] = []
    for edit in sorted(edits):
        if not kept or kept[-1].span.end < edit.span.start:
            kept.append(edit)
    return kept


def newline_of(text: str) -> str:
    first = _NEWLINE.search(text)
    return first[0] if first else "\n"


def line_start(text: str, offset: int) -> int:
    start = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1
    return start or int(text.startswith("\ufeff"))


def line_end(text: str, offset: int) -> int:
    found = _NEWLINE.search(text, offset)
    return found.start() if found else len(text)


def column_of(text: str, offset: int) -> int:
    return offset - line_start(text, offset)
