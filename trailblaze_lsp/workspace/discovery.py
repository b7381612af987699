"""Which workspace a folder belongs to."""

import os
from collections.abc import Callable
from typing import NamedTuple

from trailblaze_lsp.workspace.files import Files, normalise

CONFIG_FILE = "trailblaze.yaml"
SETTINGS_FILE = "trailblaze-lsp.yaml"
MANIFEST_FILE = "trailmap.yaml"
TRAILMAPS = "trailmaps"
LAYOUTS = ("trailblaze-config", os.path.join("trails", "config"))

_LAYOUT_ENDINGS = tuple(os.sep + layout for layout in LAYOUTS)


class Workspace(NamedTuple):
    root: str
    config_dir: str
    config_file: str

    @property
    def settings_file(self) -> str:
        return os.path.join(self.root, SETTINGS_FILE)


def find_workspace(
    folder: str, files: Files, config_dir_in: Callable[[str], str | None]
) -> Workspace | None:
    """The nearest one at or above the folder, unless `TRAILBLAZE_CONFIG_DIR` names another.

    `config_dir_in` reads that setting from a settings file.
    """
    nearest = _nearest(folder, files, config_dir_in)
    if nearest is None and (real := normalise(os.path.realpath(folder))) != folder:
        nearest = _nearest(real, files, config_dir_in)
    chosen = os.environ.get("TRAILBLAZE_CONFIG_DIR")
    if not chosen or not files.is_dir(config_dir := normalise(chosen)):
        return nearest
    config_file = os.path.join(config_dir, CONFIG_FILE)
    if nearest and not files.is_file(config_file):
        config_file = nearest.config_file
    return Workspace(
        nearest.root if nearest else os.path.dirname(config_dir), config_dir, config_file
    )


def is_config_dir(folder: str) -> bool:
    return folder.endswith(_LAYOUT_ENDINGS)


def _nearest(
    folder: str, files: Files, config_dir_in: Callable[[str], str | None]
) -> Workspace | None:
    # Lone trails can have settings too.
    with_settings = None
    while True:
        candidates = [os.path.join(folder, layout) for layout in LAYOUTS]
        if files.is_file(settings := os.path.join(folder, SETTINGS_FILE)):
            named = config_dir_in(settings)
            if named and files.is_dir(config_dir := normalise(os.path.join(folder, named))):
                return _at(folder, config_dir)
            with_settings = with_settings or _at(folder, candidates[0])
        found = [c for c in candidates if files.is_file(os.path.join(c, CONFIG_FILE))]
        if found := found or [c for c in candidates if files.is_dir(os.path.join(c, TRAILMAPS))]:
            return _at(folder, found[0])
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return with_settings


def _at(root: str, config_dir: str) -> Workspace:
    return Workspace(root, config_dir, os.path.join(config_dir, CONFIG_FILE))
