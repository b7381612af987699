"""A tool, wherever it comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from trailblaze_lsp.model.shape import OPEN_OBJECT, Shape
from trailblaze_lsp.text.findings import Place


@dataclass(frozen=True, eq=False)
class Implementation:
    """Where a workspace's scripted tool is written."""

    path: str
    export: str
    # Why Trailblaze would refuse its declaration.
    fault: str | None = None
    subprocess: bool = False


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    description: str
    # The id of the trailmap that defines it.
    owner: str
    # The input shape and the result shape, which is None for text. Most tools are never asked.
    read_shapes: Callable[[], tuple[Shape, Shape | None]]
    # Written in TypeScript or JavaScript, not Kotlin; some framework tools are too.
    scripted: bool = False
    # Part of Trailblaze as released, and not replaced by the workspace.
    bundled: bool = False
    implementation: Implementation | None = None
    # The workspace's YAML file that names it, and the Kotlin source of its class.
    declared_in: str | None = None
    class_name: str | None = None
    class_place: Place | None = None
    # Known only from the typings that Trailblaze generated, which may be stale.
    from_typings: bool = False
    # Where it can run; empty means everywhere.
    platforms: frozenset[str] = frozenset()
    drivers: frozenset[str] = frozenset()
    # The drivers that a framework tool is known to run on. Good for warnings only.
    usual_drivers: frozenset[str] = frozenset()
    classifiers: frozenset[str] = frozenset()
    surfaced: bool = True
    recordable: bool = True
    sensitive: frozenset[str] = frozenset()
    deprecated: bool = False
    removed: bool = False
    replacement: str | None = None

    @property
    def input(self) -> Shape:
        return self._shapes[0]

    @property
    def result(self) -> Shape | None:
        return self._shapes[1]

    @cached_property
    def _shapes(self) -> tuple[Shape, Shape | None]:
        return self.read_shapes()


def open_tool(name: str, description: str, owner: str = "") -> Tool:
    """A Kotlin tool whose parameters we cannot see."""
    return Tool(name, description, owner, lambda: (OPEN_OBJECT, None))
