"""Trailblaze's waits around a web call, cut short only when nothing can happen in them.

Time saved still counts against the page's timers. One that Trailblaze's slower pace would have
outlasted, however many calls later, is waited for.
"""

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
_ROUNDING = 0.002
# A look at the page still holds this long afterwards.
_FRESH = 0.04
_DRAINED_TYPES = ("document", "stylesheet", "script", "xhr", "fetch")
_LOOK = """(question) => window[Symbol.for("trailblaze-lsp.look")]?.(question)
    ?? { owedMs: 0, busy: false, quietMs: 1e9 }"""


class Settler:
    def __init__(
        self,
        context: BrowserContext,
        current_page: Callable[[], Page],
        watchdog: Watchdog,
        waiting: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._page = current_page
        self._watchdog = watchdog
        self._waiting = waiting
        self._in_flight: set[Request] = set()
        self._made: list[Request] = []
        self._network_events = 0
        # What was left of the last window when we stopped waiting.
        self.left = 0.0
        # What was left as each action began, and when; the page has yet to be told.
        self._untold: list[tuple[float, float]] = []
        self._saved = 0.0
        self._looked_at = 0.0
        context.add_init_script(javascript(__file__, "page_watch.js"))
        context.on("request", self._started)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)

    def now(self) -> float:
        """The time by Trailblaze's slower clock."""
        return monotonic() + self._saved

    def before_call(self) -> None:
        """Waits for the page to go a while without a mutation. It cannot fail."""
        with self._waiting():
            with suppress(Error):
                self._page().wait_for_load_state("domcontentloaded", timeout=5000)
            cap, window = monotonic() + self.left + _QUIET_CAP, _QUIET
            while window > _ROUNDING:
                mutated = self.idle(window, disturbed=False)
                window = min(mutated + _QUIET, cap) - monotonic() - self.left

    def catch_up(self) -> bool:
        """After time has passed, waits for what Trailblaze would by now have seen happen.

        Says whether there may have been anything.
        """
        if monotonic() - self._looked_at < _FRESH:
            return False
        self.idle(0, disturbed=False)
        return bool(self._saved or self.left)

    @contextmanager
    def action(self, *, settles: bool = True) -> Iterator[None]:
        self.catch_up()
        self._made = []
        self._untold.append((self.left, monotonic()))
        self._saved, self.left = self._saved + self.left, 0.0
        try:
            yield
        finally:
            if settles:
                with suppress(Error), self._waiting():
                    self._after_action()

    def idle(self, seconds: float, disturbed: bool = True) -> float:
        """Stands for a sleep. Returns when the page was last mutated."""
        horizon, mutated = monotonic() + self.left + seconds, 0.0
        with self._waiting():
            while not self._page().is_closed():
                events, page = self._network_events, self._page()
                # A navigation ends the evaluation, and then the new document is asked.
                with suppress(Error), self._watchdog.limit(_STUCK):
                    states = self._look(page, horizon, disturbed)
                    mutated = monotonic() - states[0]["quietMs"] / 1000
                    owed = max(state["owedMs"] for state in states) / 1000
                    horizon, self._saved = horizon + owed, self._saved - owed
                    disturbed = events != self._network_events or page is not self._page()
                    if not (disturbed or self._in_flight or any(state["busy"] for state in states)):
                        break
                    disturbed |= bool(self._in_flight)
                    page.wait_for_timeout(4)
                if monotonic() >= horizon:
                    break
        self._looked_at = monotonic()
        self.left = max(horizon - self._looked_at, 0)
        return mutated

    def _after_action(self) -> None:
        self.idle(_AFTER_ACTION)
        if any(request.is_navigation_request() for request in self._made):
            self._page().wait_for_load_state("load", timeout=10_000)
        elif self._made:
            deadline = monotonic() + _DRAIN_CAP
            while monotonic() < deadline and any(
                request in self._in_flight and request.resource_type in _DRAINED_TYPES
                for request in self._made
            ):
                self._page().wait_for_timeout(10)
            self.idle(_AFTER_ACTION)

    def _look(self, page: Page, horizon: float, disturbed: bool) -> list[dict[str, float]]:
        """Each frame's state."""
        untold, self._untold = self._untold, []
        return [
            frame.evaluate(
                _LOOK,
                {
                    "windowMs": (horizon - monotonic()) * 1000,
                    "disturbed": disturbed,
                    "savings": [[saved * 1000, (monotonic() - at) * 1000] for saved, at in untold],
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
