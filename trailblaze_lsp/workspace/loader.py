"""Reads a workspace's configuration folder into a library."""

import os
from functools import partial

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.library import Contents, Library, Trailmap
from trailblaze_lsp.model.manifest import read_manifest, read_toolset
from trailblaze_lsp.model.script import Script
from trailblaze_lsp.model.scripted_tools import declared_tools, described_tools
from trailblaze_lsp.model.shape import OPEN_OBJECT
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.type_reader import Module, TypeReader
from trailblaze_lsp.model.typings import typed_tool_names
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.discovery import (
    MANIFEST_FILE,
    TRAILMAPS,
    FileKind,
    Workspace,
    kind_in_trailmap,
)
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.sources import Sources

_FOLDERS = ("tools", "toolsets", "trailheads")


def load_library(workspace: Workspace, sources: Sources) -> Library:
    return _Loader(workspace, sources).load()


class _Loader:
    def __init__(self, workspace: Workspace, sources: Sources) -> None:
        self._workspace = workspace
        self._sources = sources
        self._files = sources.files
        self._library = Library()

    def load(self) -> Library:
        """Later definitions replace earlier ones: bundled, then trailmaps, then the workspace's."""
        folder = os.path.join(self._workspace.config_dir, TRAILMAPS)
        for name in sorted(self._files.entries(folder)):
            if self._files.is_file(os.path.join(folder, name, MANIFEST_FILE)):
                self._library.trailmaps[name] = self._trailmap(name, os.path.join(folder, name))
        self._add_shared(self._by_kind(self._workspace.config_dir), owner="")
        if self._files.is_file(self._workspace.config_file):
            self._add_config(self._values(self._workspace.config_file, FileKind.WORKSPACE_CONFIG))
        return self._library

    def _trailmap(self, name: str, folder: str) -> Trailmap:
        found = self._by_kind(folder)
        self._add_shared(found, owner=name)
        manifest = self._sources.document(os.path.join(folder, MANIFEST_FILE), FileKind.MANIFEST)
        # A manifest that does not parse may well be a target; its trails keep their tools.
        values = manifest.values or {"target": {}}
        documents = {
            p: self._sources.document(p, FileKind.DESCRIPTOR) for p in found[FileKind.DESCRIPTOR]
        }
        descriptors = {path: d.values for path, d in documents.items() if d.loads}
        entries = [e for d in descriptors.values() for e in d.get("tools") or [d]]
        broken = [path for path, d in documents.items() if not d.loads and d.may_be_descriptor]
        tools_folder = os.path.join(folder, "tools")
        scripts = [p for p in found[FileKind.SCRIPT] if p.startswith(tools_folder + os.sep)]
        return Trailmap(
            read_manifest(name, values),
            read_scripts=partial(self._scripts, name, scripts, descriptors, broken),
            read_typed_names=partial(self._typed_names, tools_folder),
            described=frozenset(entry["name"] for entry in entries if entry.get("name")),
            fault=None if manifest.loads else self._gap(os.path.join(folder, MANIFEST_FILE)),
        )

    def _by_kind(self, folder: str) -> dict[FileKind | None, list[str]]:
        found: dict[FileKind | None, list[str]] = {kind: [] for kind in (*FileKind, None)}
        for name in self._files.entries(folder).keys() & _FOLDERS:
            for path in self._files.walk(os.path.join(folder, name)):
                found[kind_in_trailmap(path[len(folder) + 1 :].split(os.sep))].append(path)
        return found

    def _scripts(
        self,
        owner: str,
        paths: list[str],
        descriptors: dict[str, Json],
        broken: list[str],
        wanted: tuple[str, ...] | None,
    ) -> Contents:
        types = partial(TypeReader, self._sources.imported_module, framework.sdk_type)
        named = [
            (os.path.normpath(os.path.join(os.path.dirname(path), values["script"])), values)
            for path, values in descriptors.items()
        ]
        claimed = {path for path, _ in named}
        bare = [
            p
            for p in paths
            if p.endswith(".ts") and not p.endswith(".test.ts") and p not in claimed
        ]
        tools: list[Tool] = []
        gap = self._gap(broken[0]) if broken else None
        for path, descriptor in [*((path, None) for path in bare), *named]:
            try:
                if (
                    wanted
                    and not descriptor
                    and not any(n in self._files.read(path) for n in wanted)
                ):
                    continue
                module = Module(path, self._sources.script(path))
            except UnreadableError:
                gap, module = self._gap(path), Module(path, Script(""))
            if descriptor:
                tools += described_tools(descriptor, module, owner, types)
            else:
                tools += declared_tools(module, owner, types)
        return Contents({tool.name: tool for tool in tools}, gap)

    def _typed_names(self, tools_folder: str) -> frozenset[str]:
        try:
            script = self._sources.script(os.path.join(tools_folder, "trailblaze-client.d.ts"))
        except UnreadableError:
            return frozenset()
        return typed_tool_names(script.source)

    def _add_config(self, values: dict[str, Json]) -> None:
        self._library.listed_targets = tuple(values.get("targets", ()))
        self._library.default_target = (values.get("defaults") or {}).get("target")
        for entry in values.get("toolsets", ()):
            self._add_toolset(self._entry(entry, FileKind.TOOLSET))
        for entry in values.get("tools", ()):
            self._add_tool(self._entry(entry, FileKind.TOOL_FILE), owner="")

    def _entry(self, entry: dict[str, Json], kind: FileKind) -> dict[str, Json]:
        """An entry of `trailblaze.yaml`: an inline body, or a `ref` to a file that holds one."""
        if "ref" not in entry:
            return self._sources.inline(entry, kind)
        path = os.path.join(self._workspace.config_dir, str(entry["ref"]).lstrip("/"))
        return self._values(os.path.normpath(path), kind)

    def _add_shared(self, found: dict[FileKind | None, list[str]], owner: str) -> None:
        for path in found[FileKind.TOOLSET]:
            self._add_toolset(self._values(path, FileKind.TOOLSET))
        for path in sorted(found[FileKind.TOOL_FILE]):
            self._add_tool(self._values(path, FileKind.TOOL_FILE), owner)

    def _add_toolset(self, values: dict[str, Json]) -> None:
        if "id" in values:
            self._library.toolsets[values["id"]] = read_toolset(values)

    def _add_tool(self, values: dict[str, Json], owner: str) -> None:
        if "id" in values and values.get("class"):
            replaced = framework.tools().get(values["id"])
            self._library.shared_tools[values["id"]] = Tool(
                name=values["id"],
                description=values.get("description") or f"The Kotlin class `{values['class']}`.",
                owner=owner,
                # The parameters are in the class, which we do not read.
                read_shapes=lambda: (OPEN_OBJECT, None),
                surfaced=replaced.surfaced if replaced else True,
            )
        elif "id" in values and values.get("tools"):
            self._library.retired.add(values["id"])

    def _values(self, path: str, kind: FileKind) -> dict[str, Json]:
        document = self._sources.document(path, kind)
        if not document.loads:
            self._library.gap = self._gap(path)
        return document.values

    def _gap(self, path: str) -> str:
        relative = os.path.relpath(path, self._workspace.config_dir).replace(os.sep, "/")
        return f"{relative} does not load"
