"""Tells the editor how a run goes, and puts a run's questions to it."""

from lsprotocol import types
from lsprotocol.types import MessageType
from pygls.exceptions import JsonRpcException

from trailblaze_lsp.executor.log_lines import log_line, printable
from trailblaze_lsp.executor.messages import (
    CallReport,
    CallStarted,
    Event,
    Logged,
    Question,
    Report,
    Status,
    StepReport,
    StepStarted,
    Timing,
)
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.progress import Progress
from trailblaze_lsp.server.run_jobs import Job
from trailblaze_lsp.server.screen_store import PlacedMiss, Record, ScreenStore
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Code, Finding, Severity, Span

RUN_NOTIFICATION = "trailblaze/run"

_MARKS = {
    Status.FAILED: (Code.RUN_FAILED, Severity.ERROR),
    Status.UNSUPPORTED: (Code.RUN_UNSUPPORTED, Severity.WARNING),
}
_MESSAGE_TYPES = {Status.FAILED: MessageType.Error, Status.UNSUPPORTED: MessageType.Warning}


class RunEvents:
    """Ranges are in the text that was run."""

    def __init__(self, server: Server, job: Job, screens: ScreenStore) -> None:
        self.progress = Progress(server, job.token)
        self._server = server
        self._job = job
        self._step: int | None = None
        # The step and the calls that have started and not ended, outermost first.
        self._open: list[StepStarted | CallStarted] = []
        self._has_ended = False
        self._screens = screens
        self._seen = Record(job.file.lines.text)
        # The last miss of a call that a script made, and that call's message.
        self._in_script: tuple[PlacedMiss, str] | None = None

    def start(self, device: str | None) -> None:
        self._notify({"kind": "runStarted", "title": self._job.name, "device": device})
        self._mark(None)

    def show(self, event: Event) -> None:
        log_event(self._server, event)
        if not self._has_ended:
            self._tell(event)

    def end(self, report: Report) -> Json:
        """Gives the command's result. What a lost worker left running ends as the run does."""
        for started in self._open[::-1]:
            status, span = report.status, started.span
            self._tell(
                StepReport(started.number, status, Timing(), started.span)
                if isinstance(started, StepStarted)
                else CallReport(
                    started.tool, status, report.message, Timing(), started.depth, span=span
                )
            )
        result = {
            "id": self._job.id,
            "status": report.status,
            "message": printable(report.message),
            "device": report.device,
            "step": report.step,
            "range": self._range(report.span),
            "screenshot": report.screenshot,
            "result": report.result,
        } | report.timing.as_json()
        self._has_ended = True
        self.progress.end(report.status)
        self._announce(report)
        self._keep(report)
        if report.span and report.status in _MARKS:
            self._mark(Finding(report.span, *_MARKS[report.status], printable(report.message)))
        self._notify({"kind": "runEnded"} | result)
        return result

    def _tell(self, event: Event) -> None:
        if isinstance(event, StepStarted | CallStarted):
            self._open.append(event)
        elif isinstance(event, StepReport | CallReport):
            self._open.pop()
        if isinstance(event, CallReport):
            self._note_miss(event)
        if isinstance(event, CallStarted):
            self.progress.report(event.tool)
        if isinstance(event, StepStarted):
            self._step = event.number
        self._notify({"step": self._step} | self._describe(event))
        if isinstance(event, StepReport):
            self._step = None

    def _note_miss(self, call: CallReport) -> None:
        if call.span:
            placed, message = self._in_script or (None, "")
            # The script may have caught that failure, and failed for another reason.
            placed = placed if call.status is Status.FAILED and message in call.message else None
            self._seen.misses[call.span.start] = PlacedMiss(call.miss) if call.miss else placed
            self._in_script = None
        elif call.miss and call.depth and isinstance(caller := self._open[-1], CallStarted):
            self._in_script = PlacedMiss(call.miss, caller.tool), call.message

    def _keep(self, report: Report) -> None:
        file = self._job.file
        document = file.document and self._server.documents.get(file.document.uri)
        if document and file.trail and (report.captures or self._seen.misses):
            before = self._screens.of(file.path, document.text).misses
            self._seen.captures = report.captures
            self._screens.add(file.path, document.text, self._seen)
            if before or any(self._seen.misses.values()):
                self._server.publish(document)

    def _describe(self, event: Event) -> dict[str, Json]:
        if isinstance(event, Logged):
            return {"kind": "log", "text": printable(event.text)}
        if isinstance(event, StepStarted):
            return {"kind": "stepStarted", "title": event.title, "range": self._range(event.span)}
        if isinstance(event, StepReport):
            return {"kind": "stepEnded", **self._outcome(event)}
        if not isinstance(event, CallStarted | CallReport):
            return {"kind": "teardownStarted"}
        call = {"tool": event.tool, "depth": event.depth}
        if isinstance(event, CallStarted):
            return {"kind": "callStarted", **call, "range": self._range(event.span)}
        return {
            "kind": "callEnded",
            **call,
            **self._outcome(event),
            "message": printable(event.message),
            "isCondition": event.is_condition,
            "screenshot": event.screenshot,
        }

    def _outcome(self, event: StepReport | CallReport) -> dict[str, Json]:
        return {"status": event.status, "range": self._range(event.span)} | event.timing.as_json()

    def _range(self, span: Span | None) -> Json:
        return span and to_lsp.range_of(span, self._job.file.lines)

    def _notify(self, params: dict[str, Json]) -> None:
        job = self._job
        self._server.protocol.send_plain(
            RUN_NOTIFICATION, {"id": job.id, "uri": job.file.uri} | params
        )

    def _mark(self, finding: Finding | None) -> None:
        file = self._job.file
        document = file.document and self._server.documents.get(file.document.uri)
        if document and finding != document.run_finding:
            is_unchanged = document.text == file.lines.text
            document.run_finding = finding if is_unchanged else None
            self._server.publish(document)

    def _announce(self, report: Report) -> None:
        verbs = {Status.UNSUPPORTED: "could not run here", Status.SKIPPED: "was skipped"}
        outcome = printable(f"{self._job.name} {verbs.get(report.status, report.status)}")
        is_told = report.status is not Status.CANCELLED
        reason = printable(report.message).partition("\n")[0] if is_told else ""
        kind = _MESSAGE_TYPES.get(report.status, MessageType.Info)
        message = f"{outcome}: {reason[:300]}" if reason else f"{outcome}."
        self._server.window_log_message(types.LogMessageParams(type=kind, message=message))
        if not self._job.is_quiet:
            self._server.window_show_message(
                types.ShowMessageParams(type=kind, message=without_links(message))
            )


def log_event(server: Server, event: Event) -> None:
    if line := log_line(event):
        server.window_log_message(types.LogMessageParams(type=MessageType.Info, message=line))


async def ask(server: Server, question: Question) -> str | None:
    params = types.ShowMessageRequestParams(
        type=types.MessageType.Info,
        message=without_links(question.text),
        actions=[types.MessageActionItem(title=option) for option in question.options],
    )
    try:
        answer = await server.window_show_message_request_async(params)
    except JsonRpcException:
        return None
    return answer.title if answer and answer.title in question.options else None


def without_links(text: str) -> str:
    """VS Code turns Markdown links in a notification into buttons, and this text is the page's."""
    return text.replace("](", "] (")
