"""Runs one call, whoever makes it: a recording, `runIf`, a script or the `tool` command."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.exec_tool import run_exec
from trailblaze_lsp.executor.host import describe_host
from trailblaze_lsp.executor.memory import as_text
from trailblaze_lsp.executor.messages import CallReport, CallStarted, Status
from trailblaze_lsp.executor.outcome import (
    DispatchError,
    FailedError,
    RunError,
    Success,
    UnsupportedError,
)
from trailblaze_lsp.executor.run_if import run_if
from trailblaze_lsp.executor.scripting.engine import Bridge
from trailblaze_lsp.executor.session import VIEWPORT, Device, Session
from trailblaze_lsp.model.arguments import read_arguments
from trailblaze_lsp.model.calls import RUN_IF, Call, named_call
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.tool import Implementation, Tool
from trailblaze_lsp.syntax.nodes import NOWHERE, Json, Kind, Scalar, from_json
from trailblaze_lsp.text.findings import first_error

if TYPE_CHECKING:
    from trailblaze_lsp.executor.drivers.web import WebDriver

_ELEMENT_TOOLS = ("web_click", "web_type", "web_verifyElementVisible")
_RUNS_HERE = ("exec", RUN_IF, "web_navigate", *_ELEMENT_TOOLS)
# `exec` hides its whole environment from its own output. Hiding a `1` everywhere would garble logs.
_SHORTEST_ENVIRONMENT_SECRET = 6


class Dispatcher:
    def __init__(
        self,
        session: Session,
        catalog: Catalog,
        device: Device,
        trail_folder: str,
        *,
        midway: bool = False,
    ) -> None:
        """`midway` is for a run that leaves out the first steps of its trail."""
        self._session = session
        self._catalog = catalog
        self._device = device
        self._trail_folder = trail_folder
        self._midway = midway
        self._depth = 0
        self._call_path: list[str] = []

    def recorded(self, call: Call) -> Success:
        if self._session.web:
            self._session.web.settler.before_call()
        return self._call(call, dispatched=False)

    def by_name(self, name: str, arguments: Json) -> Success:
        given = from_json(arguments if isinstance(arguments, dict) else {})
        return self._dispatched(named_call(Scalar(*NOWHERE, name, Kind.STRING), given, []))

    def _dispatched(self, call: Call, *, is_condition: bool = False) -> Success:
        return self._call(call, dispatched=True, is_condition=is_condition)

    def _call(self, call: Call, *, dispatched: bool, is_condition: bool = False) -> Success:
        def report(status: Status, message: str, ran: bool = True) -> None:
            elapsed = round((time.monotonic() - started) * 1000)
            self._session.reporter.emit(
                CallReport(call.name, status, message, elapsed, depth, is_condition and ran)
            )

        started, depth = time.monotonic(), self._depth
        self._session.reporter.emit(CallStarted(call.name))
        self._depth += 1
        try:
            if is_condition and call.name in _ELEMENT_TOOLS:
                self._page_to_judge()
            success = self._run(call, dispatched)
        except RunError as problem:
            if problem.span in (None, NOWHERE):
                problem.span = call.key.span
            report(status_of(problem), problem.message, not isinstance(problem, DispatchError))
            raise
        finally:
            self._depth = depth
        report(Status.PASSED, success.message or "")
        return success

    def _run(self, call: Call, dispatched: bool) -> Success:
        tool = self._resolve(call.name)
        try:
            if tool.bundled and tool.name == RUN_IF:
                # A `runIf` written inside another is part of it, and no second call.
                with self._on_call_path(None if call.depth else RUN_IF):
                    return run_if(
                        call,
                        self._session.memory,
                        self._dispatched,
                        lambda: self._page_to_judge().capture(),
                    )
            arguments = self._arguments(call, tool, dispatched)
            if tool.implementation:
                with self._on_call_path(tool.name):
                    return self._script(tool.implementation, arguments)
            return self._framework(tool, arguments)
        except TimeoutError:
            raise UnsupportedError("a regex took too long to match; simplify it") from None

    def _resolve(self, name: str) -> Tool:
        tool, (classifier, driver) = self._catalog.resolve(name), self._device
        if tool is None:
            message = self._catalog.explain_missing(name)
            if name in self._catalog.trailmap.typed_names:
                raise UnsupportedError(
                    f"`{name}` is in the generated typings, but we have no source for it"
                )
            raise (
                UnsupportedError(f"{message} ({self._catalog.gap})")
                if self._catalog.gap
                else DispatchError(message)
            )
        if not tool.implementation and not (tool.bundled and name in _RUNS_HERE):
            raise UnsupportedError(f"`{name}` {self._why_not(tool)}")
        if driver is None and (tool.scripted or name != "exec"):
            raise UnsupportedError(
                f"the platform of the device `{classifier}` is unknown; "
                "pin its `driver` in `config.devices`"
            )
        if driver and not drivers.fits(tool, driver):
            raise DispatchError(f"`{name}` does not run on {driver}")
        if missing := sorted(tool.classifiers - set(self._device.segments)):
            raise UnsupportedError(
                f"`{name}` needs a device classified as {'-'.join(missing)}; name one with `-d`"
            )
        return tool

    def _why_not(self, tool: Tool) -> str:
        if not tool.bundled:
            return "is a Kotlin class, which only Trailblaze itself can run"
        if "web" not in tool.platforms:
            return "needs a mobile or desktop device, and this executor drives only a browser"
        return f"is not among the framework tools that run here: {', '.join(_RUNS_HERE)}"

    def _arguments(self, call: Call, tool: Tool, dispatched: bool) -> dict[str, Json]:
        values, findings, starts, _ = read_arguments(
            call, tool, dispatched=dispatched, running=True
        )
        if refusal := first_error(findings):
            raise (FailedError if starts else DispatchError)(refusal.message, refusal.span)
        filled: dict[str, Json] = self._session.memory.fill(values)
        for name, value in filled.items():
            if tool.bundled and name == "environment":
                value = [
                    v for v in value.values() if len(as_text(v)) >= _SHORTEST_ENVIRONMENT_SECRET
                ]
            if name in tool.sensitive or EVERY_ARGUMENT in tool.sensitive:
                self._session.reporter.masker.add(value)
        if tool.scripted:
            return filled
        # A token can leave a number where the tool takes text.
        again = named_call(call.key, from_json(filled), [])
        return read_arguments(again, tool, dispatched=True, running=True).values

    def _framework(self, tool: Tool, arguments: dict[str, Json]) -> Success:
        if tool.name == "exec":
            return run_exec(arguments, self._session.reporter.masker)
        if tool.name in _ELEMENT_TOOLS:
            return self._web().act(tool.name, arguments)
        return self._web().navigate(arguments, self._trail_folder)

    def _script(self, implementation: Implementation, arguments: dict[str, Json]) -> Success:
        memory, reporter = self._session.memory, self._session.reporter
        if implementation.has_teardown:
            reporter.log(f"the `teardown` of `{implementation.export}` is not run here")
        bridge = Bridge(self.by_name, reporter.log)
        success, writes = self._session.scripts.run(
            implementation, arguments, self._context(), bridge
        )
        for key, value in writes:
            if value is None:
                memory.delete(key)
            else:
                memory.set(as_text(key), as_text(value))
        return success

    def _context(self) -> Json:
        driver, platform = self._device.driver, self._device.platform
        device: Json = {
            "platform": platform,
            "driverType": driver,
            "driver": driver,
            "classifiers": self._device.segments,
        }
        target: Json = None
        if platform == "web":
            device |= {
                "widthPixels": VIEWPORT[0],
                "heightPixels": VIEWPORT[1],
                "instanceId": driver,
            }
        else:
            app_ids = [
                app
                for section in self._catalog.sections_of(driver or "")
                for app in section.app_ids
            ]
            target = {"id": self._catalog.trailmap.manifest.target_id, "appIds": app_ids}
            # Of several candidates, only a device knows which is installed.
            target |= {"appId": app_ids[0]} if len(app_ids) == 1 else {}
        memory = self._session.memory.visible()
        return {
            "device": device,
            "target": target,
            "host": describe_host(),
            "memory": memory,
            "sessionId": self._session.id,
        }

    def _page_to_judge(self) -> "WebDriver":
        """On a page that earlier steps never opened, a condition would be false and pass."""
        web = self._web()
        if self._midway and web.is_blank:
            raise UnsupportedError("the browser has no page open; run a step that navigates first")
        return web

    def _web(self) -> "WebDriver":
        if self._device.driver != drivers.DEFAULT_DRIVERS["web"]:
            raise UnsupportedError(
                f"this needs the screen of {self._device.driver}, "
                "and this executor drives only a browser"
            )
        return self._session.open_web()

    @contextmanager
    def _on_call_path(self, name: str | None) -> Iterator[None]:
        """Trailblaze has one engine for each scripted tool, so none can be entered twice."""
        outer = self._call_path
        if name in outer:
            path = " > ".join([*outer, name])
            raise DispatchError(f"Trailblaze refuses to start `{name}` while it is running: {path}")
        self._call_path = [*outer, name] if name else outer
        try:
            yield
        finally:
            self._call_path = outer


def status_of(problem: RunError) -> Status:
    return Status.UNSUPPORTED if isinstance(problem, UnsupportedError) else Status.FAILED
