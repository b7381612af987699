"""Which drivers run here, and the one way to open them."""

import importlib.util
import sys
from functools import cache
from typing import TYPE_CHECKING

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.executor.drivers.android import driver as android
from trailblaze_lsp.executor.drivers.android.phone import DIALECTS
from trailblaze_lsp.executor.drivers.protocol import VIEWPORT, DeviceRequest, Driver
from trailblaze_lsp.executor.drivers.screen_tools import SCREEN_TOOLS
from trailblaze_lsp.executor.outcome import UnsupportedError

if TYPE_CHECKING:
    from trailblaze_lsp.executor.drivers.web.browser import Chromium

_WEB = DEFAULT_DRIVERS["web"]


@cache
def tool_names(driver: str | None) -> frozenset[str]:
    """The framework tools that `Driver.run` takes; none for a driver that cannot be opened."""
    if driver == _WEB:
        return frozenset((*SCREEN_TOOLS, *(n for n in framework.tools() if n.startswith("web_"))))
    return frozenset(android.TOOLS if driver in DIALECTS else ())


class Drivers:
    """One for each worker. It keeps the browser's process from one session to the next."""

    def __init__(self, scratch: str) -> None:
        """`scratch` is a folder to create when it is needed, which the caller removes."""
        self._scratch = scratch
        self._chromium: Chromium | None = None

    def open(self, request: DeviceRequest) -> Driver:
        """Raises `UnsupportedError` if there is no such device to be had."""
        if request.driver == _WEB:
            return self._open_web(request)
        if request.driver in DIALECTS:
            return android.AndroidDriver(request)
        raise UnsupportedError(
            f"this needs the screen of {request.driver}, "
            "and only a browser or an Android device can be driven from here"
        )

    def close(self) -> None:
        if self._chromium:
            self._chromium.close()

    def _open_web(self, request: DeviceRequest) -> Driver:
        if importlib.util.find_spec("playwright") is None:
            raise UnsupportedError(
                f"web tools need the `web` extra; run `{sys.executable} -m pip install playwright`"
            )
        from trailblaze_lsp.executor.drivers.web.browser import Chromium
        from trailblaze_lsp.executor.drivers.web.driver import WebDriver

        self._chromium = self._chromium or Chromium(self._scratch)
        context = self._chromium.new_context(request.headed, *VIEWPORT)
        return WebDriver(context, request.wants_full_waits)
