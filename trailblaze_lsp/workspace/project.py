"""Every workspace that a server or a command has met, kept in step with edits and the disk."""

import os
from typing import NamedTuple

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.workspace import kinds
from trailblaze_lsp.workspace.discovery import (
    CONFIG_FILE,
    MANIFEST_FILE,
    TRAILMAPS,
    Workspace,
    find_workspace,
)
from trailblaze_lsp.workspace.files import Files, UnreadableError, is_within
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.snapshot import Snapshot
from trailblaze_lsp.workspace.sources import Sources

_NEVER_OURS = (".kt", ".md")


class Location(NamedTuple):
    workspace: Workspace | None
    kind: FileKind | None
    trailmap_id: str | None


class Project:
    def __init__(self) -> None:
        self.files = Files()
        self.sources = Sources(self.files)
        self.trees = self.sources.trees
        # Grows whenever a catalog may have changed.
        self.generation = 0
        # Grows whenever any file has changed.
        self.revision = 0
        self._workspaces: dict[str, Workspace | None] = {}
        self._locations: dict[str, Location] = {}
        self._snapshots: dict[Workspace | None, Snapshot] = {}
        self._members: dict[Workspace, dict[str, FileKind]] = {}
        # The roots whose workspaces are all in `_workspaces`.
        self._searched: set[str] = set()

    def workspace_of(self, folder: str) -> Workspace | None:
        if folder not in self._workspaces:
            self._workspaces[folder] = find_workspace(folder, self.files, self._config_dir_in)
        return self._workspaces[folder]

    def locate(self, path: str) -> Location:
        if path not in self._locations:
            self._locations[path] = self._locate(path)
        return self._locations[path]

    def _locate(self, path: str) -> Location:
        workspace = self.workspace_of(os.path.dirname(path))
        kind, trailmap_id = kinds.locate(path, workspace)
        is_config = workspace and path.endswith(".yaml") and is_within(path, workspace.config_dir)
        if kind is None and is_config:
            # A `ref` or a manifest may name a file anywhere.
            kind = self.snapshot(workspace).kinds.get(path)
        return Location(workspace, kind, trailmap_id)

    def snapshot(self, workspace: Workspace | None) -> Snapshot:
        if workspace not in self._snapshots:
            self._snapshots[workspace] = Snapshot(workspace, self.sources)
        return self._snapshots[workspace]

    def script_catalog(self, path: str) -> Catalog | None:
        """The catalog of the trailmap that holds a script."""
        workspace, kind, trailmap_id = self.locate(path)
        if kind is not FileKind.SCRIPT or trailmap_id is None:
            return None
        return self.snapshot(workspace).catalog(trailmap_id)

    def workspaces(self) -> list[Workspace]:
        """Those met so far."""
        return sorted(set(filter(None, self._workspaces.values())))

    def files_under(self, folder: str) -> list[str]:
        """The files on disk that are ours, each in its own workspace."""
        return [path for path in self.trees.files_under(folder) if self.locate(path).kind]

    def config_dirs(self) -> set[str]:
        return set(filter(self.files.is_dir, (each.config_dir for each in self.workspaces())))

    def workspaces_under(self, folder: str) -> list[Workspace]:
        """Those that have a file there."""
        paths = (
            p for p in self.trees.files_under(folder) if p.endswith((CONFIG_FILE, MANIFEST_FILE))
        )
        return sorted(set(filter(None, (self.workspace_of(os.path.dirname(p)) for p in paths))))

    def members(self, workspace: Workspace) -> dict[str, FileKind]:
        """Every file of a workspace, saved or not, with its kind."""
        if workspace not in self._members:
            members = self._members[workspace] = dict(self.snapshot(workspace).kinds)
            # Settings elsewhere may point at this configuration folder.
            roots = {w.root for w in self.workspaces() if w.config_dir == workspace.config_dir}
            found = [path for root in sorted(roots) for path in self.trees.files_under(root)]
            for path in (*found, *self.files.unsaved):
                if path not in members and not path.endswith(_NEVER_OURS):
                    home, kind, _ = self.locate(path)
                    if kind and home and home.config_dir == workspace.config_dir:
                        members[path] = kind
        return self._members[workspace]

    def namesake_with(
        self, workspace: Workspace, catalog: Catalog, name: str
    ) -> tuple[Workspace, Tool] | None:
        """Another workspace in sight whose trailmap of the same id has the tool."""
        self.trees.files_under(workspace.root)
        for root in set(self.trees.roots) - self._searched:
            self._searched.add(root)
            self.workspaces_under(root)
        for other in self.workspaces():
            if self.files.is_dir(os.path.join(other.config_dir, TRAILMAPS, catalog.id)):
                namesake = self.snapshot(other).catalog(catalog.id)
                if namesake and (tool := namesake.resolve(name)):
                    return other, tool
        return None

    def set_unsaved(self, path: str, text: str | None) -> None:
        """None returns the file to what the disk says."""
        _, kind, _ = self.locate(path)
        matters = kind is not FileKind.TRAIL and (kind is not None or self.files.was_seen(path))
        before = self._meaning(path) if matters else None
        if (text is None) is (path in self.files.unsaved):
            self._members.clear()
        if text is None:
            self.files.unsaved.pop(path, None)
            self.sources.forget_trail(path)
        else:
            self.files.unsaved[path] = text
        self.revision += kind is not None
        if matters and self._meaning(path) != before:
            self._invalidate()

    def refresh(self, scans: dict[str, list[str]] | None = None) -> None:
        """Catches up with the files that we have looked at, and with newer walks of some roots."""
        came_or_went = [
            path for scan in (scans or {}).items() for path in self.trees.replace(*scan)
        ]
        if came_or_went:
            self._members.clear()
        changed = [*self.files.refresh(), *came_or_went]
        self.revision += bool(changed)
        if not all(path.endswith("trail.yaml") for path in changed):
            self._invalidate()

    def _config_dir_in(self, settings_file: str) -> str | None:
        return self.sources.document(settings_file, FileKind.SETTINGS).values.get("config_dir")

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
        self._locations.clear()
        self._searched.clear()
        self._snapshots.clear()
        self._members.clear()
        self.generation += 1
        self.revision += 1
