"""The only way out of a run for any text: masked first, and only then shortened."""

from collections.abc import Callable
from dataclasses import replace

from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.messages import CallReport, Event, Logged, Report, StepStarted

MAX_SHOWN = 30_000


class Reporter:
    def __init__(self, send: Callable[[Event], None]) -> None:
        self.masker = Masker()
        self._send = send

    def emit(self, event: Event) -> None:
        if isinstance(event, CallReport):
            event = replace(event, message=self._show(event.message))
        elif isinstance(event, StepStarted):
            event = replace(event, title=self._show(event.title))
        elif isinstance(event, Logged):
            event = Logged(self._show(event.text))
        else:
            event = replace(event, tool=self._show(event.tool))
        self._send(event)

    def log(self, text: str) -> None:
        self.emit(Logged(text))

    def conclude(self, report: Report) -> Report:
        return replace(
            report, message=self._show(report.message), result=self.masker.mask_json(report.result)
        )

    def _show(self, text: str) -> str:
        text = self.masker.mask(text)
        if len(text) <= MAX_SHOWN:
            return text
        head, tail = MAX_SHOWN // 5, MAX_SHOWN * 4 // 5
        return f"{text[:head]}\n… {len(text) - MAX_SHOWN} characters left out …\n{text[-tail:]}"
