"""One session's page: its life, its waits and what it shows."""

import json
import os
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import BrowserContext, Error, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.drivers.device import Device
from trailblaze_lsp.executor.drivers.protocol import VIEWPORT
from trailblaze_lsp.executor.drivers.web.settle import Settler
from trailblaze_lsp.executor.drivers.web.traffic import Traffic
from trailblaze_lsp.executor.drivers.web.watchdog import Watchdog
from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError
from trailblaze_lsp.screen import aria
from trailblaze_lsp.screen.page import MarkedElement, build_page
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.tree import ScreenNode

ASSERTION_SECONDS = 5.0
# For what only an editor needs, and no verdict rests on.
LOOK_MS = 2000
NO_PAGE = "the browser has no page open; run a step that navigates first"

_BLANK_PAGE = "about:blank"
_SCREENSHOT_SECONDS = 5
_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# Longer than all of a call's own timeouts together.
_STUCK_SECONDS = 120
# Playwright's own explanation, from its call log. The other lines quote the page and the input.
_REASON = re.compile(
    r"element is (?:not \w+|outside of the viewport)|intercepts pointer events"
    r"|did not find some options"
)


class Tab(Device):
    def __init__(self, context: BrowserContext, wants_full_waits: Callable[[], bool]) -> None:
        super().__init__()
        self._browser_context = context
        in_ci = "CI" in os.environ
        context.set_default_timeout(45_000 if in_ci else 30_000)
        context.set_default_navigation_timeout(60_000 if in_ci else 30_000)
        assert context.browser is not None
        self._watchdog = Watchdog(context.browser)
        self.settler = Settler(
            context, lambda: self.page, self._watchdog, self.waiting, wants_full_waits
        )
        self.traffic = Traffic(context)
        self._first_page = context.new_page()
        self._crashed = False
        self._first_page.on("crash", self._note_crash)
        context.on("page", lambda popup: popup.on("crash", self._note_crash))

    @property
    def page(self) -> Page:
        """A popup is the current page until it closes."""
        return (self._browser_context.pages or [self._first_page])[-1]

    @property
    def size(self) -> tuple[int, int]:
        size = self.page.viewport_size
        return (size["width"], size["height"]) if size else VIEWPORT

    @property
    def is_alive(self) -> bool:
        with suppress(Error):
            # Playwright learns that the browser is gone only while it is asked for something.
            self.page.wait_for_timeout(0)
            return not self._crashed
        return False

    @property
    def is_blank(self) -> bool:
        return self.page.url == _BLANK_PAGE and len(self._browser_context.pages) == 1

    def before_call(self) -> None:
        self.settler.await_quiet()

    def close(self) -> None:
        with suppress(Error):
            self._browser_context.close()

    def capture(self) -> ScreenNode:
        with self.failing_as("cannot read the page"):
            try:
                return self._read_tree()
            except Error:
                # A navigation ended the reading.
                self.page.wait_for_load_state("domcontentloaded")
                return self._read_tree()

    def screen(self) -> ScreenNode:
        self.need_page()
        self.settler.await_quiet()
        return super().screen()

    def screenshot(self) -> bytes | None:
        with suppress(Error):
            return self.page.screenshot(timeout=_SCREENSHOT_SECONDS * 1000)
        return None

    def need_page(self) -> None:
        """On a page that earlier steps never opened, a condition would be false and pass."""
        if self.context.midway and self.is_blank:
            raise UnsupportedError(NO_PAGE)

    def read_lines(self, timeout_ms: float | None = None) -> list[aria.AriaLine]:
        root = self.page.locator(":root")
        return aria.read_snapshot(root.aria_snapshot(boxes=True, timeout=timeout_ms))

    def look(self, refs: Iterable[str] = ()) -> Screen | None:
        with suppress(Error):
            if self.is_blank:
                return None
            screen = self._read_screen(LOOK_MS)
            for ref in refs:
                with suppress(Error):
                    screen.counts[ref] = self.count(ref)
            return screen
        return None

    def left_screen(self) -> Screen | None:
        return self.look()

    @abstractmethod
    def count(self, ref: str) -> int: ...

    def pause(self, seconds: float) -> None:
        with self.waiting(), self.failing_as("cannot wait", seconds):
            self.page.wait_for_timeout(seconds * 1000)

    def await_paint(self) -> None:
        """A scroll or a resize reaches the page's own handlers only with the next frame."""
        with suppress(Error):
            self.page.evaluate(_TWO_FRAMES)

    def holds(self, expect: Callable[[float], object], seconds: float | None = None) -> bool:
        """Whether one of Playwright's own waits, given its timeout in milliseconds, ends well."""
        with self.waiting(), suppress(AssertionError, PlaywrightTimeoutError):
            expect(1000 * (ASSERTION_SECONDS if seconds is None else seconds))
            return True
        return False

    @contextmanager
    def failing_as(self, what: str, extra_seconds: float = 0) -> Iterator[None]:
        """A dead browser says nothing about the app, so it must not read as a failure."""
        try:
            with self._watchdog.limit(_STUCK_SECONDS + extra_seconds):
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

    def _read_tree(self) -> ScreenNode:
        self.last_screen = self._read_screen()
        return self.last_screen.root

    def _read_screen(self, timeout_ms: float | None = None) -> Screen:
        scripts = (javascript(__file__, name) for name in ("dom_elements.js", "marked_elements.js"))
        both = "(top) => [({})(), ({})(top)]".format(*scripts)
        read = self.page.locator(":root").evaluate(both, timeout=timeout_ms)
        elements, (marked, passwords) = map(json.loads, read)
        lines = self.read_lines(timeout_ms)
        return Screen(
            aria.build_tree(lines, [aria.DomElement(*each) for each in elements]),
            build_page(lines, [MarkedElement(*each) for each in marked]),
            passwords=tuple(passwords),
        )

    def _note_crash(self, _page: Page) -> None:
        self._crashed = True
