"""The only way out of a run for any text: masked first, and only then shortened."""

from collections.abc import Callable
from dataclasses import replace

from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.messages import YES, Event, Logged, Question, Report
from trailblaze_lsp.executor.runners.view import View


class Reporter:
    def __init__(
        self, send: Callable[[Event], None], ask: Callable[[Question], str | None]
    ) -> None:
        self.masker = Masker()
        self.view = View()
        self._send = send
        self._ask = ask

    def emit(self, event: Event) -> None:
        changed = {
            name: shown
            for name in ("tool", "title", "message", "text")
            if (text := getattr(event, name, "")) and (shown := self.show(text)) != text
        }
        self._send(replace(event, **changed) if changed else event)  # type: ignore[arg-type]

    def log(self, text: str) -> None:
        self.emit(Logged(text))

    def choose(self, question: str, options: list[str]) -> str | None:
        """None if the user picks nothing, or cannot be asked."""
        return self._ask(Question(self.show(question), tuple(options)))

    def confirm(self, question: str) -> bool:
        return self._ask(Question(self.show(question))) == YES

    def conclude(self, report: Report) -> Report:
        return replace(
            report, message=self.show(report.message), result=self.masker.mask_json(report.result)
        )

    def show(self, text: str) -> str:
        return self.view.show(self.masker.mask(text))
