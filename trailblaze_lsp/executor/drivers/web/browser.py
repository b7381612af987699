"""Finds and starts Chromium."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Error, sync_playwright

from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.executor.runners.janitor import watch_folder

BROWSER_VARIABLE = "TRAILBLAZE_LSP_BROWSER"

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
)
_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY")
# As Trailblaze launches it.
_FLAGS = ("--disable-web-security", "--disable-popup-blocking", "--disable-smooth-scrolling")


class Chromium:
    """One browser process, which outlives sessions and is started again if it dies."""

    def __init__(self, scratch: str) -> None:
        # A browser that is ended abruptly leaves its temporary files.
        watch_folder(scratch)
        os.mkdir(scratch, 0o700)
        self._environment: dict[str, Any] = os.environ | {"TMPDIR": scratch}
        self._playwright = sync_playwright().start()
        self._browser: Browser | None = None
        self._headed = False

    def new_context(self, headed: bool, width: int, height: int) -> BrowserContext:
        if self._browser is None or not self._browser.is_connected() or headed != self._headed:
            self._quit()
            self._browser, self._headed = self._launch(headed), headed
        return self._browser.new_context(viewport={"width": width, "height": height})

    def close(self) -> None:
        self._quit()
        self._playwright.stop()

    def _quit(self) -> None:
        if self._browser:
            with suppress(Error):
                self._browser.close()

    def _launch(self, headed: bool) -> Browser:
        if headed and sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
            raise UnsupportedError("there is no display to show a browser on; run it headless")
        failure = None
        for candidate in self._candidates():
            try:
                return self._playwright.chromium.launch(
                    headless=not headed, args=_FLAGS, env=self._environment, **candidate
                )
            except Error as problem:
                if "executable_path" in candidate:
                    reason = problem.message.partition("\n")[0]
                    failure = failure or f"{candidate['executable_path']} did not start: {reason}"
        raise UnsupportedError(
            failure
            or "no browser was found; install Chrome, Chromium or Edge, "
            f"or run `{sys.executable} -m playwright install chromium`"
        )

    def _candidates(self) -> Iterator[dict[str, Any]]:
        if chosen := os.environ.get(BROWSER_VARIABLE):
            yield {"executable_path": shutil.which(chosen) or chosen}
            return
        for path in (self._playwright.chromium.executable_path, *map(shutil.which, _PROGRAMS)):
            if path and os.path.exists(path):
                yield {"executable_path": path}
        # Playwright knows where these install themselves on macOS and Windows.
        yield from ({"channel": channel} for channel in ("chrome", "msedge"))
