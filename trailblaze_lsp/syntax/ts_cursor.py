"""Finds the syntax node under a cursor in half-typed TypeScript.

A marker word goes in at the cursor, so that `ctx.tools.` does not take the next line's first word
as its property. If the file still does not parse, it is cut at the cursor and closed from there.
"""

import re
from typing import NamedTuple

from trailblaze_lsp.syntax.typescript import Source, TsNode
from trailblaze_lsp.text.findings import Span

MARKER = "__c__"

_WORD_END = re.compile(r"[\w$]*")
_AFTER_ENTRY = re.compile(r"""[\w"'`\]})][ \t\r]*\n\s*[ \t]\Z""")
_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\r\n]* | /\*.*?(?:\*/|\Z) )
    | (?P<quote>["']) (?: \\. | (?!(?P=quote))[^\\\r\n] )* (?P<closed>(?P=quote))?
    | (?: (?<=[(,=:\[!&|?>]) | (?<=return) ) \s* /(?![/*])
        (?: \\. | \[(?:\\.|[^\]\\\r\n])*\] | [^/\\\[\r\n] )+ /
    | (?P<keyword> \b(?:if|while|for|switch) \s* \( | \btry \s* \{ )
    | [`()\[\]{}]
    """,
    re.X | re.S,
)
_TEMPLATE_PART = re.compile(r"(?:\\.|\$(?!\{)|[^\\`$])*(`|\$\{)?", re.S)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Cursor(NamedTuple):
    """`node` holds the marker, in the repaired text; `word` is in the text as it was."""

    source: Source
    node: TsNode
    word: Span


def cursor_at(text: str, offset: int) -> Cursor | None:
    """None in a comment."""
    before, after = text[:offset] + MARKER, text[offset:]
    word = Span(offset - _word_length(text[max(offset - 200, 0) : offset][::-1]), offset)
    word = Span(word.start, offset + _word_length(after))
    source = Source(before + after)
    if source.root.has_error:
        # A new entry on a line of its own may lack only the commas around it.
        if _AFTER_ENTRY.search(text, max(word.start - 200, 0), word.start):
            before = f"{before[: word.start - 1]},{before[word.start :]}"
        source = Source(f"{before}{text[offset : word.end]},{text[word.end :]}")
    if source.root.has_error:
        closers = _closers(before)
        if closers is None:
            return None
        source = Source(before + closers)
    node = source.node_at(offset, offset + len(MARKER))
    return None if node.type == "comment" else Cursor(source, node, word)


def _word_length(text: str) -> int:
    word = _WORD_END.match(text)
    return word.end() if word else 0


def _closers(text: str) -> str | None:
    """What completes every construct that is open at the end of the text; None in a comment."""
    pending: list[str] = []
    position = 0
    while position < len(text):
        if pending and pending[-1] == "`":
            part = _TEMPLATE_PART.match(text, position)
            if part is None or part[1] is None:
                break
            position = part.end()
            pending[-1:] = ["`", "}"] if part[1] == "${" else []
            continue
        token = _TOKEN.search(text, position)
        if token is None:
            break
        position, first = token.end(), token[0][0]
        if token["comment"] and position == len(text):
            return None
        if token["quote"] and not token["closed"] and position == len(text):
            pending.append(token["quote"])
        elif token["keyword"]:
            pending.append("}finally{}" if first == "t" else "){}")
        elif first in _CLOSERS or first == "`":
            pending.append(_CLOSERS.get(first, first))
        elif first in ")]}":
            _close(pending, first)
    return "".join(reversed(pending))


def _close(pending: list[str], bracket: str) -> None:
    """Drops the nearest construct that the bracket ends, with any left unclosed inside it."""
    for index in reversed(range(len(pending))):
        if pending[index][0] == bracket:
            del pending[index:]
            return
