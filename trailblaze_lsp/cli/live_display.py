"""On a terminal: finished calls in colour, above one line for the call that is running."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self, TextIO

from rich.console import Console, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from trailblaze_lsp.cli.run_display import Display
from trailblaze_lsp.executor.log_lines import printable
from trailblaze_lsp.executor.messages import CallReport, CallStarted, Event, Status

_STYLES = {Status.PASSED: "green", Status.FAILED: "red", Status.UNSUPPORTED: "yellow"}


class LiveDisplay(Display):
    """All text goes in as `Text`, so that none of it is read as markup."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._running: list[tuple[str, float]] = []
        self._spinner = Spinner("dots", style="cyan")
        self._console = Console(file=stream, highlight=False)
        self._live = Live(
            console=self._console,
            get_renderable=self._status,
            refresh_per_second=10,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def __enter__(self) -> Self:
        self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def show(self, event: Event) -> None:
        if isinstance(event, CallStarted):
            self._running = [*self._running[: event.depth], (event.tool, time.monotonic())]
        elif isinstance(event, CallReport):
            self._running = self._running[: event.depth]
        super().show(event)

    def write(self, line: str, status: Status | None = None) -> None:
        first, newline, rest = line.partition("\n")
        style = _STYLES.get(status, "") if status else "" if line.startswith(" ") else "bold"
        self._console.print(Text.assemble((first, style), newline, rest), soft_wrap=True)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._live.stop()
        yield
        self._live.start()

    def _status(self) -> RenderableType:
        running = self._running
        path = " ".join(printable(" > ".join(tool for tool, _ in running)).split())
        elapsed = f" {time.monotonic() - running[0][1]:.1f} s" if running else ""
        self._spinner.update(text=Text.assemble(path or "starting", (elapsed, "dim")))
        return self._spinner
