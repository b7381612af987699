"""Finds the nodes that a selector names."""

import sys
from collections.abc import Callable, Iterator

from trailblaze_lsp.screen.patterns import matches_whole
from trailblaze_lsp.screen.tree import IDENTITIES, Bounds, ScreenNode
from trailblaze_lsp.syntax.nodes import Json

_MAX_DEPTH = 10
RELATIONS: dict[str, Callable[[Bounds, Bounds], bool]] = {
    "below": lambda node, anchor: node.top >= anchor.bottom,
    "above": lambda node, anchor: node.bottom <= anchor.top,
    "leftOf": lambda node, anchor: node.right <= anchor.left,
    "rightOf": lambda node, anchor: node.left >= anchor.right,
}


def find_matches(root: ScreenNode, selector: dict[str, Json]) -> list[ScreenNode]:
    """Top to bottom, then left to right. Raises `TimeoutError` on a runaway pattern."""
    return _Search(root).find(selector, 0)


def reading_order(node: ScreenNode) -> tuple[int, int]:
    return (node.bounds.top, node.bounds.left) if node.bounds else (sys.maxsize, 0)


def dialect_of(selector: dict[str, Json]) -> str | None:
    """The block that is tested; with none, any node matches."""
    return next((name for name in IDENTITIES if selector.get(name) is not None), None)


def parts_of(selector: dict[str, Json]) -> Iterator[dict[str, Json]]:
    """The selector and all those inside it."""
    yield selector
    inner = [selector.get(name) for name in (*RELATIONS, "childOf", "containsChild")]
    for part in (*inner, *(selector.get("containsDescendants") or ())):
        if part is not None:
            yield from parts_of(part)


class _Search:
    def __init__(self, root: ScreenNode) -> None:
        self._root = root
        self._anchors: dict[int, Bounds | None] = {}

    def find(self, selector: dict[str, Json], depth: int) -> list[ScreenNode]:
        if (parent := selector.get("childOf")) is None:
            scope = self._root.walk()
        else:
            scope = [node for match in self.find(parent, depth + 1) for node in match.descendants()]
        found = [node for node in scope if self._matches(node, selector, depth)]
        found.sort(key=reading_order)
        index = selector.get("index")
        return found if index is None else found[index : index + 1] if index >= 0 else []

    def _matches(self, node: ScreenNode, selector: dict[str, Json], depth: int) -> bool:
        if depth > _MAX_DEPTH or not _fields_match(node, selector):
            return False
        for name, holds in RELATIONS.items():
            if (other := selector.get(name)) is not None:
                anchor = self._anchor(other, depth + 1)
                if not (node.bounds and anchor and holds(node.bounds, anchor)):
                    return False
        child = selector.get("containsChild")
        if child is not None and not any(self._matches(c, child, depth + 1) for c in node.children):
            return False
        return all(
            any(self._matches(descendant, wanted, depth + 1) for descendant in node.descendants())
            for wanted in selector.get("containsDescendants") or ()
        )

    def _anchor(self, selector: dict[str, Json], depth: int) -> Bounds | None:
        if id(selector) not in self._anchors:
            found = self.find(selector, depth)
            self._anchors[id(selector)] = found[0].bounds if found else None
        return self._anchors[id(selector)]


def _fields_match(node: ScreenNode, selector: dict[str, Json]) -> bool:
    if (dialect := dialect_of(selector)) is None:
        return True
    return dialect == node.dialect and all(
        wanted is None or field_matches(name, wanted, node)
        for name, wanted in selector[dialect].items()
    )


def field_matches(name: str, wanted: Json, node: ScreenNode) -> bool:
    if name == "customAction":
        return wanted in (node.fields.get("customActions") or ())
    actual = node.value_for(name)
    if not name.endswith("Regex"):
        return bool(actual == wanted)
    return isinstance(actual, str) and matches_whole(
        wanted, actual, maestro=node.dialect.endswith("Maestro")
    )
