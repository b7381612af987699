"""Finds the nodes that a selector names."""

import sys
from collections.abc import Callable, Iterator

from trailblaze_lsp.screen.patterns import is_plain, matches_whole
from trailblaze_lsp.screen.tree import IDENTITIES, Bounds, ScreenNode, values_for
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
        found = self._matching(scope, selector, depth)
        found.sort(key=reading_order)
        index = selector.get("index")
        return found if index is None else found[index : index + 1] if index >= 0 else []

    def _matching(
        self, nodes: list[ScreenNode], selector: dict[str, Json], depth: int
    ) -> list[ScreenNode]:
        """Each test narrows the whole list, which is far quicker than judging node by node."""
        if depth > _MAX_DEPTH:
            return []
        if dialect := dialect_of(selector):
            nodes = [node for node in nodes if node.dialect == dialect]
            for name, wanted in selector[dialect].items():
                nodes = nodes if wanted is None else having(nodes, name, wanted)
        for name, holds in RELATIONS.items():
            if nodes and (other := selector.get(name)) is not None:
                anchor = self._anchor(other, depth + 1)
                nodes = [n for n in nodes if n.bounds and anchor and holds(n.bounds, anchor)]
        if (child := selector.get("containsChild")) is not None:
            nodes = [
                n for n in nodes if n.children and self._matching(n.children, child, depth + 1)
            ]
        for inner in selector.get("containsDescendants") or ():
            nodes = [
                n for n in nodes if n.children and self._matching(n.walk()[1:], inner, depth + 1)
            ]
        return nodes

    def _anchor(self, selector: dict[str, Json], depth: int) -> Bounds | None:
        if id(selector) not in self._anchors:
            found = self.find(selector, depth)
            self._anchors[id(selector)] = found[0].bounds if found else None
        return self._anchors[id(selector)]


def having(nodes: list[ScreenNode], name: str, wanted: Json) -> list[ScreenNode]:
    """Those that meet one field of a selector. All are of one dialect."""
    if name == "customAction":
        return [node for node in nodes if wanted in (node.fields.get("customActions") or ())]
    is_maestro = bool(nodes) and nodes[0].dialect.endswith("Maestro")
    values = zip(nodes, values_for(nodes, name), strict=True)
    if not name.endswith("Regex") or (is_plain(wanted) and not is_maestro):
        return [node for node, value in values if value == wanted]
    return [
        node
        for node, value in values
        if isinstance(value, str) and matches_whole(wanted, value, maestro=is_maestro)
    ]
