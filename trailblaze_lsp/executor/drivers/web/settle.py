"""The windows in which a page may settle, cut short only when nothing can happen in them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from time import monotonic

from playwright.sync_api import BrowserContext, Error, Page, Request

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.drivers.web.watchdog import Watchdog

_AFTER_ACTION = 0.5
_DRAIN_CAP = 5.0
_STUCK = 15.0
_QUIET = 0.3
_QUIET_CAP = 2.0
_DRAINED_TYPES = ("document", "stylesheet", "script", "xhr", "fetch")
_LOOK = """(question) => window[Symbol.for("trailblaze-lsp.look")]?.(question)
    ?? { leftMs: question.windowMs, busy: false }"""


class Settler:
    def __init__(
        self,
        context: BrowserContext,
        current_page: Callable[[], Page],
        watchdog: Watchdog,
        waiting: Callable[[], AbstractContextManager[None]],
        wants_full_waits: Callable[[], bool],
    ) -> None:
        self._page = current_page
        self._watchdog = watchdog
        self._waiting = waiting
        self._wants_full_waits = wants_full_waits
        self._in_flight: set[Request] = set()
        self._made: list[Request] = []
        self._network_events = 0
        context.add_init_script(javascript(__file__, "page_watch.js"))
        context.on("request", self._started)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)

    def await_quiet(self) -> None:
        """Waits until the last mutation is a while ago, as it mostly is already. It cannot fail."""
        with self._waiting():
            with suppress(Error):
                self._page().wait_for_load_state("domcontentloaded", timeout=5000)
            self.idle_until(monotonic() + _QUIET_CAP, quiet=_QUIET)

    @contextmanager
    def action(self, *, settles: bool = True) -> Iterator[None]:
        self._made = []
        try:
            yield
        finally:
            if settles:
                with suppress(Error), self._waiting():
                    self._after_action()

    def idle_until(self, end: float, quiet: float | None = None) -> None:
        """Stands for a sleep. With `quiet`, it ends too that long after the last mutation."""
        disturbed = quiet is None
        with self._waiting():
            while not self._page().is_closed() and monotonic() < end:
                events, page = self._network_events, self._page()
                # A navigation ends the evaluation, and then the new document is asked.
                with suppress(Error), self._watchdog.limit(_STUCK):
                    is_over, is_busy = self._look(page, end, quiet, disturbed)
                    disturbed = (
                        bool(self._in_flight)
                        or events != self._network_events
                        or page is not self._page()
                    )
                    if is_over or not (is_busy or disturbed or self._wants_full_waits()):
                        return
                    page.wait_for_timeout(4)

    def _after_action(self) -> None:
        end = monotonic() + _AFTER_ACTION
        self.idle_until(end)
        if any(request.is_navigation_request() for request in self._made):
            self._page().wait_for_load_state("load", timeout=10_000)
        elif self._made:
            while monotonic() < end + _DRAIN_CAP and any(
                request in self._in_flight and request.resource_type in _DRAINED_TYPES
                for request in self._made
            ):
                self._page().wait_for_timeout(10)
            # This window follows the whole of the first.
            self.idle_until(max(monotonic(), end) + _AFTER_ACTION)

    def _look(
        self, page: Page, end: float, quiet: float | None, disturbed: bool
    ) -> tuple[bool, bool]:
        """Whether the window is over, and whether any frame has work in what is left of it."""
        window_ms = (end - monotonic()) * 1000
        question = {
            "windowMs": window_ms,
            "quietMs": quiet and quiet * 1000,
            "disturbed": disturbed,
        }
        main = page.main_frame.evaluate(_LOOK, question)
        question |= {"windowMs": main["leftMs"], "quietMs": None}
        inner = (frame for frame in page.frames if frame.url and frame is not page.main_frame)
        states = [main, *(frame.evaluate(_LOOK, question) for frame in inner)]
        return main["leftMs"] <= 0, any(state["busy"] for state in states)

    def _started(self, request: Request) -> None:
        self._in_flight.add(request)
        self._made.append(request)
        self._network_events += 1

    def _ended(self, request: Request) -> None:
        self._in_flight.discard(request)
        self._network_events += 1
