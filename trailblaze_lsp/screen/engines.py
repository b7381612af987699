"""The ways in which a call finds its element, each applied to a kept screen."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.screen import page, uiautomator
from trailblaze_lsp.screen.locating import web_block
from trailblaze_lsp.screen.matcher import dialect_of, find_matches, parts_of
from trailblaze_lsp.screen.screens import Screen, UnanswerableError
from trailblaze_lsp.screen.templates import APP_ID_TOKEN, with_app_id
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

# These see only the nodes that matter to accessibility.
_QUERIES = (
    "runIf",
    "findMatches",
    "findSelectorMatches",
    "assertMatchCount",
    "rememberTextBySelector",
    "rememberNumberBySelector",
)


class Engine(Enum):
    # Playwright's locators, for `web_*` tools.
    LOCATOR = auto()
    # The matcher, on one tree.
    QUERY = auto()
    # The matcher, which on Android goes on to the whole tree.
    ACTION = auto()


def engine_of(tool: str) -> Engine:
    if tool.startswith("web_"):
        return Engine.LOCATOR
    return Engine.QUERY if tool in _QUERIES else Engine.ACTION


def is_selector(shape: Shape) -> bool:
    return any(variant.name == "NodeSelector" for variant in shape.variants())


def selector_arguments(tool: Tool) -> list[str]:
    """Those that take a selector, or a list of them."""
    shapes = tool.input.properties.items()
    return [name for name, known in shapes if is_selector(known.shape.items or known.shape)]


@dataclass(frozen=True)
class Finder:
    screen: Screen
    engine: Engine

    @property
    def is_locator(self) -> bool:
        return self.engine is Engine.LOCATOR

    @cached_property
    def nodes(self) -> list[ScreenNode]:
        """Each element once."""
        if self.is_locator:
            return self.screen.page.children if self.screen.page else []
        first, *others = (tree.walk() for tree in self._trees)
        seen = set(map(_fingerprint, first)) if others else set()
        return first + [n for nodes in others for n in nodes if _fingerprint(n) not in seen]

    @cached_property
    def parents(self) -> dict[ScreenNode, ScreenNode]:
        nodes = (node for tree in self._trees for node in tree.walk())
        return {child: node for node in nodes for child in node.children}

    def find(self, target: Json) -> list[ScreenNode]:
        """Takes a selector, or a web tool's `ref`. Raises `UnanswerableError`."""
        try:
            if isinstance(target, str):
                return page.find_by_ref(self.screen, target)
            if self.is_locator:
                return page.find_by_block(self.screen, web_block(target))
            return self._match(self.filled(target))
        except TimeoutError:
            raise UnanswerableError("a pattern takes too long to match") from None

    def try_find(self, target: Json) -> list[ScreenNode]:
        """Empty too where the capture cannot tell."""
        try:
            return self.find(target)
        except UnanswerableError:
            return []

    def filled(self, selector: Json) -> Json:
        return with_app_id(selector, lambda: self.screen.app_ids)

    @property
    def _trees(self) -> list[ScreenNode]:
        whole = self.screen.whole if self.engine is Engine.ACTION else None
        return [self.screen.root, whole] if whole else [self.screen.root]

    def _match(self, selector: Json) -> list[ScreenNode]:
        root = self.screen.root
        if self.screen.is_dump and (name := uiautomator.unanswerable(root, selector)):
            raise UnanswerableError(f"a screen dump cannot answer `{name}`")
        if APP_ID_TOKEN in str(selector):
            raise UnanswerableError(f"no app id is known for `{APP_ID_TOKEN}`")
        if root.dialect == "iosAxe" and "iosMaestro" in map(dialect_of, parts_of(selector)):
            raise UnanswerableError("only Trailblaze maps `iosMaestro` onto an `iosAxe` screen")
        return next(filter(None, (find_matches(tree, selector) for tree in self._trees)), [])


def _fingerprint(node: ScreenNode) -> object:
    return node.bounds, str(node.fields)
