"""Notices changes on disk, whether or not an editor reports any."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from trailblaze_lsp.workspace.trees import scan

# What the watched folders do not cover, such as a new workspace, is found this often.
_POLL_SECONDS = 1
# The wait between two walks, as a multiple of what one takes, so that a huge root costs little.
_REST = 40

# The files under each root that was walked again; often none was.
Scans = dict[str, list[str]]


class Watcher:
    """Calls `on_change` from its own thread when something may have changed."""

    def __init__(self, on_change: Callable[[Scans], None]) -> None:
        self._on_change = on_change
        self._watched: tuple[set[str], set[str]] | None = None
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._next_walk = 0.0

    def watch(self, folders: set[str], roots: set[str]) -> None:
        """The system reports changes in `folders` at once. `roots` are walked for new files."""
        if (folders, roots) != self._watched:
            if self._watched and not roots <= self._watched[1]:
                self._next_walk = 0
            self._watched = folders, roots
            self._stop.set()
            self._stop = threading.Event()
            thread = threading.Thread(
                target=self._run, args=(folders, roots, self._stop), daemon=True
            )
            self._threads = [*(t for t in self._threads if t.is_alive()), thread]
            thread.start()

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            # It may be in the middle of a long walk.
            thread.join(_POLL_SECONDS)

    def _run(self, folders: set[str], roots: set[str], stop: threading.Event) -> None:
        # The first answers to the editor should not wait for this import.
        if stop.wait(0.1):
            return
        import watchfiles

        while not stop.is_set():
            self._report(roots)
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
                    self._report(roots)
            stop.wait(_POLL_SECONDS)

    def _report(self, roots: set[str]) -> None:
        started, cost = time.monotonic(), time.thread_time()
        scans = {root: scan(root) for root in roots} if started >= self._next_walk else {}
        if scans:
            self._next_walk = started + (time.thread_time() - cost) * _REST
        self._on_change(scans)
