"""A captured screen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from trailblaze_lsp.syntax.nodes import Json


class Bounds(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of_box(cls, left: int, top: int, width: int, height: int) -> "Bounds | None":
        return cls(left, top, left + width, top + height) if width and height else None

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right - self.left, self.bottom - self.top

    @property
    def center(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2


class Identity(NamedTuple):
    """The fields that say what a node of one dialect is."""

    # The first of these that is present is its text.
    texts: tuple[str, ...]
    label: str
    id: str
    kind: str = "className"


_ANDROID = Identity(("text", "hintText", "contentDescription"), "contentDescription", "resourceId")
_MAESTRO = Identity(("text", "hintText", "accessibilityText"), "accessibilityText", "resourceId")
# Of several blocks in one selector, Trailblaze tests the first in this order.
IDENTITIES = {
    "androidAccessibility": _ANDROID,
    "androidView": _ANDROID,
    "androidMaestro": _MAESTRO,
    "web": Identity(("ariaName",), "ariaDescriptor", "dataTestId", "ariaRole"),
    "compose": Identity(
        ("editableText", "text", "contentDescription"), "contentDescription", "testTag", "role"
    ),
    "iosMaestro": _MAESTRO,
    "iosAxe": Identity(("label", "value", "title"), "uniqueId", "uniqueId", "type"),
}


@dataclass(eq=False)
class ScreenNode:
    # The selector block that can match it, such as `web`.
    dialect: str
    # Under Trailblaze's names, which are the selector's without `Regex`.
    fields: dict[str, Json]
    bounds: Bounds | None = None
    children: list["ScreenNode"] = field(default_factory=list)

    @property
    def text(self) -> str | None:
        for name in IDENTITIES[self.dialect].texts:
            text: str | None = self.fields.get(name)
            if text is not None:
                return text
        return None

    def value_for(self, selector_field: str) -> Json:
        return values_for([self], selector_field)[0]

    def descendants(self) -> Iterator["ScreenNode"]:
        """In document order."""
        pending = self.children[::-1]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]

    def walk(self) -> list["ScreenNode"]:
        return [self, *self.descendants()]

    def index_paths(self) -> dict["ScreenNode", list[int]]:
        """The child positions that lead from here to each node."""
        paths: dict[ScreenNode, list[int]] = {self: []}
        for node in (self, *self.descendants()):
            paths |= {child: [*paths[node], index] for index, child in enumerate(node.children)}
        return paths


def values_for(nodes: list[ScreenNode], selector_field: str) -> list[Json]:
    if selector_field == "textRegex":
        return [node.text for node in nodes]
    name = selector_field.removesuffix("Regex")
    return [node.fields.get(name) for node in nodes]
