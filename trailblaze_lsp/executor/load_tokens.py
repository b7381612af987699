"""Fills a trail's `{{NAME}}` tokens from the environment, before it is parsed."""

import os
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from trailblaze_lsp.executor.masking import SHORTEST_PART, Masker
from trailblaze_lsp.syntax.nodes import Mapping, Node, Scalar, Sequence
from trailblaze_lsp.syntax.yaml_masks import LOAD_TOKEN
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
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
    secrets: dict[Span, str] = {}
    for token in LOAD_TOKEN.finditer(text):
        name = token[1]
        value = os.environ.get(name, cwd if name == "CWD" else None)
        if value is None or name in deferred:
            continue
        filled += text[position : token.start()] + value
        moves.append((Span(len(filled) - len(value), len(filled)), Span(*token.span())))
        position = token.end()
        if name != "CWD":
            masker.add_named(name, value)
            secrets[moves[-1][0]] = name
    filled += text[position:]
    if secrets and (root := parse_yaml(filled).root):
        scalars = list(_keys_and_values(root))
        for span, name in secrets.items():
            for reading in _readings(filled, span, scalars):
                masker.add_named(name, reading)
    return Loaded(filled, moves)


def _readings(text: str, value: Span, scalars: list[Scalar]) -> list[str]:
    """What YAML makes of a value, which may hold quotes, escapes, a comment or a whole map."""
    parts = [
        _part_within(text, scalar, value)
        for scalar in scalars
        if scalar.start < value.end and value.start < scalar.end
    ]
    return [part for part in parts if len(parts) == 1 or len(part) >= SHORTEST_PART]


def _part_within(text: str, scalar: Scalar, value: Span) -> str:
    if value.start <= scalar.start and scalar.end <= value.end:
        return scalar.text
    quote = text[scalar.end - 1] * (text[scalar.end - 1] in "'\"")
    written = text[max(scalar.start, value.start) : min(scalar.end - len(quote), value.end)]
    read = parse_yaml(quote + written + quote).root if quote else None
    return read.text if isinstance(read, Scalar) else written


def _keys_and_values(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
    elif isinstance(node, Mapping | Sequence):
        for part in node.items if isinstance(node, Sequence) else chain(*node.entries.values()):
            yield from _keys_and_values(part)
