"""A cheap guess at which nodes of a large screen may be near a selector."""

import re
from heapq import nlargest
from itertools import repeat
from operator import add, contains

from trailblaze_lsp.screen.tree import ScreenNode, values_for
from trailblaze_lsp.syntax.nodes import Json

# A screen of up to this many nodes is ranked whole.
_SMALL = 100
_KEPT = 50
_PIECE = re.compile(r"\\\w|([^\W_]{1,4})")
_PIECES_A_FIELD = 8


def shortlist(nodes: list[ScreenNode], fields: dict[str, Json]) -> list[ScreenNode]:
    """In their order: those that have the most pieces of each field's wording in that field."""
    if len(nodes) <= _SMALL:
        return nodes
    hits = [0] * len(nodes)
    for field, wanted in fields.items():
        texts = [str(value).casefold() for value in values_for(nodes, field)]
        wording = str(wanted).rpartition(":id/")[2].casefold()
        for piece in [*filter(None, _PIECE.findall(wording))][-_PIECES_A_FIELD:]:
            hits = list(map(add, hits, map(contains, texts, repeat(piece))))
    return [nodes[at] for at in sorted(nlargest(_KEPT, range(len(nodes)), key=hits.__getitem__))]
