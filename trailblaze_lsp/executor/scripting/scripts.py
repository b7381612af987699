"""A session's scripted tools, each loaded again when a file of its own changes."""

import os

from trailblaze_lsp.executor.clock import Clock
from trailblaze_lsp.executor.messages import Request
from trailblaze_lsp.executor.outcome import DispatchError, FailedError, UnsupportedError
from trailblaze_lsp.executor.scope import Scope
from trailblaze_lsp.executor.scripting.bun_engine import BunEngine, find_bun
from trailblaze_lsp.executor.scripting.bundle import NeedsBunError, bundle
from trailblaze_lsp.executor.scripting.engine import (
    Alarm,
    CrashError,
    Engine,
    Host,
    Invocation,
    Result,
)
from trailblaze_lsp.executor.scripting.quickjs_engine import QuickJsEngine
from trailblaze_lsp.model.tool import Implementation
from trailblaze_lsp.workspace.sources import Sources

# A script's path, and the tool's name unless the whole file shares the engine.
_Key = tuple[str, str | None]


class Scripts:
    """As in Trailblaze, QuickJS has an engine for each tool, and bun a process for each file."""

    def __init__(self, sources: Sources, clock: Clock, alarm: Alarm) -> None:
        self._sources, self._clock, self._alarm = sources, clock, alarm
        self._engines: dict[_Key, Engine] = {}
        self._running: list[_Key] = []
        # Trailblaze never starts a subprocess again; we do for the next run.
        self._crashes: dict[_Key, tuple[Request, str]] = {}

    def run(self, tool: Implementation, invocation: Invocation, host: Host, scope: Scope) -> Result:
        if tool.fault:
            raise UnsupportedError(f"Trailblaze would not load `{tool.export}`: {tool.fault}")
        key = tool.path, None if tool.subprocess else tool.export
        if (crash := self._crashes.get(key)) and crash[0] is scope.request:
            raise CrashError(crash[1])
        engine = self._engines.get(key)
        if engine is None or not (key in self._running or engine.is_current):
            self._discard(key)
            with self._clock.setting_up():
                engine = self._engines[key] = self._load(tool, invocation, host, scope)
        self._running.append(key)
        is_sound = False
        try:
            result = engine.invoke(invocation, host, scope.settings)
            is_sound = True
        except CrashError as failure:
            self._crashes[key] = scope.request, failure.message
            raise
        except FailedError as failure:
            is_sound = not isinstance(failure, DispatchError)
            raise
        finally:
            self._running.pop()
            if not is_sound:
                # It was stopped halfway, or never loaded.
                self._discard(key)
        return result

    def close(self) -> None:
        for key in list(self._engines):
            self._discard(key)

    def _load(
        self, tool: Implementation, invocation: Invocation, host: Host, scope: Scope
    ) -> Engine:
        files, reason = self._sources.files, f"`{tool.export}` has `runtime: subprocess`"
        if not tool.subprocess:
            try:
                modules = bundle(tool.path, self._sources, os.getcwd())
                return QuickJsEngine(modules, files, self._alarm, scope.settings.memory_mb)
            except NeedsBunError as need:
                reason = str(need)
        bun = find_bun(scope.settings.bun, scope.root, reason)
        return BunEngine(bun, tool, invocation.context, files, host)

    def _discard(self, key: _Key) -> None:
        """A file's process stays while another of its tools is running."""
        if key not in self._running and (engine := self._engines.pop(key, None)):
            engine.close()
