"""The executor as a script sees it: the facts in its `ctx`, and the answers to its requests."""

from collections.abc import Callable
from functools import cached_property

from trailblaze_lsp.executor.cleanups import Pending
from trailblaze_lsp.executor.drivers.protocol import VIEWPORT
from trailblaze_lsp.executor.history import SECTIONS
from trailblaze_lsp.executor.host import describe_host
from trailblaze_lsp.executor.memory import as_text
from trailblaze_lsp.executor.outcome import DispatchError, FailedError, Success
from trailblaze_lsp.executor.scripting.engine import Invocation
from trailblaze_lsp.executor.scripting.input_checks import check_declared, check_schema
from trailblaze_lsp.executor.session import Session
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import listed

# A loop that logs would bury the run's own lines.
_MAX_LOG_LINES = 10_000


class ScriptHost:
    def __init__(self, session: Session, call_tool: Callable[[str, Json], Success]) -> None:
        self._session = session
        self._scope = session.scope
        self._call_tool = call_tool
        self._lines = 0
        self._trailhead: Pending | None = None

    def run(
        self,
        tool: Tool,
        arguments: Json,
        *,
        is_trailhead: bool = False,
        teardown: str | None = None,
    ) -> Success:
        """Given the trail's outcome as `teardown`, it runs that in place of the handler."""
        assert tool.implementation
        session, memory = self._session, self._session.memory
        if tool.implementation.subprocess:
            if self._host["os"] is None:
                raise DispatchError(f"`{tool.name}` has `runtime: subprocess`, which no device has")
            check_declared(tool, arguments)
        if is_trailhead:
            self._trailhead = Pending(tool.name, arguments, self._scope.catalog)
        context = {
            "isTrailhead": is_trailhead,
            "device": self._device | self._attached("device"),
            "target": self._target and self._target | self._attached("target"),
            "host": self._host,
            "memory": memory.visible(),
            "sessionId": session.id,
        }
        invocation = Invocation(tool.implementation.export, arguments, context, teardown)
        success, writes = session.scripts.run(tool.implementation, invocation, self, self._scope)
        for key, value in writes:
            if value is None:
                memory.delete(key)
            else:
                memory.set(as_text(key), as_text(value))
        return success

    def answer(self, kind: str, payload: Json) -> Json:
        session = self._session
        if kind == "call":
            return self._call(*payload)
        if kind == "host":
            return session.host_functions.call(*payload)
        if kind == "history":
            if payload not in (None, *SECTIONS):
                raise FailedError(f"the section of `toolCalls` must be {listed(SECTIONS)}")
            return session.history.tool_calls(payload, session.reporter.masker)
        if kind == "teardown":
            # Only the loaded tool can tell that it has one.
            session.cleanups.trailhead = self._trailhead
            return None
        if kind == "schema":
            return check_schema(*payload)
        if kind == "attach":
            session.open_driver()
            return self._attached(payload)
        assert kind == "fetch", kind
        from trailblaze_lsp.executor.scripting.fetch import fetch

        return fetch(**payload)

    def log(self, text: str) -> None:
        self._lines += 1
        if self._lines <= _MAX_LOG_LINES:
            self._session.reporter.log(text)
        elif self._lines == _MAX_LOG_LINES + 1:
            self._session.reporter.log(f"console output after {_MAX_LOG_LINES:,} lines is left out")

    def check_stop(self) -> None:
        self._session.check_stop()

    def _call(self, name: str, arguments: Json = None) -> Json:
        try:
            return tuple(self._call_tool(name, arguments))
        except FailedError as failure:
            failure.message = f"client.callTool('{name}') failed: {failure.message}"
            raise

    def _attached(self, part: str) -> dict[str, Json]:
        """What only the device itself knows of `ctx.device` or of `ctx.target`."""
        driver = self._session.driver
        if driver is None:
            return {}
        if part == "target":
            return {"appId": driver.app_id} if len(self._scope.app_ids) > 1 else {}
        return _screen_facts(driver.size, driver.instance_id)

    @cached_property
    def _host(self) -> dict[str, str | None]:
        return describe_host() | self._scope.request.host

    @cached_property
    def _device(self) -> dict[str, Json]:
        device = self._scope.device
        facts = {
            "platform": device.platform,
            "driverType": device.driver,
            "driver": device.driver,
            "classifiers": device.segments,
        }
        # A browser need not start to tell these.
        return facts | (_screen_facts(VIEWPORT, device.driver) if device.platform == "web" else {})

    @cached_property
    def _target(self) -> dict[str, Json] | None:
        if self._scope.device.platform == "web":
            return None
        manifest, app_ids = self._scope.catalog.trailmap.manifest, self._scope.app_ids
        target = {"id": manifest.target_id, "displayName": manifest.description, "appIds": app_ids}
        # Of several candidates, only a device knows which is installed.
        return target | ({"appId": next(iter(app_ids), None)} if len(app_ids) < 2 else {})


def _screen_facts(size: tuple[int, int], instance_id: str | None) -> dict[str, Json]:
    return {"widthPixels": size[0], "heightPixels": size[1], "instanceId": instance_id}
