"""What to write in place of a selector that no longer finds its element."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from trailblaze_lsp.screen.engines import Finder
from trailblaze_lsp.screen.nearest import fields_of, nearest
from trailblaze_lsp.screen.suggestions import ref_for, selector_for
from trailblaze_lsp.screen.traits import label_of
from trailblaze_lsp.syntax.nodes import Json

_OFFERED, _TRIED = 3, 12


class Repair(NamedTuple):
    # The element, in words.
    label: str
    # A selector, or a `ref`.
    target: Json


def repairs(
    finder: Finder, selector: Json, ref: str | None = None, *, takes_selector: bool = True
) -> list[Repair]:
    """Best first. A call that has only a `ref` gets another, where one will do."""

    def each() -> Iterator[Repair]:
        for node in nearest(finder, selector, ref)[:_TRIED]:
            target: Json = None if selector else ref_for(finder, node)
            if target is None and takes_selector:
                target = selector_for(finder, node, fields_of(selector or {}))
            if target is not None:
                yield Repair(label_of(node), target)

    return list(islice(each(), _OFFERED))
