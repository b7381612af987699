"""Shows a run as it goes, in plain lines unless the output is a terminal."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TextIO

from trailblaze_lsp.executor.log_lines import log_line
from trailblaze_lsp.executor.messages import CallReport, Event, Status


class Display:
    def __init__(self, stream: TextIO | None) -> None:
        """With no stream it shows nothing."""
        self._stream = stream

    def show(self, event: Event) -> None:
        if line := log_line(event):
            call = event if isinstance(event, CallReport) else None
            self.write(line, call.status if call and not call.is_condition else None)

    def write(self, line: str, status: Status | None = None) -> None:
        if self._stream:
            print(line, file=self._stream, flush=True)

    def paused(self) -> AbstractContextManager[None]:
        """For writing past it, or asking a question."""
        return nullcontext()


@contextmanager
def display_for(stream: TextIO, is_wanted: bool) -> Iterator[Display]:
    if not is_wanted or not stream.isatty():
        yield Display(stream if is_wanted else None)
        return
    from trailblaze_lsp.cli.live_display import LiveDisplay

    with LiveDisplay(stream) as live:
        yield live
