"""The session's way to a browser, until it opens one through `registry`."""

from trailblaze_lsp.executor.drivers.web.browser import Chromium

__all__ = ["Chromium"]
