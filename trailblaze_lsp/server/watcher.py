"""Notices changes on disk, whether or not the editor reports any."""

import threading
from collections.abc import Callable
from contextlib import suppress

# What the watched folders do not cover, such as a new workspace, is found this often.
_POLL_SECONDS = 1


class Watcher:
    """Calls `on_change` from its own thread when something may have changed."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._folders: set[str] | None = None
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def watch(self, folders: set[str]) -> None:
        if folders != self._folders:
            self._folders = folders
            self._stop.set()
            self._stop = threading.Event()
            thread = threading.Thread(target=self._run, args=(folders, self._stop), daemon=True)
            self._threads = [*(t for t in self._threads if t.is_alive()), thread]
            thread.start()

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _run(self, folders: set[str], stop: threading.Event) -> None:
        # The first answers to the editor should not wait for this import.
        if stop.wait(0.1):
            return
        import watchfiles

        while not stop.is_set():
            self._on_change()
            # A folder can vanish, and the system can run out of watches. Polling covers both.
            with suppress(OSError, RuntimeError):
                for _ in watchfiles.watch(
                    *folders,
                    watch_filter=None,
                    step=10,
                    debounce=200,
                    stop_event=stop,
                    rust_timeout=_POLL_SECONDS * 1000,
                    yield_on_timeout=True,
                ):
                    self._on_change()
            stop.wait(_POLL_SECONDS)
