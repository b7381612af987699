"""Tells set-up and waiting apart from the time that actions take."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from trailblaze_lsp.executor.messages import Timing

# The time, and the seconds of set-up and of waiting until then.
Reading = tuple[float, float, float]


class Clock:
    def __init__(self) -> None:
        self._setup = self._waited = 0.0
        self._device_waited: Callable[[], float] = float

    def follow(self, device_waited: Callable[[], float]) -> None:
        """Counts the waits of this device from now on, in place of the last one's."""
        self._waited += self._device_waited() - device_waited()
        self._device_waited = device_waited

    def read(self) -> Reading:
        return time.monotonic(), self._setup, self._waited + self._device_waited()

    def since(self, start: Reading) -> Timing:
        now = self.read()
        setup, wait = round((now[1] - start[1]) * 1000), round((now[2] - start[2]) * 1000)
        return Timing(setup, wait, max(round((now[0] - start[0]) * 1000) - setup - wait, 0))

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        started, before = time.monotonic(), self._setup
        try:
            yield
        finally:
            self._setup = before + time.monotonic() - started

    def add_wait(self, seconds: float) -> None:
        self._waited += seconds
