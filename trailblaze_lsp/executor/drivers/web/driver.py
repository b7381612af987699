"""One session's page, and the `web_*` tools that act on it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import BrowserContext, Error, Page, expect

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.drivers.locators import BLANK_PAGE, describe, find_element, read_lines
from trailblaze_lsp.executor.drivers.protocol import VIEWPORT, Arguments, CallContext
from trailblaze_lsp.executor.drivers.settle import Settler
from trailblaze_lsp.executor.drivers.watchdog import Watchdog
from trailblaze_lsp.executor.outcome import FailedError, Success, UnsupportedError
from trailblaze_lsp.screen import aria
from trailblaze_lsp.screen.matcher import find_matches
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*://")
_ASSERTION_MS = 5000
# Longer than all of a call's own timeouts together.
_STUCK_SECONDS = 90
# Playwright's own explanation, from its call log. The other lines quote the page and the input.
_REASON = re.compile(r"element is (?:not \w+|outside of the viewport)|intercepts pointer events")


class WebDriver:
    instance_id = "playwright-native"
    app_id = None
    waited = 0.0

    def __init__(self, context: BrowserContext) -> None:
        self._context = context
        in_ci = "CI" in os.environ
        context.set_default_timeout(45_000 if in_ci else 30_000)
        context.set_default_navigation_timeout(60_000 if in_ci else 30_000)
        assert context.browser is not None
        self._watchdog = Watchdog(context.browser)
        self.settler = Settler(context, lambda: self._page, self._watchdog)
        self._first_page = context.new_page()
        self._crashed = False
        self._first_page.on("crash", self._note_crash)
        context.on("page", lambda popup: popup.on("crash", self._note_crash))

    @property
    def is_alive(self) -> bool:
        with suppress(Error):
            # Playwright learns that the browser is gone only while it is asked for something.
            self._page.wait_for_timeout(0)
            return not self._crashed
        return False

    @property
    def is_blank(self) -> bool:
        return self._page.url == BLANK_PAGE

    @property
    def _page(self) -> Page:
        """A popup is the current page until it closes."""
        return (self._context.pages or [self._first_page])[-1]

    @property
    def size(self) -> tuple[int, int]:
        size = self._page.viewport_size
        return (size["width"], size["height"]) if size else VIEWPORT

    def before_call(self) -> None:
        self.settler.before_call()

    def run(self, tool: str, arguments: Arguments, context: CallContext) -> Success:
        if tool == "web_navigate":
            return self.navigate(arguments, context.trail_folder)
        self._need_page(context)
        return self.act(tool, arguments)

    def find(self, selector: Json, context: CallContext) -> list[ScreenNode]:
        self._need_page(context)
        return find_matches(self.capture(), selector)

    def _need_page(self, context: CallContext) -> None:
        if context.midway and self.is_blank:
            raise UnsupportedError("the browser has no page open; run a step that navigates first")

    def screenshot(self) -> bytes | None:
        with suppress(Error):
            return self._page.screenshot(timeout=_ASSERTION_MS)
        return None

    def close(self) -> None:
        with suppress(Error):
            self._context.close()

    def capture(self) -> ScreenNode:
        with self._failing_as("cannot read the page"):
            elements = json.loads(self._page.evaluate(javascript(__file__, "dom_elements.js")))
            return aria.build_tree(read_lines(self._page), [aria.DomElement(*e) for e in elements])

    def navigate(self, arguments: dict[str, Json], trail_folder: str) -> Success:
        action, page = arguments.get("action", "GOTO"), self._page
        with self.settler.action(), self._failing_as("navigation failed"):
            if action == "GOTO":
                page.goto(_resolve_url(arguments["url"], trail_folder))
            elif (page.go_back() if action == "BACK" else page.go_forward()) is None:
                raise FailedError(f"there is no page to go {action.lower()} to from {page.url}")
            return Success(f"Navigated to {page.url}")

    def act(self, tool: str, arguments: dict[str, Json]) -> Success:
        """Runs a tool that has an element."""
        where = arguments.get("nodeSelector"), arguments.get("ref")
        target = describe(*where)
        with self.settler.action(), self._failing_as(f"{tool} failed on {target}"):
            element = find_element(self._page, *where)
            if tool == "web_click":
                element.click()
                return Success(f"Clicked {target}")
            if tool == "web_type":
                enter = (
                    element.fill
                    if arguments.get("clearFirst", True)
                    else element.press_sequentially
                )
                enter(arguments["text"])
                return Success(f"Typed into {target}")
            try:
                expect(element).to_be_visible(timeout=_ASSERTION_MS)
            except AssertionError:
                raise FailedError(f"{target} is on the page but not visible") from None
            return Success(f"{target} is visible")

    @contextmanager
    def _failing_as(self, what: str) -> Iterator[None]:
        """A dead browser says nothing about the app, so it must not read as a failure."""
        try:
            with self._watchdog.limit(_STUCK_SECONDS):
                yield
        except (Error, FailedError) as problem:
            if not self.is_alive:
                raise UnsupportedError(
                    "the browser closed, crashed or froze; the next run starts a new one"
                ) from None
            if isinstance(problem, FailedError):
                raise
            said = re.sub(r"^\w+\.\w+: ", "", problem.message.partition("\n")[0])
            reasons = _REASON.findall(problem.message)[-1:]
            reasons = [f"another element {r}" if r.startswith("intercepts") else r for r in reasons]
            raise FailedError(" ".join([f"{what}: {said}", *(f"({r})" for r in reasons)])) from None

    def _note_crash(self, _page: Page) -> None:
        self._crashed = True


def _resolve_url(url: str, trail_folder: str) -> str:
    """With no scheme it is a file: beside the trail, else under the working directory."""
    if not url.strip():
        raise FailedError("`url` is blank")
    if _SCHEME.match(url):
        return url
    for path in (os.path.join(trail_folder, url.lstrip("/")), url):
        if os.path.exists(path):
            return Path(os.path.abspath(path)).as_uri()
    raise FailedError(
        f"`{url}` has no scheme such as https://, so it names a file, "
        "and there is none beside the trail or in the working directory"
    )
