"""Which workspace a path belongs to, and what kind of file it is there."""

import os
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from trailblaze_lsp.workspace.files import PRUNED, Files, is_within, normalise

CONFIG_FILE = "trailblaze.yaml"
MANIFEST_FILE = "trailmap.yaml"
TRAILMAPS = "trailmaps"

_LAYOUTS = ("trailblaze-config", os.path.join("trails", "config"))
_TRAIL_NAMES = ("trail.yaml", "blaze.yaml", CONFIG_FILE)
_NOT_SOURCE = (".d.ts", ".trail.gen.ts")
_NOT_DESCRIPTORS = (".trailhead.yaml", ".shortcut.yaml", ".waypoint.yaml", "pnpm-lock.yaml")


class FileKind(Enum):
    TRAIL = auto()
    SCRIPT = auto()
    WORKSPACE_CONFIG = auto()
    MANIFEST = auto()
    TOOLSET = auto()
    TOOL_FILE = auto()
    DESCRIPTOR = auto()


class Workspace(NamedTuple):
    root: str
    config_dir: str
    config_file: str


def find_workspace(folder: str, files: Files) -> Workspace | None:
    """The nearest one at or above the folder, unless `TRAILBLAZE_CONFIG_DIR` names another."""
    nearest = _nearest(folder, files) or _nearest(normalise(os.path.realpath(folder)), files)
    chosen = os.environ.get("TRAILBLAZE_CONFIG_DIR")
    if not chosen or not files.is_dir(config_dir := normalise(chosen)):
        return nearest
    config_file = os.path.join(config_dir, CONFIG_FILE)
    if nearest and not files.is_file(config_file):
        config_file = nearest.config_file
    return Workspace(
        nearest.root if nearest else os.path.dirname(config_dir), config_dir, config_file
    )


def _nearest(folder: str, files: Files) -> Workspace | None:
    while True:
        candidates = [os.path.join(folder, layout) for layout in _LAYOUTS]
        found = [c for c in candidates if files.is_file(os.path.join(c, CONFIG_FILE))]
        if found := found or [c for c in candidates if files.is_dir(os.path.join(c, TRAILMAPS))]:
            return Workspace(folder, found[0], os.path.join(found[0], CONFIG_FILE))
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return None


def is_config_dir(folder: str) -> bool:
    return folder.endswith(tuple(os.sep + layout for layout in _LAYOUTS))


def config_dirs_under(root: str) -> list[str]:
    return [folder for folder, _ in walk_tree(root) if is_config_dir(folder)]


def is_trail_name(name: str) -> bool:
    return name.endswith(".trail.yaml") or name in _TRAIL_NAMES


def locate(path: str, workspace: Workspace | None) -> tuple[FileKind | None, str | None]:
    """The file's kind, or None if it is not ours, and the id of the trailmap that holds it."""
    folder, name = os.path.split(path)
    if name == CONFIG_FILE and (
        is_config_dir(folder) or (workspace and folder == workspace.config_dir)
    ):
        return FileKind.WORKSPACE_CONFIG, None
    if not workspace or not is_within(folder, workspace.config_dir):
        return FileKind.TRAIL if is_trail_name(name) else None, None
    parts = path[len(workspace.config_dir) + 1 :].split(os.sep)
    if parts[0] == "dist" or "node_modules" in parts or ".trailblaze" in parts:
        return None, None
    if parts[0] != TRAILMAPS or len(parts) < 3:
        kind = kind_in_trailmap(parts)
        return kind if kind in (
            FileKind.TRAIL,
            FileKind.TOOLSET,
            FileKind.TOOL_FILE,
        ) else None, None
    return kind_in_trailmap(parts[2:]), parts[1]


def kind_in_trailmap(parts: list[str]) -> FileKind | None:
    """`parts` is the path from the trailmap's folder."""
    top, name = parts[0], parts[-1]
    if is_trail_name(name):
        return FileKind.TRAIL
    if parts == [MANIFEST_FILE]:
        return FileKind.MANIFEST
    if name.endswith((".ts", ".js")):
        return None if name.endswith(_NOT_SOURCE) else FileKind.SCRIPT
    if not name.endswith(".yaml"):
        return None
    if top == "toolsets":
        return FileKind.TOOLSET
    if (top, name.rpartition(".")[0].rpartition(".")[2]) in (
        ("tools", "tool"),
        ("trailheads", "trailhead"),
    ):
        return FileKind.TOOL_FILE
    return FileKind.DESCRIPTOR if top == "tools" and not name.endswith(_NOT_DESCRIPTORS) else None


def walk_tree(root: str) -> Iterator[tuple[str, list[str]]]:
    """Each folder that can hold trails, with its files. Links are not followed."""
    pending = [root]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(folder) as scan:
                entries = sorted((e for e in scan if not e.is_symlink()), key=lambda e: e.name)
        except OSError:
            continue
        yield folder, [entry.path for entry in entries if entry.is_file()]
        pending += [e.path for e in reversed(entries) if e.is_dir() and e.name not in PRUNED]
