"""Reads the scripted tools of a trailmap, or of a flat target."""

import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.library import Contents
from trailblaze_lsp.model.script import Script, tool_lines
from trailblaze_lsp.model.scripted_tools import Types, declared_tools, described_tools, flat_tool
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.type_reader import Module, TypeReader
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.sources import Sources


class TrailmapScripts:
    """Parsing TypeScript is the cost of indexing, so a file waits until its tool is wanted."""

    def __init__(
        self,
        sources: Sources,
        owner: str,
        paths: list[str],
        descriptors: dict[str, Json],
        broken: list[str],
        gap_of: Callable[[str], str],
    ) -> None:
        """`gap_of` says of a path that it does not load."""
        self._sources = sources
        self._owner = owner
        self._paths = paths
        self._descriptors = descriptors
        self._gap_of = gap_of
        self._unreadable = list(broken)
        self._by_path: dict[str, list[Tool]] = {}

    def read(self, wanted: tuple[str, ...] | None) -> Contents:
        """Given `wanted`, it skips the files that cannot declare one of those names."""
        names = self._declaring.keys() if wanted is None else wanted
        paths = sorted({path for name in names for path in self._declaring.get(name, ())})
        tools = [*(tool for path in paths for tool in self._declared(path)), *self._described]
        return Contents.of(tools, self._gap_of(self._unreadable[0]) if self._unreadable else None)

    def names(self) -> list[str]:
        return [*self._declaring, *(tool.name for tool in self._described)]

    @cached_property
    def _declaring(self) -> dict[str, list[str]]:
        claimed = set(map(self._script_of, self._descriptors))
        found = defaultdict(list)
        for path in self._paths:
            if path.endswith(".ts") and not path.endswith(".test.ts") and path not in claimed:
                try:
                    for line in tool_lines(self._sources.files.read(path)):
                        found[line[1]].append(path)
                except UnreadableError:
                    self._unreadable.append(path)
        return found

    @cached_property
    def _described(self) -> list[Tool]:
        tools = []
        for path, values in self._descriptors.items():
            module = _module(self._sources, self._script_of(path), self._unreadable)
            described = described_tools(values, module, self._owner, _types(self._sources))
            tools += [replace(tool, declared_in=path) for tool in described]
        return tools

    def _declared(self, path: str) -> list[Tool]:
        if path not in self._by_path:
            module = _module(self._sources, path, self._unreadable)
            self._by_path[path] = declared_tools(module, self._owner, _types(self._sources))
        return self._by_path[path]

    def _script_of(self, descriptor: str) -> str:
        named = self._descriptors[descriptor]["script"]
        return os.path.normpath(os.path.join(os.path.dirname(descriptor), named))


def flat_target_tools(
    sources: Sources, owner: str, path: str, entries: list[Json], root: str
) -> Contents:
    tools = []
    for entry in entries:
        if "script" in entry and "name" in entry:
            module = _module(sources, os.path.normpath(os.path.join(root, entry["script"])), [])
            tools.append(
                replace(flat_tool(entry, module, owner, _types(sources)), declared_in=path)
            )
    return Contents.of(tools)


def _module(sources: Sources, path: str, unreadable: list[str]) -> Module:
    try:
        return Module(path, sources.script(path))
    except UnreadableError:
        unreadable.append(path)
        return Module(path, Script(""))


def _types(sources: Sources) -> Types:
    return partial(TypeReader, sources.imported_module, framework.sdk_type)
