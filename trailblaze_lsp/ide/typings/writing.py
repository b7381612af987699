"""Puts a workspace's typings on disk, and never replaces a file that is not ours."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from trailblaze_lsp.catalog.library import Library
from trailblaze_lsp.ide.typings import declarations
from trailblaze_lsp.model.typings import CLIENT_FILE, OUR_HEADER
from trailblaze_lsp.workspace.discovery import TRAILMAPS, Workspace
from trailblaze_lsp.workspace.files import UnreadableError, read_text
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.writing import write_atomically

_HEADER = f"{OUR_HEADER} Edits are lost; delete this line to keep them.\n"
_SDK_FOLDER = os.path.join(".trailblaze", "sdk", "dist")


@dataclass
class Typings:
    """What became of each file, by its path."""

    written: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # Each with the reason: the files that are not ours to replace, and those we could not write.
    refused: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


def write_typings(project: Project, workspace: Workspace, *, only_ours: bool) -> Typings:
    """With `only_ours`, it refreshes just the trailmaps whose typings we wrote before."""
    base, typings = os.path.dirname(workspace.config_dir), Typings()
    sdk_folder = os.path.join(base, _SDK_FOLDER)
    sdk_index = os.path.join(sdk_folder, declarations.SDK_INDEX)
    trailmaps = os.path.join(workspace.config_dir, TRAILMAPS)
    folders = {n: os.path.join(trailmaps, n, "tools") for n in project.files.entries(trailmaps)}
    if only_ours:
        folders = {n: f for n, f in folders.items() if _is_ours(os.path.join(f, CLIENT_FILE))}
        if not folders and not _is_ours(sdk_index):
            return typings
    snapshot, texts = project.snapshot(workspace), {}
    for name, folder in sorted(folders.items()):
        catalog = snapshot.catalog(name)
        if catalog and catalog.trailmap.folder == os.path.dirname(folder):
            texts[os.path.join(folder, CLIENT_FILE)] = declarations.client(catalog)
            texts[os.path.join(folder, "tsconfig.json")] = declarations.tsconfig(folder, sdk_folder)
    if reason := _refusal(sdk_index, base):
        # The other files of our SDK would not fit someone else's.
        typings.refused[sdk_index] = reason
    elif texts or only_ours:
        sdk = declarations.sdk(has_subprocess=_has_subprocess(snapshot.library))
        texts |= {os.path.join(sdk_folder, name): text for name, text in sdk.items()}
    for path, text in texts.items():
        _write(path, (_HEADER + text).encode(errors="replace"), base, typings)
    return typings


def _has_subprocess(library: Library) -> bool:
    tools = (tool for each in library.trailmaps.values() for tool in each.contents.tools.values())
    return any(tool.implementation and tool.implementation.subprocess for tool in tools)


def _write(path: str, content: bytes, base: str, typings: Typings) -> None:
    try:
        if reason := _refusal(path, base):
            typings.refused[path] = reason
        elif os.path.exists(path) and Path(path).read_bytes() == content:
            typings.unchanged.append(path)
        else:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            write_atomically(path, content)
            typings.written.append(path)
    except OSError as problem:
        typings.failed[path] = problem.strerror or str(problem)


def _refusal(path: str, base: str) -> str | None:
    direct = os.path.join(os.path.realpath(base), os.path.relpath(path, base))
    if os.path.normcase(os.path.realpath(path)) != os.path.normcase(direct):
        return "it is a link, or in a linked folder"
    if os.path.lexists(path) and not _is_ours(path):
        return "trailblaze-lsp did not write it; delete it to get ours"
    return None


def _is_ours(path: str) -> bool:
    try:
        return os.path.isfile(path) and read_text(path).startswith(OUR_HEADER)
    except UnreadableError:
        return False
