"""Answers requests: replays a trail's steps, or runs one tool."""

import os
from collections.abc import Callable
from dataclasses import replace

from trailblaze_lsp.catalog import devices, drivers
from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor import plan
from trailblaze_lsp.executor.dispatcher import Dispatcher, status_of
from trailblaze_lsp.executor.load_tokens import fill_load_tokens
from trailblaze_lsp.executor.messages import (
    Event,
    Report,
    Request,
    Status,
    StepStarted,
    ToolRequest,
    TrailRequest,
)
from trailblaze_lsp.executor.outcome import FailedError, MisuseError, RunError, UnsupportedError
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.session import Browsers, Device, Session, device_for
from trailblaze_lsp.model.trail import PlacedStep, Trail, read_trail
from trailblaze_lsp.text.findings import first_error
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.files import UnreadableError, normalise
from trailblaze_lsp.workspace.project import Project


class Executor:
    def __init__(self, send: Callable[[Event], None], scratch: str) -> None:
        """`scratch` names a folder for temporary files, which the caller removes."""
        self._project = Project()
        self._reporter = Reporter(send)
        self._browsers = Browsers(scratch)
        self._session: Session | None = None
        self._session_device: Device | None = None
        self._last_trail: str | None = None

    def run(self, request: Request) -> Report:
        trail = request.path if isinstance(request, TrailRequest) else None
        if trail is None or trail != self._last_trail:
            # One trail's short values would garble the logs of the next.
            self._reporter.masker.clear()
            self._session_device, self._last_trail = None, trail
        for key, value in request.secrets.items():
            self._reporter.masker.add_named(key, value)
        try:
            os.chdir(request.cwd)
            self._project.refresh()
            for path in self._project.files.unsaved.keys() | request.unsaved.keys():
                self._project.set_unsaved(path, request.unsaved.get(path))
            if isinstance(request, TrailRequest):
                report = self._trail(request)
            else:
                assert isinstance(request, ToolRequest)
                report = self._tool(request)
        except RunError as problem:
            report = _report(problem)
        except Exception as problem:
            # Our own fault says nothing about the trail, and its text may hold a secret too.
            report = Report(
                Status.UNSUPPORTED, f"the executor failed: {type(problem).__name__}: {problem}"
            )
        return self._reporter.conclude(report)

    def close(self) -> None:
        self._browsers.close()

    def _trail(self, request: TrailRequest) -> Report:
        try:
            text = self._project.files.read(request.path)
        except UnreadableError as problem:
            raise FailedError(str(problem)) from None
        loaded = fill_load_tokens(text, request.cwd, self._reporter.masker)
        trail = read_trail(loaded.text, tokens=False)
        if refusal := first_error(trail.findings):
            report = Report(Status.FAILED, refusal.message, span=refusal.span)
        else:
            report = self._replay(trail, request)
        if report.span is None:
            return report
        span = loaded.in_file(report.span)
        line, column = LineIndex(text).position(span.start)
        return replace(report, span=span, position=(line + 1, column + 1))

    def _replay(self, trail: Trail, request: TrailRequest) -> Report:
        workspace = self._project.locate(request.path).workspace
        catalog = self._project.snapshot(workspace).target(trail.config.get("target")).catalog
        chosen = plan.select_steps(trail, request)
        for placed in chosen:
            if refusal := plan.load_error(placed.step, catalog):
                return _report(FailedError(refusal.message, refusal.span), placed)
        device = plan.choose_device(trail, chosen, request.device)
        is_whole = request.first is None and request.last is None
        if is_whole and (reason := _skip_reason(trail, device)):
            return Report(Status.SKIPPED, reason, device.classifier)
        session = self._open_session(request, catalog, None if is_whole else device, trail)
        dispatcher = Dispatcher(
            session,
            catalog,
            device,
            os.path.dirname(request.path),
            midway=chosen[0] is not trail.steps[0],
        )
        for placed in chosen:
            self._reporter.emit(StepStarted(placed.number, placed.step.title))
            try:
                slot = devices.closest_key(device.classifier, placed.step.slots)
                if slot is None:
                    raise UnsupportedError(
                        f"this step has no recording for `{device.classifier}`, "
                        "so it needs Trailblaze's agent"
                    )
                for call in placed.step.slots[slot]:
                    dispatcher.recorded(call)
            except RunError as problem:
                return replace(_report(problem, placed), device=device.classifier)
        return Report(Status.PASSED, device=device.classifier)

    def _tool(self, request: ToolRequest) -> Report:
        snapshot = self._project.snapshot(self._project.workspace_of(normalise(request.cwd)))
        catalog = snapshot.target(None).catalog
        if request.target:
            named = snapshot.named_target(request.target) or snapshot.catalog(request.target)
            if named is None:
                raise MisuseError(snapshot.explain_target(request.target))
            catalog = named
        tool = catalog.resolve(request.name)
        if tool is None:
            owners = [
                i for i, t in snapshot.library.trailmaps.items() if request.name in t.contents.tools
            ]
            elsewhere = (
                owners
                and f"`{request.name}` is a tool of `{owners[0]}`; pass `--target {owners[0]}`"
            )
            raise MisuseError(elsewhere or catalog.explain_missing(request.name))
        possible = catalog.drivers_for([tool])
        fitting = [p for p, driver in drivers.DEFAULT_DRIVERS.items() if driver in possible]
        fallback = "web" if "web" in fitting or not fitting else fitting[0]
        device = device_for(
            plan.classifier_of(request.device or fallback, set()), DeclaredDevices()
        )
        dispatcher = Dispatcher(
            self._open_session(request, catalog, None, Trail()), catalog, device, request.cwd
        )
        try:
            message, structured = dispatcher.by_name(request.name, request.arguments)
        except RunError as problem:
            return replace(_report(problem), device=device.classifier)
        return Report(Status.PASSED, message or "", device.classifier, result=structured)

    def _open_session(
        self, request: Request, catalog: Catalog, device: Device | None, trail: Trail
    ) -> Session:
        """Runs of one trail on one device share a session; None always gets a fresh one."""
        if catalog.fault:
            raise UnsupportedError(f"Trailblaze would not load `{catalog.id}`: {catalog.fault}")
        if self._session is None or device is None or device != self._session_device:
            if self._session:
                self._session.close()
            self._session = Session(
                self._project.sources, self._reporter, self._browsers, request.headed
            )
        session, self._session_device = self._session, device
        session.drop_dead_browser()
        session.seed_memory(trail.config.get("memory") or {})
        for name, value in (request.memory | request.secrets).items():
            session.memory.set(name, value, secret=name in request.secrets)
        session.memory.bind_args(trail.config.get("args") or {}, request.args)
        return session


def _skip_reason(trail: Trail, device: Device) -> str | None:
    reasons = {
        key: reason for key, reason in (trail.config.get("skip") or {}).items() if reason.strip()
    }
    return reasons.get(devices.closest_key(device.classifier, reasons) or "")


def _report(problem: RunError, placed: PlacedStep | None = None) -> Report:
    report = Report(status_of(problem), problem.message, misuse=isinstance(problem, MisuseError))
    if placed is None:
        return report
    span = problem.span or placed.step.heading
    return replace(report, step=placed.number, span=span.shifted(placed.base))
