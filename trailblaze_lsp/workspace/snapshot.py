"""One consistent view of a workspace, and the catalog that each trail gets from it."""

from typing import NamedTuple

from trailblaze_lsp.catalog.framework import DEFAULT_TARGET
from trailblaze_lsp.catalog.library import Library
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.text.wording import did_you_mean
from trailblaze_lsp.workspace.discovery import Workspace


class Target(NamedTuple):
    catalog: Catalog
    # Why the machine that runs the trail may use another target; None if it cannot.
    doubt: str | None = None


class Snapshot:
    """`workspace` is None for a lone trail, which has the framework and the default target."""

    def __init__(self, workspace: Workspace | None, library: Library) -> None:
        self.workspace = workspace
        self.library = library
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

    def explain_target(self, name: str) -> str:
        """Why `named_target` found nothing."""
        trailmap = self.library.trailmaps.get(name)
        if trailmap and trailmap.manifest.target_id is None:
            return f"`{name}` is a library, not a target"
        if trailmap and trailmap.manifest.target_id == name:
            return f"`{name}` is not listed under `targets` in trailblaze.yaml"
        if self.workspace is None:
            return f"there is no workspace here to define the target `{name}`"
        names = (
            self.library.trailmaps[i].manifest.target_id for i in self.library.targets.values()
        )
        return f"there is no target `{name}`{did_you_mean(name, filter(None, names))}"
