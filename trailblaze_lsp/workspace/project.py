"""Every workspace that a server or a command has met, kept in step with edits and the disk."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from trailblaze_lsp.catalog.library import Library
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.workspace import discovery
from trailblaze_lsp.workspace.discovery import TRAILMAPS, FileKind, Workspace
from trailblaze_lsp.workspace.files import Files, UnreadableError
from trailblaze_lsp.workspace.loader import load_library
from trailblaze_lsp.workspace.snapshot import Snapshot
from trailblaze_lsp.workspace.sources import Sources


class Location(NamedTuple):
    workspace: Workspace | None
    kind: FileKind | None
    trailmap_id: str | None


class Project:
    def __init__(self) -> None:
        self.files = Files()
        self.sources = Sources(self.files)
        # Grows whenever an answer about some other file than the edited one may have changed.
        self.generation = 0
        self._workspaces: dict[str, Workspace | None] = {}
        self._snapshots: dict[Workspace | None, Snapshot] = {}
        self._neighbours: list[str] = []

    def workspace_of(self, folder: str) -> Workspace | None:
        if folder not in self._workspaces:
            self._workspaces[folder] = discovery.find_workspace(folder, self.files)
        return self._workspaces[folder]

    def locate(self, path: str) -> Location:
        workspace = self.workspace_of(os.path.dirname(path))
        return Location(workspace, *discovery.locate(path, workspace))

    def snapshot(self, workspace: Workspace | None) -> Snapshot:
        if workspace not in self._snapshots:
            library = load_library(workspace, self.sources) if workspace else Library()
            self._snapshots[workspace] = Snapshot(workspace, library)
        return self._snapshots[workspace]

    def script_catalog(self, path: str) -> Catalog | None:
        """The catalog of the trailmap that holds a script."""
        workspace, kind, trailmap_id = self.locate(path)
        if kind is not FileKind.SCRIPT or trailmap_id is None:
            return None
        return self.snapshot(workspace).catalog(trailmap_id)

    def config_dirs(self) -> set[str]:
        return {workspace.config_dir for workspace in self._workspaces.values() if workspace}

    def add_neighbours(self, config_dirs: Iterable[str]) -> None:
        """Makes known the other workspaces of a checkout, which trails may be run against."""
        if new := [folder for folder in sorted(config_dirs) if folder not in self._neighbours]:
            self._neighbours += new
            self.generation += 1

    def namesake_with(self, catalog: Catalog, tool_name: str) -> Workspace | None:
        """A neighbour whose trailmap of the same id has the tool."""
        for config_dir in self._neighbours:
            if self.files.is_dir(os.path.join(config_dir, TRAILMAPS, catalog.id)):
                workspace = self.workspace_of(config_dir)
                namesake = self.snapshot(workspace).catalog(catalog.id)
                if namesake and namesake.resolve(tool_name):
                    return workspace
        return None

    def set_unsaved(self, path: str, text: str | None) -> None:
        """None returns the file to what the disk says."""
        _, kind, _ = self.locate(path)
        matters = kind is not FileKind.TRAIL and (kind is not None or self.files.was_seen(path))
        before = self._meaning(path) if matters else None
        if text is None:
            self.files.unsaved.pop(path, None)
            self.sources.forget_trail(path)
        else:
            self.files.unsaved[path] = text
        if matters and self._meaning(path) != before:
            self._invalidate()

    def refresh(self) -> None:
        """Catches up with the disk."""
        if self.files.refresh():
            self._invalidate()

    def _meaning(self, path: str) -> object:
        """All of a file that catalogs depend on. Typing inside a function changes none of it."""
        try:
            if path.endswith((".ts", ".js")):
                return self.sources.script(path).outline
            return self.files.read(path)
        except UnreadableError:
            return None

    def _invalidate(self) -> None:
        # Parsed files outlive snapshots, so building the next one reads only what changed.
        self._workspaces.clear()
        self._snapshots.clear()
        self.generation += 1
