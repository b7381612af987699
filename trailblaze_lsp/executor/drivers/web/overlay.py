"""Outlines elements in a headed browser, and lets the user pick one."""

from collections.abc import Iterator
from contextlib import suppress

from playwright.sync_api import Error, Locator

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.drivers.web.locators import locate
from trailblaze_lsp.executor.drivers.web.tab import LOOK_MS, Tab
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.messages import Outline, Pick, PickStep, Report, Status
from trailblaze_lsp.executor.sightings import without_secrets
from trailblaze_lsp.screen.aria import TEXT_ROLE
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.locating import CSS
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.suggestions import Picked, ref_for, selector_for
from trailblaze_lsp.screen.traits import is_control, label_of, takes_input
from trailblaze_lsp.screen.tree import Bounds, ScreenNode
from trailblaze_lsp.syntax.nodes import Json

_ENDED = Report(Status.CANCELLED, "Nothing was picked.")


class Overlay:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._is_drawn = False

    def outline(self, request: Outline) -> None:
        self._is_drawn = True
        with suppress(Error, TimeoutError):
            self._do("clear")
            if request.is_locator:
                if found := locate(self._tab, request.selector, request.ref):
                    self._do("outline", on=found)
            elif request.selector is not None and (screen := self._tab.look()):
                nodes = Finder(screen, Engine.QUERY).try_find(request.selector)
                boxes = (node.bounds.box for node in nodes if node.bounds)
                self._do("outlineBoxes", [",".join(map(str, box)) for box in boxes])

    def pick(self, request: Pick, masker: Masker) -> Report:
        """Passes with nothing picked while the user has yet to click."""
        with suppress(Error):
            if request.step is PickStep.START:
                self._is_drawn = True
                self._tab.page.bring_to_front()
                self._do("start")
            answer = request.step is not PickStep.STOP and self._do("poll")
            if answer is True:
                return Report(Status.PASSED)
            if answer and (screen := self._tab.look()):
                picked = self._describe(without_secrets(screen, masker), answer, request.is_locator)
                self.clear()
                return Report(Status.PASSED, picked=picked, live=screen)
        self.clear()
        return _ENDED

    def clear(self) -> None:
        """A run finds the page as the last one left it."""
        if self._is_drawn:
            self._is_drawn = False
            for page in self._tab.page.context.pages:
                with suppress(Error):
                    self._do("stop", on=page.locator(":root"))

    def _describe(self, screen: Screen, element: Json, is_locator: bool) -> Picked:
        finder = Finder(screen, Engine.LOCATOR if is_locator else Engine.QUERY)
        # Where the element stands, for one that has nothing else to go by.
        by_path = {"web": {"cssSelector": element["css"]}}
        by_path = by_path if is_locator and self._finds_picked(by_path) else {}
        for node in _nodes_like(finder, element):
            selector = selector_for(finder, node)
            if selector and (not is_locator or self._finds_picked(selector)):
                ref = ref_for(finder, node) if is_locator else None
                ref = ref or (CSS + element["css"] if by_path else None)
                return Picked(label_of(node), selector, ref, takes_input(node))
        return Picked("the element", by_path or None, CSS + element["css"] if by_path else None)

    def _finds_picked(self, selector: Json) -> bool:
        found = locate(self._tab, selector, None)
        return bool(found and self._do("isPicked", on=found))

    def _do(self, action: str, argument: Json = None, on: Locator | None = None) -> Json:
        target = on or self._tab.page.locator(":root")
        script = javascript(__file__, "overlay.js")
        return target.evaluate(script, [action, argument], timeout=LOOK_MS)


def _nodes_like(finder: Finder, element: Json) -> Iterator[ScreenNode]:
    """Controls first, since a wrapper may have the very same box."""
    bounds, text = Bounds.of_box(*element["box"]), " ".join(element["text"].split())
    boxed = [node for node in finder.nodes if bounds and node.bounds == bounds]
    runs = [node for node in finder.nodes if node.fields.get("ariaRole") == TEXT_ROLE]
    yield from sorted((n for n in boxed if n not in runs), key=lambda node: not is_control(node))
    yield from (node for node in runs if node.text == text)
