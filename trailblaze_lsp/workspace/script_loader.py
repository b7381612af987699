"""Reads the scripted tools of a trailmap, or of a flat target."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.library import Contents
from trailblaze_lsp.model.script import Script
from trailblaze_lsp.model.scripted_tools import declared_tools, described_tools, flat_tool
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.type_reader import Module, TypeReader
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.sources import Sources


@dataclass(frozen=True)
class ScriptLoader:
    sources: Sources
    owner: str
    # Says of a path that it does not load.
    gap_of: Callable[[str], str]

    def of_trailmap(
        self,
        paths: list[str],
        descriptors: dict[str, Json],
        broken: list[str],
        wanted: tuple[str, ...] | None,
    ) -> Contents:
        """Given `wanted`, it skips the files that cannot declare one of those names."""
        gaps = [self.gap_of(path) for path in broken]
        named = {
            path: os.path.normpath(os.path.join(os.path.dirname(path), values["script"]))
            for path, values in descriptors.items()
        }
        claimed = set(named.values())
        tools: list[Tool] = []
        for path in paths:
            is_bare = path.endswith(".ts") and not path.endswith(".test.ts") and path not in claimed
            if is_bare and (module := self._module(path, gaps, wanted)):
                tools += declared_tools(module, self.owner, self._types)
        for path, script in named.items():
            module = self._module(script, gaps) or Module(script, Script(""))
            described = described_tools(descriptors[path], module, self.owner, self._types)
            tools += [replace(tool, declared_in=path) for tool in described]
        return Contents.of(tools, next(iter(gaps), None))

    def of_flat_target(
        self, path: str, entries: list[Json], root: str, _wanted: tuple[str, ...] | None
    ) -> Contents:
        tools = []
        for entry in entries:
            if "script" in entry and "name" in entry:
                script = os.path.normpath(os.path.join(root, entry["script"]))
                module = self._module(script, []) or Module(script, Script(""))
                tool = flat_tool(entry, module, self.owner, self._types)
                tools.append(replace(tool, declared_in=path))
        return Contents.of(tools)

    def _module(
        self, path: str, gaps: list[str], wanted: tuple[str, ...] | None = None
    ) -> Module | None:
        try:
            if wanted and not any(map(self.sources.files.read(path).__contains__, wanted)):
                return None
            return Module(path, self.sources.script(path))
        except UnreadableError:
            gaps.append(self.gap_of(path))
            return None

    @property
    def _types(self) -> Callable[[], TypeReader]:
        return partial(TypeReader, self.sources.imported_module, framework.sdk_type)
