"""One consistent view of a workspace, and the catalog that each trail gets from it."""

from typing import NamedTuple

from trailblaze_lsp.catalog.framework import DEFAULT_TARGET
from trailblaze_lsp.catalog.library import Library
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.settings import Settings
from trailblaze_lsp.text.findings import first_error
from trailblaze_lsp.text.wording import did_you_mean
from trailblaze_lsp.workspace.discovery import SETTINGS_FILE, Workspace
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.loader import Loader
from trailblaze_lsp.workspace.sources import Sources


class Target(NamedTuple):
    catalog: Catalog
    # Why the machine that runs the trail may use another target; None if it cannot.
    doubt: str | None = None


Targets = tuple[tuple[Catalog, ...], str | None]


class Snapshot:
    """`workspace` is None for a lone trail, which has the framework and the default target."""

    def __init__(self, workspace: Workspace | None, sources: Sources) -> None:
        self.workspace = workspace
        self.settings = _read_settings(workspace, sources)
        loader = Loader(workspace, sources, self.settings) if workspace else None
        self.library = loader.load() if loader else Library()
        # The files in the configuration folder that make up the library.
        self.kinds: dict[str, FileKind] = loader.kinds if loader else {}
        self._targets: dict[object, Targets] = {}
        self._catalogs: dict[str, Catalog] = {}

    def catalog(self, trailmap_id: str) -> Catalog | None:
        if trailmap_id not in self._catalogs and trailmap_id in self.library.trailmaps:
            self._catalogs[trailmap_id] = Catalog(self.library, trailmap_id)
        return self._catalogs.get(trailmap_id)

    def named_target(self, name: str | None) -> Catalog | None:
        return self.catalog(self.library.targets.get((name or "").lower(), ""))

    def target(self, name: str | None) -> Target:
        """The target of a trail whose `config.target` is `name`. An unknown name falls through."""
        if catalog := self.named_target(name):
            return Target(catalog)
        catalog = self.named_target(self.library.default_target) or self.catalog(DEFAULT_TARGET)
        assert catalog is not None
        return Target(
            catalog, self.explain_target(name) if name else "this trail names no `target`"
        )

    def targets(self, name: str | None, overrides: tuple[str | None, ...]) -> Targets:
        """The catalogs of devices that may each have a target of their own, and any doubt."""
        if (name, overrides) not in self._targets:
            self._targets[name, overrides] = self._find_targets(name, overrides)
        return self._targets[name, overrides]

    def _find_targets(self, name: str | None, overrides: tuple[str | None, ...]) -> Targets:
        found = [self.target(override or name) for override in dict.fromkeys(overrides)]
        doubts = (target.doubt for target in found if target.doubt)
        return tuple(target.catalog for target in found), next(doubts, None)

    def explain_target(self, name: str) -> str:
        """Why `named_target` found nothing."""
        trailmap = self.library.trailmaps.get(name)
        if trailmap and trailmap.manifest.target_id is None:
            return f"`{name}` is a library, not a target"
        if trailmap and trailmap.manifest.target_id == name:
            return f"`{name}` is not listed under `targets` in trailblaze.yaml"
        if self.workspace is None:
            return f"there is no workspace here to define the target `{name}`"
        return f"there is no target `{name}`{did_you_mean(name, self.target_names)}"

    @property
    def target_names(self) -> list[str]:
        trailmaps = (self.library.trailmaps[name] for name in self.library.targets.values())
        return [trailmap.manifest.target_id or "" for trailmap in trailmaps]


def _read_settings(workspace: Workspace | None, sources: Sources) -> Settings:
    if workspace is None or not sources.files.is_file(workspace.settings_file):
        return Settings()
    document = sources.document(workspace.settings_file, FileKind.SETTINGS)
    refusal = first_error(document.findings)
    return Settings(document.values, refusal and f"{SETTINGS_FILE}: {refusal.message}")
