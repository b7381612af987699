"""Reads a workspace's configuration folder into a library."""

import os
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.library import Library, Trailmap, Waypoint
from trailblaze_lsp.model.documents import Document
from trailblaze_lsp.model.manifest import read_manifest, read_toolset
from trailblaze_lsp.model.settings import Settings
from trailblaze_lsp.model.tool import Tool, open_tool
from trailblaze_lsp.model.typings import CLIENT_FILE, typed_tools
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Place
from trailblaze_lsp.workspace.discovery import MANIFEST_FILE, TRAILMAPS, Workspace
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind, kind_in_trailmap
from trailblaze_lsp.workspace.script_loader import TrailmapScripts, flat_target_tools
from trailblaze_lsp.workspace.sources import Sources

_FOLDERS = ("tools", "toolsets", "trailheads", "waypoints")
_INLINE_KINDS = {"toolsets": FileKind.TOOLSET, "tools": FileKind.TOOL_FILE}

_Found = dict[FileKind | None, list[str]]


class Loader:
    def __init__(self, workspace: Workspace, sources: Sources, settings: Settings) -> None:
        self._workspace = workspace
        self._sources = sources
        self._files = sources.files
        self._settings = settings
        self._library = Library()
        # Every file that the library was read from or may read, with its kind.
        self.kinds: dict[str, FileKind] = {}

    def load(self) -> Library:
        """Later definitions replace earlier ones: bundled, then trailmaps, then the workspace's."""
        config_dir = self._workspace.config_dir
        self._add_custom_build()
        folder = os.path.join(config_dir, TRAILMAPS)
        for name in sorted(self._files.entries(folder)):
            if self._files.is_file(os.path.join(folder, name, MANIFEST_FILE)):
                self._library.trailmaps[name] = self._trailmap(name, os.path.join(folder, name))
        folder = os.path.join(config_dir, "targets")
        for name, is_folder in sorted(self._files.entries(folder).items()):
            if name.endswith(".yaml") and not is_folder:
                self._add_flat_target(os.path.join(folder, name))
        self._add_shared(self._by_kind(config_dir), owner="")
        if self._files.is_file(self._workspace.config_file):
            self._add_config(self._workspace.config_file)
        paths = [path for path, kind in self.kinds.items() if kind is FileKind.WAYPOINT]
        self._library.read_waypoints = partial(self._waypoints, paths)
        return self._library

    def _trailmap(self, name: str, folder: str) -> Trailmap:
        path, found = os.path.join(folder, MANIFEST_FILE), self._by_kind(folder)
        manifest = self._document(path, FileKind.MANIFEST)
        for listed in manifest.values.get("toolsets", ()):
            toolset = os.path.normpath(os.path.join(folder, listed))
            if toolset not in self.kinds and self._files.is_file(toolset):
                found[FileKind.TOOLSET].append(toolset)
        self._add_shared(found, owner=name)
        documents = {p: self._document(p, FileKind.DESCRIPTOR) for p in found[FileKind.DESCRIPTOR]}
        descriptors = {p: d.values for p, d in documents.items() if d.loads and d.values}
        entries = [e for d in descriptors.values() for e in d.get("tools") or [d]]
        broken = [p for p, d in documents.items() if not d.loads and d.may_be_descriptor]
        tools_folder = os.path.join(folder, "tools")
        scripts = [p for p in found[FileKind.SCRIPT] if p.startswith(tools_folder + os.sep)]
        loader = TrailmapScripts(self._sources, name, scripts, descriptors, broken, self._gap)
        return Trailmap(
            # A manifest that does not parse may well be a target; its trails keep their tools.
            read_manifest(name, manifest.values or {"target": {}}),
            path=path,
            read_scripts=loader.read,
            scan_names=loader.names,
            read_typings=partial(self._typings, tools_folder),
            described=frozenset(entry["name"] for entry in entries if entry.get("name")),
            fault=None if manifest.loads else self._gap(path),
        )

    def _add_flat_target(self, path: str) -> None:
        document = self._document(path, FileKind.FLAT_TARGET)
        name = document.values.get("id") or os.path.basename(path).removesuffix(".yaml")
        taken = self._library.trailmaps.get(name)
        key = f"targets/{name}" if taken and name != framework.DEFAULT_TARGET else name
        entries = document.values.get("tools") or []
        read = cache(
            partial(flat_target_tools, self._sources, key, path, entries, self._workspace.root)
        )
        self._library.trailmaps[key] = Trailmap(
            read_manifest(key, {"target": document.values | {"id": name}}),
            path=path,
            is_flat=True,
            read_scripts=lambda _names: read(),
            fault=None if document.loads else self._gap(path),
        )

    def _by_kind(self, folder: str) -> _Found:
        found: _Found = defaultdict(list)
        for name in sorted(self._files.entries(folder).keys() & _FOLDERS):
            for path in self._files.walk(os.path.join(folder, name)):
                if kind := kind_in_trailmap(path[len(folder) + 1 :].split(os.sep)):
                    found[kind].append(path)
                    self.kinds[path] = kind
        return found

    def _typings(self, tools_folder: str) -> dict[str, Tool]:
        try:
            script = self._sources.script(os.path.join(tools_folder, CLIENT_FILE))
        except UnreadableError:
            return {}
        return typed_tools(script, framework.sdk_type)

    def _waypoints(self, paths: list[str]) -> dict[str, Waypoint]:
        documents = {path: self._document(path, FileKind.WAYPOINT) for path in paths}
        return {
            document.values["id"]: Waypoint(path, document.values, document.loads)
            for path, document in documents.items()
            if "id" in document.values
        }

    def _add_custom_build(self) -> None:
        library, settings = self._library, self._settings
        for name in settings.extra("tools"):
            library.shared_tools.setdefault(name, open_tool(name, "A tool of your custom build."))
        for name in settings.extra("toolsets"):
            library.toolsets.setdefault(name, read_toolset({"id": name}))
        for name in settings.extra("trailmaps"):
            library.trailmaps.setdefault(name, Trailmap.unseen(name))

    def _add_config(self, path: str) -> None:
        values = self._values(path, FileKind.WORKSPACE_CONFIG)
        self._library.listed_targets = tuple(values.get("targets", ()))
        self._library.default_target = (values.get("defaults") or {}).get("target")
        for key, kind in _INLINE_KINDS.items():
            for entry in values.get(key, ()):
                source = referenced_path(self._workspace, entry["ref"]) if "ref" in entry else path
                self._add(entry if source == path else self._values(source, kind), source, kind, "")

    def _add_shared(self, found: _Found, owner: str) -> None:
        for kind in _INLINE_KINDS.values():
            for path in found[kind]:
                document = self._document(path, kind)
                if kind is FileKind.TOOL_FILE and "tools" in document.root.entries:
                    self._library.retired[document.values.get("id", "")] = path
                else:
                    self._add(self._values(path, kind), path, kind, owner)

    def _add(self, values: dict[str, Json], path: str, kind: FileKind, owner: str) -> None:
        name = values.get("id")
        if name and kind is FileKind.TOOLSET:
            self._library.toolsets[name] = read_toolset(values, path)
            self._library.definitions["toolset", name].append(path)
        elif name and values.get("class"):
            self._library.shared_tools[name] = self._class_tool(name, values["class"], path, owner)
            self._library.definitions["tool", name].append(path)

    def _class_tool(self, name: str, class_name: str, path: str, owner: str) -> Tool:
        unseen = open_tool(name, f"The Kotlin class `{class_name}`.", owner)
        replaced = framework.tools().get(name)
        tool = replace(
            unseen,
            declared_in=path,
            class_name=class_name,
            surfaced=not replaced or replaced.surfaced,
        )
        found = self._sources.kotlin.find(self._workspace.root, class_name)
        if found is None:
            return tool
        return replace(
            tool,
            description=found.description or tool.description,
            read_shapes=lambda: (found.input, None),
            class_place=Place(found.path, found.span),
            surfaced=found.surfaced,
            recordable=found.recordable,
        )

    def _document(self, path: str, kind: FileKind) -> Document:
        self.kinds.setdefault(path, kind)
        return self._sources.document(path, kind)

    def _values(self, path: str, kind: FileKind) -> dict[str, Json]:
        document = self._document(path, kind)
        if not document.loads:
            self._library.gap = self._gap(path)
        return document.values

    def _gap(self, path: str) -> str:
        relative = os.path.relpath(path, self._workspace.config_dir).replace(os.sep, "/")
        return f"{relative} does not load"


def referenced_path(workspace: Workspace, ref: str) -> str:
    """A `ref` of trailblaze.yaml starts from its folder, even with a leading `/`."""
    return os.path.normpath(os.path.join(workspace.config_dir, ref.lstrip("/")))
