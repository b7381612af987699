"""Runs one call, whoever makes it: a recording, `runIf`, a script or the `tool` command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.executor import routing
from trailblaze_lsp.executor.cleanups import REGISTER_CLEANUP, Pending
from trailblaze_lsp.executor.drivers.protocol import CallContext, Sighting
from trailblaze_lsp.executor.exec_tool import COMMAND_TOOLS, run_exec
from trailblaze_lsp.executor.history import TRAILHEAD, Entry
from trailblaze_lsp.executor.memory_tools import MEMORY_TOOLS
from trailblaze_lsp.executor.messages import CallReport, CallStarted, Status
from trailblaze_lsp.executor.outcome import (
    DispatchError,
    FailedError,
    RunError,
    Success,
    UnsupportedError,
    as_run_error,
)
from trailblaze_lsp.executor.run_if import run_if
from trailblaze_lsp.executor.screenshots import save_screenshot
from trailblaze_lsp.executor.script_host import ScriptHost
from trailblaze_lsp.executor.sensitive import hide_arguments
from trailblaze_lsp.executor.session import Session
from trailblaze_lsp.executor.sightings import miss_of
from trailblaze_lsp.model.arguments import read_arguments
from trailblaze_lsp.model.calls import RUN_IF, Call, named_call
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import NOWHERE, Json, Kind, Scalar, from_json
from trailblaze_lsp.text.findings import Span, first_error

_MAX_SUBPROCESS_DEPTH = 16
_DEFAULT_SLEEP_MS = 5000
_CHECKS = ("assert", "web_assert", "web_verify", "findMatches", "findSelectorMatches", "waitUntil")


class Dispatcher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._scope = scope = session.scope
        self._script_host = ScriptHost(session, self.by_name)
        self._call_context = CallContext(
            scope.folder,
            session.memory,
            session.reporter.masker,
            lambda: scope.catalog.library.waypoints,
            scope.device.classifier,
            session.reporter.log,
            scope.midway,
            self._note,
            scope.request.keeps_screens,
        )
        # What the running calls last looked at, by depth.
        self._sightings: dict[int, Sighting] = {}
        self._in_file: Callable[[Span], Span] = lambda span: span
        self._running: list[Entry] = []
        self._call_path: list[str] = []

    def recorded(self, call: Call, in_file: Callable[[Span], Span]) -> Success:
        """`in_file` turns the spans of the call's step into those of its file."""
        self._in_file = in_file
        if call.depth:
            # It stands inside a `runIf`, and is run without it.
            return self._call(named_call(call.key, call.arguments, []))
        return self._call(call, dispatched=False)

    def by_name(self, name: str, arguments: Json) -> Success:
        return self._call(call_of(name, arguments))

    def teardown(self, trailhead: Pending, outcome: str) -> Success:
        def run(_entry: Entry) -> Success:
            tool = routing.resolve(trailhead.tool, self._scope.catalog, self._scope.device)
            return self._script_host.run(tool, trailhead.arguments, teardown=outcome)

        return self._reported(call_of(f"{trailhead.tool}.teardown", {}), run)

    def _call(self, call: Call, *, dispatched: bool = True, is_condition: bool = False) -> Success:
        def run(entry: Entry) -> Success:
            try:
                success = self._run(call, entry, dispatched)
            except FailedError:
                # A `catch` or a condition could absorb it.
                if dispatched:
                    self._require_filled(entry)
                raise
            if is_condition or call.name.startswith(_CHECKS):
                self._require_filled(entry)
            return success

        return self._reported(call, run, is_condition)

    def _require_filled(self, entry: Entry) -> None:
        # Those of a `runIf` stay nodes, and its calls are judged one by one.
        if self._scope.midway and isinstance(entry.arguments, dict):
            self._session.memory.require_filled(from_json(entry.arguments))

    def _reported(
        self, call: Call, run: Callable[[Entry], Success], is_condition: bool = False
    ) -> Success:
        session, running = self._session, self._running
        session.check_stop()
        span = None if call.key.span == NOWHERE else self._in_file(call.key.span)
        started, depth = session.clock.read(), len(running)
        session.reporter.emit(CallStarted(call.name, depth, span))
        entry = session.history.start(call.name, call.arguments, running[-1] if running else None)
        running.append(entry)
        problem: RunError | None = None
        try:
            success = run(entry)
            status, message = Status.PASSED, success.message or ""
        except Exception as caught:
            problem = as_run_error(caught)
            status, message = problem.status, problem.message
        finally:
            running.pop()
        timing = session.clock.since(started)
        entry.end(problem is None, session.reporter.masker.mask(message))
        screenshot = miss = None
        if sighting := self._sightings.pop(depth, None):
            if span and self._call_context.keeps_screens:
                session.captures.keep(span.start, sighting.screen)
            # A condition that finds nothing has only picked a branch.
            if sighting.is_saved or (sighting.is_miss and not is_condition):
                tool = framework.tools()[call.name]
                miss = miss_of(sighting, tool, entry.arguments, session.reporter.masker)
        if problem:
            problem.span = call.key.span if problem.span in (None, NOWHERE) else problem.span
            is_condition &= not isinstance(problem, DispatchError)
            if status is Status.FAILED and not depth:
                screenshot = problem.screenshot = self._screenshot()
        session.reporter.emit(
            CallReport(
                call.name, status, message, timing, depth, is_condition, span, screenshot, miss
            )
        )
        if problem:
            raise problem
        return success

    def _run(self, call: Call, entry: Entry, dispatched: bool) -> Success:
        session = self._session
        if not dispatched and session.driver:
            session.driver.before_call()
        tool = routing.resolve(call.name, self._scope.catalog, self._scope.device)
        entry.sensitive = tool.sensitive
        try:
            if tool.bundled and tool.name == RUN_IF:
                # A `runIf` written inside another is part of it, and no second call.
                with self._on_call_path(None if call.depth else RUN_IF):
                    return run_if(call, session.memory, self._call, self._is_on_screen)
            arguments = entry.arguments = self._arguments(call, tool, dispatched)
            if tool.implementation is None:
                return self._framework(tool.name, arguments)
            is_trailhead = not dispatched and session.history.section == TRAILHEAD
            with self._on_call_path(tool.name, tool.implementation.subprocess):
                return self._script_host.run(tool, arguments, is_trailhead=is_trailhead)
        except TimeoutError:
            raise UnsupportedError("a regex took too long to match; simplify it") from None

    def _arguments(self, call: Call, tool: Tool, dispatched: bool) -> dict[str, Json]:
        values, findings, starts, _ = read_arguments(
            call, tool, dispatched=dispatched, running=True
        )
        if refusal := first_error(findings):
            raise (FailedError if starts else DispatchError)(refusal.message, refusal.span)
        filled: dict[str, Json] = self._session.memory.fill(values)
        hide_arguments(tool, filled, self._session.reporter.masker)
        if tool.scripted or filled == values:
            return filled
        # A token can leave a number where the tool takes text.
        again = named_call(call.key, from_json(filled), [])
        return read_arguments(again, tool, dispatched=True, running=True).values

    def _framework(self, name: str, arguments: dict[str, Json]) -> Success:
        session = self._session
        if name in MEMORY_TOOLS:
            return MEMORY_TOOLS[name](arguments, session.memory)
        if name in COMMAND_TOOLS:
            reporter = session.reporter
            try:
                return run_exec(arguments, reporter.masker, session.commands, reporter.log)
            finally:
                session.check_stop()
        if name == REGISTER_CLEANUP:
            return session.cleanups.register(arguments, self._scope.catalog)
        if name == routing.SLEEP:
            session.sleep(arguments.get("durationMs", _DEFAULT_SLEEP_MS) / 1000)
            return Success()
        return session.open_driver().run(name, arguments, self._call_context)

    def _note(self, sighting: Sighting) -> None:
        depth = len(self._running) - 1
        earlier = self._sightings.get(depth)
        # A drag looks twice, and finding its target does not excuse a stale selector.
        if sighting.is_miss or not (earlier and earlier.is_saved):
            self._sightings[depth] = sighting

    def _is_on_screen(self, selector: Json) -> bool:
        return bool(self._session.open_driver().find(selector, self._call_context))

    def _screenshot(self) -> str | None:
        if self._session.driver is None or not self._scope.settings.screenshots:
            return None
        is_browser = self._scope.device.platform == "web"
        return save_screenshot(self._session.driver, self._call_context, is_browser)

    @contextmanager
    def _on_call_path(self, name: str | None, is_subprocess: bool = False) -> Iterator[None]:
        """Trailblaze has one engine for each scripted tool, so none can be entered twice."""
        outer = self._call_path
        if is_subprocess and len(outer) > _MAX_SUBPROCESS_DEPTH:
            raise DispatchError(
                f"calls from a subprocess nest at most {_MAX_SUBPROCESS_DEPTH} deep"
            )
        if name in outer and not is_subprocess:
            path = " > ".join([*outer, name])
            raise DispatchError(f"Trailblaze refuses to start `{name}` while it is running: {path}")
        self._call_path = [*outer, name] if name else outer
        try:
            yield
        finally:
            self._call_path = outer


def call_of(name: str, arguments: Json) -> Call:
    given = from_json(arguments if isinstance(arguments, dict) else {})
    return named_call(Scalar(*NOWHERE, name, Kind.STRING), given, [])
