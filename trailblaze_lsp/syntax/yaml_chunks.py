"""Cuts a trail at its steps, so that a keystroke reparses one step and not the file."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

PLACEHOLDER = "_"

_FIRST_ITEM = re.compile(r"trail:(?:[ \t]+#.*|[ \t]*\r?)\n(?: *(?:#.*)?\r?\n)*( *)-(?=[ \r\n]|\Z)")


class Cut(NamedTuple):
    """`outline` is the file with one placeholder item where `chunks` stood, from `start` on."""

    outline: str
    start: int
    chunks: list[str]


@lru_cache(maxsize=1)
def cut_at_steps(text: str) -> Cut | None:
    """Goes by lines alone, so callers confirm that each piece parses as what it should be."""
    top = int(text.startswith("\ufeff"))
    key = top if text.startswith("trail:", top) else text.find("\ntrail:") + 1
    first = _FIRST_ITEM.match(text, key)
    if first is None:
        return None
    indent, start = first[1], first.start(1)
    next_item, next_key = _boundaries(len(indent))
    after = next_key.search(text, start)
    end = after.end() if after else len(text)
    *leading, last = next_item.split(text[start:end])
    outline = f"{text[:start]}{indent}- {PLACEHOLDER}\n{text[end:]}"
    return Cut(outline, start, [*(chunk + "\n" for chunk in leading), last])


@cache
def _boundaries(indent: int) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The line breaks before the list's next item, and before whatever follows the list."""
    item = " " * indent + r"-(?:[ \r\n]|\Z)"
    return re.compile(rf"\n(?={item})"), re.compile(r"\n(?=[^\s#])(?!-(?:[ \r\n]|\Z))")
