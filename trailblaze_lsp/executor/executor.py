"""Answers a worker's requests, one at a time."""

import os
from collections.abc import Callable
from dataclasses import replace

from trailblaze_lsp.executor.clock import Clock
from trailblaze_lsp.executor.drivers.registry import Drivers
from trailblaze_lsp.executor.inspection import inspect, screens_after_run
from trailblaze_lsp.executor.messages import (
    EndSession,
    Inspection,
    Report,
    Request,
    Status,
    ToolRequest,
    TrailRequest,
)
from trailblaze_lsp.executor.outcome import UnsupportedError, as_run_error, report_of
from trailblaze_lsp.executor.replay import Replay
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.runners.protocol import Stop
from trailblaze_lsp.executor.scripting.engine import Alarm
from trailblaze_lsp.executor.session import Workbench
from trailblaze_lsp.executor.sessions import Sessions
from trailblaze_lsp.executor.tool_run import run_tool
from trailblaze_lsp.workspace.project import Project


class Executor:
    """Only `run` and `close` must be called on one thread."""

    def __init__(self, reporter: Reporter, scratch: str) -> None:
        """`scratch` names a folder for temporary files, which the caller removes."""
        self.alarm = Alarm()
        self._project = Project()
        self._reporter = reporter
        self._bench = Workbench(
            self._project.sources, reporter, Drivers(scratch), Clock(), self.alarm
        )
        self._sessions = Sessions(self._bench)
        self._stop, self._is_stopped = Stop(), False
        self._replay: Replay | None = None
        # The run's verdict, while its cleanups run.
        self._verdict: Report | None = None

    @property
    def has_cleanups(self) -> bool:
        session = self._sessions.current
        return bool(session and session.cleanups) or self.is_cleaning_up

    @property
    def is_cleaning_up(self) -> bool:
        return self._sessions.is_winding_down

    def run(self, request: Request | EndSession | Inspection) -> Report:
        if isinstance(request, Inspection):
            self._verdict = None
            return self._reporter.conclude(
                self._guarded(lambda: inspect(request, self._sessions.current))
            )
        self._stop, self._replay, self._verdict = Stop(), None, None
        if self._is_stopped:
            self._stop.set()
        started = self._bench.clock.read()
        report = self._verdict = self._guarded(lambda: self._run(request))
        if isinstance(request, Request):
            self._guarded(lambda: self._after(request, report))
        session = self._sessions.current
        timing = self._bench.clock.since(started)
        if session and session.scope.request is request and request.keeps_screens:
            seen = self._guarded(lambda: screens_after_run(session))
            report = replace(report, captures=seen.captures, live=seen.live)
        return self._reporter.conclude(
            replace(report, timing=timing, session=session.state if session else None)
        )

    def stop(self) -> None:
        """Ends the run at its next call, and every later run."""
        self._is_stopped = True
        self._stop.set()

    def abandon(self, reason: str) -> Report:
        """The last report of a run whose thread will not return."""
        problem = UnsupportedError(reason)
        if self.has_cleanups:
            self._reporter.log(f"the cleanups were not all run: {reason}")
        report = self._verdict or (self._replay.report if self._replay else report_of)(problem)
        return self._reporter.conclude(replace(report, is_final=True))

    def close(self) -> None:
        self.run(EndSession())
        self._bench.drivers.close()

    def _run(self, request: Request | EndSession) -> Report:
        if isinstance(request, EndSession):
            self._sessions.end()
            return Report(Status.PASSED)
        assert isinstance(request, TrailRequest | ToolRequest)
        name = request.path if isinstance(request, TrailRequest) else request.session
        masker, current = self._reporter.masker, self._sessions.current
        if name is None or current is None or name != current.name:
            self._sessions.end()
            # One trail's short values would garble the logs of the next.
            masker.clear()
        for key, value in request.secrets.items():
            masker.add_named(key, value)
        with self._bench.clock.setting_up():
            os.chdir(request.cwd)
            self._project.refresh()
            for path in self._project.files.unsaved.keys() | request.unsaved.keys():
                self._project.set_unsaved(path, request.unsaved.get(path))
        if request.host:
            self._reporter.log("`ctx.host` is simulated; commands still run on this machine")
        if isinstance(request, ToolRequest):
            return run_tool(request, self._project, self._sessions, self._stop)
        self._replay = Replay(request, self._project, self._reporter)
        return self._replay.run(self._sessions, self._stop)

    def _after(self, request: Request, report: Report) -> Report:
        session = self._sessions.current
        if session and session.scope.request is request:
            session.cleanups.outcome = _outcome(report)
            if isinstance(request, TrailRequest) and request.is_whole:
                self._sessions.wind_down()
        if request.is_last or self._is_stopped:
            self._sessions.end()
        return report

    def _guarded(self, action: Callable[[], Report]) -> Report:
        try:
            return action()
        except Exception as problem:
            report = report_of(as_run_error(problem))
            if self._verdict:
                self._reporter.log(report.message)
            return report


def _outcome(report: Report) -> str:
    if report.status is Status.FAILED:
        return "setup-failed" if report.step == 0 else "failed"
    return "passed" if report.status is Status.PASSED else "cancelled"
