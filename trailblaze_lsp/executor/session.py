"""What lasts from one run of a trail's steps to the next: memory, script state and the page."""

import importlib.util
import sys
import uuid
from typing import TYPE_CHECKING, NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.catalog.framework import PLATFORM_OF_DRIVER
from trailblaze_lsp.executor.memory import Memory
from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.scripting.scripts import Scripts
from trailblaze_lsp.workspace.sources import Sources

if TYPE_CHECKING:
    from trailblaze_lsp.executor.drivers.browser import Chromium
    from trailblaze_lsp.executor.drivers.web import WebDriver

VIEWPORT = (1280, 800)


class Device(NamedTuple):
    classifier: str
    # None for a classifier of the project's own that pins no driver.
    driver: str | None

    @property
    def platform(self) -> str | None:
        return PLATFORM_OF_DRIVER.get(self.driver or "")

    @property
    def segments(self) -> list[str]:
        return devices.lineage(self.classifier)[0].split("-")


def device_for(classifier: str, declared: DeclaredDevices) -> Device:
    possible = devices.drivers_of(classifier, declared)
    only = min(possible) if len(possible) == 1 else None
    return Device(classifier, only or DEFAULT_DRIVERS.get(devices.platform_of(classifier) or ""))


class Browsers:
    """Starts Playwright on first use."""

    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._chromium: Chromium | None = None

    def open(self, headed: bool) -> "WebDriver":
        if importlib.util.find_spec("playwright") is None:
            raise UnsupportedError(
                f"web tools need the `web` extra; run `{sys.executable} -m pip install playwright`"
            )
        from trailblaze_lsp.executor.drivers.browser import Chromium
        from trailblaze_lsp.executor.drivers.web import WebDriver

        self._chromium = self._chromium or Chromium(self._scratch)
        return WebDriver(self._chromium.new_context(headed, *VIEWPORT))

    def close(self) -> None:
        if self._chromium:
            self._chromium.close()


class Session:
    def __init__(
        self, sources: Sources, reporter: Reporter, browsers: Browsers, headed: bool
    ) -> None:
        self.id = uuid.uuid4().hex
        self.reporter = reporter
        self.memory = Memory(reporter.masker, reporter.log)
        self.scripts = Scripts(sources)
        # None until a call needs it.
        self.web: WebDriver | None = None
        self._browsers = browsers
        self._headed = headed
        self._seeded: dict[str, str] = {}

    def seed_memory(self, initial: dict[str, str]) -> None:
        """Applies a trail's `config.memory`, without undoing what earlier steps have stored."""
        for key in self._seeded.keys() - initial.keys():
            self.memory.delete(key)
        for key, value in initial.items():
            if self._seeded.get(key) != value:
                self.memory.set(key, value)
        self._seeded = initial

    def open_web(self) -> "WebDriver":
        self.web = self.web or self._browsers.open(self._headed)
        return self.web

    def drop_dead_browser(self) -> None:
        if self.web and not self.web.is_alive:
            self.reporter.log("the browser has closed, so the next web call starts on a blank page")
            self.close()

    def close(self) -> None:
        if self.web:
            self.web.close()
            self.web = None
