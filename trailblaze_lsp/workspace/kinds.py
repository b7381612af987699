"""What kind of file a path is, going by where it lies in its workspace."""

import os
from enum import Enum, auto

from trailblaze_lsp.workspace.discovery import (
    CONFIG_FILE,
    MANIFEST_FILE,
    SETTINGS_FILE,
    TRAILMAPS,
    Workspace,
    is_config_dir,
)
from trailblaze_lsp.workspace.files import is_within

_TRAIL_NAMES = ("trail.yaml", "blaze.yaml", CONFIG_FILE)
_NOT_SOURCE = (".d.ts", ".trail.gen.ts")


class FileKind(Enum):
    TRAIL = auto()
    SCRIPT = auto()
    WORKSPACE_CONFIG = auto()
    SETTINGS = auto()
    MANIFEST = auto()
    FLAT_TARGET = auto()
    TOOLSET = auto()
    TOOL_FILE = auto()
    DESCRIPTOR = auto()
    WAYPOINT = auto()
    # Trailblaze reads neither of these.
    SHORTCUT = auto()
    MISPLACED = auto()


# Where each suffix belongs.
HOMES = {".tool.yaml": "tools", ".trailhead.yaml": "trailheads"}
_BESIDE_TRAILMAPS = (FileKind.TRAIL, FileKind.TOOLSET, FileKind.TOOL_FILE, FileKind.WAYPOINT)


def is_trail_name(name: str) -> bool:
    return name.endswith(".trail.yaml") or name in _TRAIL_NAMES


def locate(path: str, workspace: Workspace | None) -> tuple[FileKind | None, str | None]:
    """The file's kind, or None if it is not ours, and the id of the trailmap that holds it."""
    folder, _, name = path.rpartition(os.sep)
    if name == SETTINGS_FILE:
        return FileKind.SETTINGS, None
    if name == CONFIG_FILE and (
        is_config_dir(folder) or (workspace and folder == workspace.config_dir)
    ):
        return FileKind.WORKSPACE_CONFIG, None
    if not workspace or not is_within(folder, workspace.config_dir):
        return _anywhere(name), None
    parts = path[len(workspace.config_dir) + 1 :].split(os.sep)
    if parts[0] == "dist" or "node_modules" in parts or ".trailblaze" in parts:
        return None, None
    if parts[0] == TRAILMAPS and len(parts) > 2:
        return kind_in_trailmap(parts[2:]), parts[1]
    if parts[0] == "targets" and len(parts) == 2 and name.endswith(".yaml"):
        return FileKind.FLAT_TARGET, None
    kind = kind_in_trailmap(parts)
    return kind if kind in _BESIDE_TRAILMAPS else None, None


def kind_in_trailmap(parts: list[str]) -> FileKind | None:
    """`parts` is the path from the trailmap's folder."""
    top, name = parts[0], parts[-1]
    if name.endswith((".ts", ".js")):
        return None if name.endswith(_NOT_SOURCE) else FileKind.SCRIPT
    if not name.endswith(".yaml") or name == "pnpm-lock.yaml":
        return None
    if parts == [MANIFEST_FILE]:
        return FileKind.MANIFEST
    if name.endswith(".shortcut.yaml"):
        return FileKind.SHORTCUT
    for suffix, home in HOMES.items():
        if name.endswith(suffix):
            return FileKind.TOOL_FILE if top == home else FileKind.MISPLACED
    return _anywhere(name) or {"toolsets": FileKind.TOOLSET, "tools": FileKind.DESCRIPTOR}.get(top)


def _anywhere(name: str) -> FileKind | None:
    if is_trail_name(name):
        return FileKind.TRAIL
    return FileKind.WAYPOINT if name.endswith(".waypoint.yaml") else None
