"""A session's scripted tools: one engine each, loaded again when a file of theirs changes."""

import os
from contextlib import suppress

from trailblaze_lsp.executor.outcome import DispatchError, UnsupportedError
from trailblaze_lsp.executor.scripting.bundle import bundle
from trailblaze_lsp.executor.scripting.engine import Bridge, Engine, Result
from trailblaze_lsp.model.tool import Implementation
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.sources import Sources


class Scripts:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._engines: dict[tuple[str, str], Engine] = {}

    def run(self, tool: Implementation, arguments: Json, context: Json, bridge: Bridge) -> Result:
        if tool.fault:
            raise UnsupportedError(f"Trailblaze would not load `{tool.export}`: {tool.fault}")
        if tool.subprocess:
            raise UnsupportedError(
                f"`{tool.export}` has `runtime: subprocess`, which this executor does not start"
            )
        key = tool.path, tool.export
        engine = self._engines.get(key)
        if engine is None or not self._is_current(engine):
            engine = self._engines[key] = Engine(bundle(tool.path, self._sources, os.getcwd()))
        try:
            return engine.invoke(tool.export, arguments, context, bridge)
        except (UnsupportedError, DispatchError):
            # It was stopped halfway, or never loaded.
            del self._engines[key]
            raise

    def _is_current(self, engine: Engine) -> bool:
        with suppress(UnreadableError):
            return all(
                self._sources.files.read(module.path) == module.text for module in engine.modules
            )
        return False
