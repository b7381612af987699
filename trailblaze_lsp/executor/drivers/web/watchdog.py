"""Bounds the Playwright calls that have no timeout, which a stuck page never answers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from playwright.sync_api import Browser

from trailblaze_lsp.executor.runners.process_tree import end_tree


class Watchdog:
    def __init__(self, browser: Browser) -> None:
        session = browser.new_browser_cdp_session()
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        session.detach()
        pid = next(entry["id"] for entry in processes if entry["type"] == "browser")
        # A sandboxed browser numbers its processes itself, so only a descendant's id is believed.
        descendants = psutil.Process().children(recursive=True)
        self._process = next((process for process in descendants if process.pid == pid), None)

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """Past the limit the browser is ended, and so the waiting call raises."""
        timer = threading.Timer(seconds, self._end_browser)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _end_browser(self) -> None:
        if self._process and self._process.is_running():
            end_tree(self._process.pid)
