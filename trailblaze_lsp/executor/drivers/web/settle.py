"""Trailblaze's waits around a web call, cut short only when nothing can happen in them.

Time saved still counts against the page's timers. One that Trailblaze's slower pace would have
outlasted, however many calls later, is waited for.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from playwright.sync_api import BrowserContext, Error, Page, Request

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.drivers.watchdog import Watchdog

_AFTER_ACTION = 0.5
_DRAIN_CAP = 5.0
_STUCK = 15.0
_QUIET = 0.3
_QUIET_CAP = 2.0
_DRAINED_TYPES = ("document", "stylesheet", "script", "xhr", "fetch")
_LOOK = """(question) => window[Symbol.for("trailblaze-lsp.look")]?.(question)
    ?? { owedMs: 0, busy: false, quietMs: 1e9 }"""


class Settler:
    def __init__(
        self, context: BrowserContext, current_page: Callable[[], Page], watchdog: Watchdog
    ) -> None:
        self._page = current_page
        self._watchdog = watchdog
        self._in_flight: set[Request] = set()
        self._made: list[Request] = []
        self._network_events = 0
        # When Trailblaze would have stopped waiting.
        self._clock = 0.0
        # How much waiting was saved before the last action, and when; the page has yet to be told.
        self._saved = 0.0, 0.0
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
        self._saved = max(self._clock - monotonic(), 0), monotonic()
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
            with suppress(Error), self._watchdog.limit(_STUCK):
                states = self._look(page, horizon, disturbed)
                mutated = monotonic() - states[0]["quietMs"] / 1000
                horizon += max(state["owedMs"] for state in states) / 1000
                disturbed = events != self._network_events or page is not self._page()
                if not (disturbed or self._in_flight or any(state["busy"] for state in states)):
                    break
                disturbed |= bool(self._in_flight)
                page.wait_for_timeout(4)
        return mutated

    def _look(self, page: Page, horizon: float, disturbed: bool) -> list[dict[str, float]]:
        """Each frame's state."""
        (saved, saved_at), self._saved = self._saved, (0.0, 0.0)
        return [
            frame.evaluate(
                _LOOK,
                {
                    "windowMs": (horizon - monotonic()) * 1000,
                    "disturbed": disturbed,
                    "savedMs": saved * 1000,
                    "savedAgoMs": (monotonic() - saved_at) * 1000,
                },
            )
            for frame in page.frames
            if frame.url or frame is page.main_frame
        ]

    def _started(self, request: Request) -> None:
        self._in_flight.add(request)
        self._made.append(request)
        self._network_events += 1

    def _ended(self, request: Request) -> None:
        self._in_flight.discard(request)
        self._network_events += 1
