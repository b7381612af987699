"""What a browser and a phone have in common: waiting, matching and running a tool."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.executor.drivers.protocol import Arguments, CallContext, Sighting
from trailblaze_lsp.executor.outcome import FailedError, Success, UnsupportedError
from trailblaze_lsp.screen.matcher import find_matches
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.templates import with_app_id
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

T = TypeVar("T")


class Device(ABC):
    """A `Driver`'s shared half. A tool is a function of a device and its arguments."""

    # Of the call in progress, or of the last one.
    context: CallContext

    def __init__(self) -> None:
        self.waited = 0.0
        # Of the last capture.
        self.last_screen: Screen | None = None
        self._is_waiting = False

    def run(self, tool: str, arguments: Arguments, context: CallContext) -> Success:
        self.context = context
        given = {name: value for name, value in arguments.items() if value is not None}
        result = self._run(tool, _defaults(tool) | given)
        return Success(result) if isinstance(result, str) else result

    def find(self, selector: Json, context: CallContext) -> list[ScreenNode]:
        self.context = context
        return self.match(self.screen(), selector)

    def screen(self) -> ScreenNode:
        """A capture to give a verdict on."""
        try:
            return self.capture()
        except FailedError as problem:
            raise UnsupportedError(problem.message) from None

    def match(self, root: ScreenNode, selector: Json) -> list[ScreenNode]:
        self.note_capture()
        return find_matches(root, selector)

    def note_capture(self, missed: Json = None) -> None:
        if self.last_screen:
            self.context.note(Sighting(self.last_screen, missed))

    def for_target(self, selector: Json) -> Json:
        return with_app_id(selector, self._target_app_ids)

    def poll(self, probe: Callable[[], T], seconds: float, interval: float = 0.1) -> T:
        """Gives the first true answer, or the last. That one is asked for once time is up."""
        asked_at, answer = self.now(), probe()
        deadline = asked_at + seconds
        with self.waiting():
            while not answer and asked_at < deadline:
                self.pause(max(min(interval, deadline - self.now()), 0))
                asked_at, answer = self.now(), probe()
        return answer

    def now(self) -> float:
        return time.monotonic()

    def pause(self, seconds: float) -> None:
        time.sleep(seconds)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        started, was_waiting, self._is_waiting = time.monotonic(), self._is_waiting, True
        try:
            yield
        finally:
            self._is_waiting = was_waiting
            if not was_waiting:
                self.waited += time.monotonic() - started

    @abstractmethod
    def capture(self) -> ScreenNode: ...

    @abstractmethod
    def _run(self, tool: str, arguments: Arguments) -> Success | str: ...

    def _target_app_ids(self) -> tuple[str, ...]:
        return ()


def describe(selector: Json) -> str:
    return json.dumps(selector, ensure_ascii=False)


@cache
def _defaults(tool: str) -> Arguments:
    """Every parameter, with None for those that have no default."""
    properties = framework.tools()[tool].input.properties
    return {name: json.loads(field.default or "null") for name, field in properties.items()}
