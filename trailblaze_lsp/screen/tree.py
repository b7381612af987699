"""A captured screen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


class Bounds(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@dataclass(eq=False)
class ScreenNode:
    # The selector block that can match it, such as `web`.
    dialect: str
    # Its values, under the names of the selector fields that test them.
    fields: dict[str, str | int | bool | None]
    bounds: Bounds | None = None
    children: list["ScreenNode"] = field(default_factory=list)

    def descendants(self) -> Iterator["ScreenNode"]:
        """In document order."""
        pending = self.children[::-1]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]
