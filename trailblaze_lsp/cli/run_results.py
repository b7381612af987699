"""A run's events sorted into its steps, and the JSON of both."""

from dataclasses import dataclass, field
from typing import NamedTuple

from trailblaze_lsp.executor.messages import (
    CallReport,
    Event,
    Logged,
    Miss,
    Report,
    Status,
    StepReport,
    StepStarted,
    TeardownStarted,
    Timing,
)
from trailblaze_lsp.syntax.nodes import Json

_WORST_FIRST = (Status.FAILED, Status.UNSUPPORTED, Status.CANCELLED, Status.PASSED, Status.SKIPPED)


@dataclass
class StepResult:
    start: StepStarted
    status: Status
    timing: Timing = field(default_factory=Timing)
    events: list[Event] = field(default_factory=list)


class Parts(NamedTuple):
    steps: list[StepResult]
    # What happened outside any step, but for the teardown.
    others: list[Event]
    teardown: list[Event]


class TrailResult(NamedTuple):
    path: str
    report: Report
    events: list[Event]

    def parts(self) -> Parts:
        parts = Parts([], [], [])
        current = parts.others
        for event in self.events:
            if isinstance(event, StepStarted):
                # A step that never ends, as when its worker is killed, has the run's status.
                parts.steps.append(StepResult(event, self.report.status))
                current = parts.steps[-1].events
            elif isinstance(event, StepReport):
                parts.steps[-1].status, parts.steps[-1].timing = event.status, event.timing
                current = parts.others
            elif isinstance(event, TeardownStarted):
                current = parts.teardown
            else:
                current.append(event)
        return parts


def trails_json(results: list[TrailResult]) -> Json:
    worst = min((result.report.status for result in results), key=_WORST_FIRST.index)
    return {"status": worst, "trails": [_trail_json(result) for result in results]}


def report_json(report: Report) -> dict[str, Json]:
    return {
        "status": report.status,
        "device": report.device,
        "message": report.message,
        "screenshot": report.screenshot,
    } | report.timing.as_json()


def events_json(events: list[Event]) -> dict[str, Json]:
    calls = [
        {"tool": e.tool, "status": e.status, "message": e.message, "depth": e.depth}
        | e.timing.as_json()
        | (_miss_json(e.miss) if e.miss else {})
        for e in events
        if isinstance(e, CallReport)
    ]
    return {"calls": calls, "log": [event.text for event in events if isinstance(event, Logged)]}


def _miss_json(miss: Miss) -> dict[str, Json]:
    suggestions = [{"element": label, "value": target} for label, target in miss.repairs]
    return {"suggestions": suggestions, "staleSelector": miss.is_saved}


def _trail_json(result: TrailResult) -> Json:
    report, parts = result.report, result.parts()
    line, column = report.position or (None, None)
    steps = [
        {"step": step.start.number, "title": step.start.title, "status": step.status}
        | step.timing.as_json()
        | events_json(step.events)
        for step in parts.steps
    ]
    return {
        "path": result.path,
        **report_json(report),
        "step": report.step,
        "line": line,
        "column": column,
        "steps": steps,
        **events_json(parts.others),
        "teardown": events_json(parts.teardown),
    }
