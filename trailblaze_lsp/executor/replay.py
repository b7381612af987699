"""Replays some or all of a trail's steps, or one of its calls."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import takewhile

from trailblaze_lsp.executor import plan
from trailblaze_lsp.executor.device import Device
from trailblaze_lsp.executor.dispatcher import Dispatcher
from trailblaze_lsp.executor.handover import Handover
from trailblaze_lsp.executor.history import TRAIL, TRAILHEAD
from trailblaze_lsp.executor.left_out import LeftOut
from trailblaze_lsp.executor.load_tokens import fill_load_tokens
from trailblaze_lsp.executor.messages import Report, Status, StepReport, StepStarted, TrailRequest
from trailblaze_lsp.executor.outcome import (
    FailedError,
    MisuseError,
    RunError,
    UnsupportedError,
    report_of,
)
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.runners.protocol import Stop
from trailblaze_lsp.executor.scope import scope_of
from trailblaze_lsp.executor.sensitive import hide_recorded
from trailblaze_lsp.executor.session import Session
from trailblaze_lsp.executor.sessions import Sessions
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.trail import PlacedStep, read_trail
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.project import Project


class Replay:
    def __init__(self, request: TrailRequest, project: Project, reporter: Reporter) -> None:
        try:
            self._text = project.files.read(request.path)
        except UnreadableError as problem:
            raise FailedError(str(problem)) from None
        self._request = request
        self._project = project
        self._reporter = reporter
        self._loaded = fill_load_tokens(self._text, request.cwd, reporter.masker)
        self._trail = read_trail(self._loaded.text, tokens=False)
        self._device: Device | None = None
        # Where the run is.
        self._step: PlacedStep | None = None
        self._call: Call | None = None

    def run(self, sessions: Sessions, stop: Stop) -> Report:
        try:
            return self._run(sessions, stop)
        except RunError as problem:
            return self.report(problem)

    def report(self, problem: RunError) -> Report:
        """Places the problem at the step that the run has reached."""
        report = replace(report_of(problem), device=self._device and self._device.classifier)
        if self._step:
            own = problem.span or (self._call.key.span if self._call else self._step.step.heading)
            report = replace(report, step=self._step.number, span=self._in_file(self._step, own))
        elif problem.span:
            report = replace(report, span=self._loaded.in_file(problem.span))
        if report.span is None:
            return report
        line, column = LineIndex(self._text).position(report.span.start)
        return replace(report, position=(line + 1, column + 1))

    def _run(self, sessions: Sessions, stop: Stop) -> Report:
        trail, request = self._trail, self._request
        plan.check_config(trail)
        snapshot = self._project.snapshot(self._project.locate(request.path).workspace)
        catalog = snapshot.target(trail.config.get("target")).catalog
        chosen = plan.select_steps(trail, request)
        for placed in chosen:
            if refusal := plan.load_error(placed.step, catalog):
                self._step = placed
                raise FailedError(refusal.message, refusal.span)
        device = self._device = plan.choose_device(trail, chosen, request.device)
        if request.is_whole and (reason := plan.skip_reason(trail, device)):
            return Report(Status.SKIPPED, reason, device.classifier)
        earlier = trail.steps[: trail.steps.index(chosen[0])]
        only = self._only_call(chosen[0], device)
        calls = list(walk([only])) if only else plan.recorded_calls(chosen, device)
        midway = bool(earlier or only)
        scope = scope_of(request, snapshot, catalog, device, os.path.dirname(request.path), midway)
        session = sessions.open(
            request.path,
            scope,
            stop,
            # A trailhead starts over, so the last one is torn down first.
            fresh=not request.first,
            seed=trail.config.get("memory") or {},
        )
        session.memory.bind_args(trail.config.get("args") or {}, request.args)
        hide_recorded(
            plan.recorded_calls(trail.steps, device), catalog, session.memory, self._reporter.masker
        )
        handover = Handover(session)
        is_handed_over = handover.is_due(calls)
        if is_handed_over and device.platform == "web":
            if only:
                raise UnsupportedError("the Trailblaze CLI has its own browser; run the whole step")
            # The CLI starts from the top in its own browser, which leaves our page behind.
            session.close_driver()
            earlier, chosen = [], earlier + chosen
        left_out = LeftOut(session, earlier + chosen if only else earlier)
        session.memory.advice_for = left_out.advice_for
        for advice in left_out.foresee(calls):
            if is_handed_over:
                raise UnsupportedError(advice)
            self._reporter.log(advice)
        if is_handed_over:
            self._hand_over(session, handover, chosen, only)
        else:
            dispatcher = Dispatcher(session)
            for placed in chosen:
                with self._running(session, placed):
                    for call in [only] if only else self._calls_of(placed, device):
                        self._call = call
                        dispatcher.recorded(call, partial(self._in_file, placed))
                session.passed_steps |= set() if only else {placed.number}
        return Report(Status.PASSED, device=device.classifier)

    @contextmanager
    def _running(self, session: Session, placed: PlacedStep) -> Iterator[None]:
        self._step, self._call = placed, None
        session.history.section = TRAIL if placed.number else TRAILHEAD
        span, started = self._in_file(placed, placed.step.span), session.clock.read()
        self._reporter.emit(StepStarted(placed.number, placed.step.title, span))
        status = Status.UNSUPPORTED
        try:
            yield
            status = Status.PASSED
        except RunError as problem:
            status = problem.status
            raise
        finally:
            self._reporter.emit(
                StepReport(placed.number, status, session.clock.since(started), span)
            )

    def _calls_of(self, placed: PlacedStep, device: Device) -> list[Call]:
        calls = plan.slot_calls(placed.step, device)
        if calls is None:
            self._step = placed
            raise UnsupportedError(
                f"this step has no recording for `{device.classifier}`, "
                "so it needs Trailblaze's agent"
            )
        return calls

    def _only_call(self, placed: PlacedStep, device: Device) -> Call | None:
        if self._request.call is None:
            return None
        for call in plan.recorded_calls([placed], device):
            if self._in_file(placed, call.key.span).start == self._request.call:
                return call
        raise MisuseError(f"that call is not in the recording for `{device.classifier}`")

    def _hand_over(
        self, session: Session, handover: Handover, chosen: list[PlacedStep], only: Call | None
    ) -> None:
        """Steps go in one run of the CLI, since the memory that they write does not come back."""
        if only:
            with self._running(session, chosen[0]):
                self._call = only
                handover.run_call(only)
            return
        device = session.scope.device
        recorded = list(takewhile(lambda p: plan.slot_calls(p.step, device) is not None, chosen))
        busy = [placed for placed in recorded if plan.slot_calls(placed.step, device)]
        run = partial(handover.run_steps, self._request.path, self._text, chosen[0].number)
        if len(busy) > 1:
            # The CLI does not say which of several steps failed.
            run(busy[-1].number)
        for placed in chosen:
            with self._running(session, placed):
                if self._calls_of(placed, device) and len(busy) == 1:
                    run(placed.number)

    def _in_file(self, placed: PlacedStep, span: Span) -> Span:
        return self._loaded.in_file(span.shifted(placed.base))
