"""Trailblaze's waits around a web call, cut short only when nothing can happen in them.

The windows keep their true end times even when cut short. So a timer due in the wait before the
next call is waited for, although the wait after this one ended early.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from playwright.sync_api import BrowserContext, Error, Page, Request

from trailblaze_lsp.executor.assets import javascript

_AFTER_ACTION = 0.5
_DRAIN_CAP = 5.0
_QUIET = 0.3
_QUIET_CAP = 2.0
_DRAINED_TYPES = ("document", "stylesheet", "script", "xhr", "fetch")
_IDLE = "wait => window[Symbol.for('trailblaze-lsp.idle')]?.(wait) ?? 1e9"


class Settler:
    def __init__(self, context: BrowserContext, current_page: Callable[[], Page]) -> None:
        self._page = current_page
        self._in_flight: set[Request] = set()
        self._made: list[Request] = []
        self._network_events = 0
        # When Trailblaze would have stopped waiting.
        self._clock = 0.0
        context.add_init_script(javascript(__file__, "page_watch.js"))
        context.on("request", self._started)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)

    def before_call(self) -> None:
        """Waits for the page to go a while without a mutation. It cannot fail."""
        with suppress(Error):
            self._page().wait_for_load_state("domcontentloaded", timeout=5000)
        start = max(monotonic(), self._clock)
        quiet_at = start + _QUIET
        while quiet_at > self._clock:
            self._clock = quiet_at
            quiet_at = min(self._idle_until(quiet_at, disturbed=False) + _QUIET, start + _QUIET_CAP)

    @contextmanager
    def action(self) -> Iterator[None]:
        self._made = []
        try:
            yield
        finally:
            with suppress(Error):
                self._after_action()

    def _after_action(self) -> None:
        self._clock = monotonic() + _AFTER_ACTION
        self._idle_until(self._clock)
        if any(request.is_navigation_request() for request in self._made):
            self._page().wait_for_load_state("load", timeout=10_000)
        elif self._made:
            deadline = monotonic() + _DRAIN_CAP
            while monotonic() < deadline and any(
                request in self._in_flight and request.resource_type in _DRAINED_TYPES
                for request in self._made
            ):
                self._page().wait_for_timeout(10)
            self._clock = max(monotonic(), self._clock) + _AFTER_ACTION
            self._idle_until(self._clock)

    def _idle_until(self, horizon: float, disturbed: bool = True) -> float:
        """Returns when the page was last mutated."""
        mutated = 0.0
        while monotonic() < horizon and not self._page().is_closed():
            events, page = self._network_events, self._page()
            # A navigation ends the evaluation, and then the new document is asked.
            with suppress(Error):
                for frame in (frame for frame in page.frames if frame.url):
                    age = frame.evaluate(_IDLE, [(horizon - monotonic()) * 1000, disturbed])
                    mutated = monotonic() - age / 1000 if frame is page.main_frame else mutated
                if not self._in_flight and events == self._network_events and page is self._page():
                    break
                page.wait_for_timeout(5)
            disturbed = True
        return mutated

    def _started(self, request: Request) -> None:
        self._in_flight.add(request)
        self._made.append(request)
        self._network_events += 1

    def _ended(self, request: Request) -> None:
        self._in_flight.discard(request)
        self._network_events += 1
