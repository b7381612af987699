"""Fills a trail's `{{NAME}}` tokens from the environment, before it is parsed."""

import os
from typing import NamedTuple

from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.syntax.yaml_masks import LOAD_TOKEN
from trailblaze_lsp.text.findings import Span


class Loaded(NamedTuple):
    text: str
    # Where each value stands in `text`, and where its token stood in the file.
    moves: list[tuple[Span, Span]]

    def in_file(self, span: Span) -> Span:
        return Span(self._offset(span.start), self._offset(span.end))

    def _offset(self, offset: int) -> int:
        for value, token in reversed(self.moves):
            if offset > value.start:
                return token.end + max(offset - value.end, 0)
        return offset


def fill_load_tokens(text: str, cwd: str, masker: Masker) -> Loaded:
    deferred = {
        name.strip() for name in os.environ.get("TRAILBLAZE_DEFERRED_VARIABLES", "").split(",")
    }
    filled, moves, position = "", [], 0
    for token in LOAD_TOKEN.finditer(text):
        name = token[1]
        value = os.environ.get(name, cwd if name == "CWD" else None)
        if value is None or name in deferred:
            continue
        if name != "CWD":
            masker.add_named(name, value)
        filled += text[position : token.start()] + value
        moves.append((Span(len(filled) - len(value), len(filled)), Span(*token.span())))
        position = token.end()
    return Loaded(filled + text[position:], moves)
