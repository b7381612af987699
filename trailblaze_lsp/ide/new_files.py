"""New trails and tools, and a trail's target."""

import os
import re

from trailblaze_lsp.catalog.framework import PLATFORM_OF_DRIVER
from trailblaze_lsp.catalog.library import Trailmap
from trailblaze_lsp.ide.rename import RESERVED
from trailblaze_lsp.ide.scaffold import new_tool_source
from trailblaze_lsp.model.trail_config import ARG_NAME
from trailblaze_lsp.syntax.nodes import Mapping, Sequence
from trailblaze_lsp.syntax.yaml_cursor import Link
from trailblaze_lsp.syntax.yaml_edits import add_entries, as_yaml, fill_null
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
from trailblaze_lsp.text.edits import Edit, insertion, newline_of
from trailblaze_lsp.text.wording import listed
from trailblaze_lsp.workspace.discovery import LAYOUTS
from trailblaze_lsp.workspace.files import is_within
from trailblaze_lsp.workspace.snapshot import Snapshot

_TRAIL_NAME = re.compile(r"\w[\w .-]*(?:/\w[\w .-]*)*")


class RefusedError(Exception):
    """The message says why, for the user."""


def new_trail(snapshot: Snapshot, folder: str, name: str, target: str | None) -> tuple[str, str]:
    """Its path and text. It goes in `folder`, unless that is no place for trails."""
    stem, workspace = name.strip().removesuffix(".yaml").removesuffix(".trail"), snapshot.workspace
    if not _TRAIL_NAME.fullmatch(stem):
        raise RefusedError("A trail's name has only letters, digits, spaces, `.`, `-` and `/`.")
    if workspace and (folder == workspace.root or is_within(folder, workspace.config_dir)):
        has_folder = workspace.config_dir.endswith(LAYOUTS[1])
        folder = os.path.dirname(workspace.config_dir) if has_folder else workspace.root
    own = [t.manifest.target_id for t in own_trailmaps(snapshot, flat=True) if not t.is_library]
    catalog, doubt = snapshot.target(target or (own[0] if len(own) == 1 else None))
    if target and doubt:
        raise RefusedError(f"Cannot use that target: {doubt}.")
    platforms = [PLATFORM_OF_DRIVER[min(s.drivers)] for s in catalog.sections if s.drivers]
    config = {"title": os.path.basename(stem)} | (
        {} if doubt else {"target": catalog.trailmap.manifest.target_id}
    )
    devices = "".join(f"    {platform}: {{}}\n" for platform in dict.fromkeys(platforms))
    text = "config:\n" + "".join(f"  {key}: {as_yaml(value)}\n" for key, value in config.items())
    text += f"  devices:\n{devices}" if devices and not doubt else ""
    text += "\ntrail:\n  - step: Say what to do first\n\n  - verify: Say what should then be true\n"
    return os.path.join(folder, *f"{stem}.trail.yaml".split("/")), text


def new_tool(snapshot: Snapshot, name: str, trailmap_id: str | None) -> tuple[str, str]:
    """Its path and text."""
    own = {trailmap.manifest.id: trailmap for trailmap in own_trailmaps(snapshot)}
    chosen = trailmap_id or (next(iter(own)) if len(own) == 1 else "")
    catalog = snapshot.catalog(chosen)
    if chosen not in own or catalog is None:
        raise RefusedError(
            f"Choose a trailmap: {listed(own)}." if own else "This workspace has no trailmap."
        )
    if not ARG_NAME.fullmatch(name) or name in RESERVED:
        raise RefusedError("A tool's name has only letters, digits and `_`, and is no keyword.")
    if catalog.resolve(name):
        raise RefusedError(f"`{chosen}` already has a tool `{name}`.")
    return os.path.join(own[chosen].folder, "tools", f"{name}.ts"), new_tool_source(name, None)


def own_trailmaps(snapshot: Snapshot, *, flat: bool = False) -> list[Trailmap]:
    return [t for t in snapshot.library.trailmaps.values() if t.path and (flat or not t.is_flat)]


def target_edit(text: str, target: str) -> Edit:
    root, written = parse_yaml(text, tokens=True).root, as_yaml(target)
    holder = next(iter(root.items), None) if isinstance(root, Sequence) else root
    edit = None
    if isinstance(holder, Mapping) and (value := holder.at("config", "target")):
        edit = (
            Edit(value.span, written)
            if value.end > value.start
            else fill_null(text, value, written)
        )
    elif isinstance(holder, Mapping) and "config" in holder.entries:
        edit = add_entries(text, Link(holder, *holder.entries["config"]), [f"target: {written}"])
    elif isinstance(root, Mapping) and not root.is_flow:
        edit = insertion(
            root.start, f"config:\n  target: {written}\n".replace("\n", newline_of(text))
        )
    if edit is None:
        raise RefusedError("The target cannot be set until the trail has a `config` that parses.")
    return edit
