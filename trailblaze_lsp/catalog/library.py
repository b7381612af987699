"""Everything that one workspace adds to the framework, before any trailmap's view of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.model.manifest import Manifest, Toolset
from trailblaze_lsp.model.tool import Tool


class Contents(NamedTuple):
    tools: dict[str, Tool]
    # Why there may be more tools than these; None when every file was read.
    gap: str | None = None


@dataclass(eq=False)
class Trailmap:
    manifest: Manifest
    # Parsing TypeScript is the cost of indexing, so it waits until a catalog needs it. Given names,
    # this skips the files that cannot declare one of them.
    read_scripts: Callable[[tuple[str, ...] | None], Contents] = lambda _names: Contents({})
    read_typed_names: Callable[[], frozenset[str]] = frozenset
    # The tools that YAML descriptors name. Only these can be members of a toolset.
    described: frozenset[str] = frozenset()
    # Why Trailblaze would refuse the trailmap, whose manifest may also say more than we read.
    fault: str | None = None

    @cached_property
    def contents(self) -> Contents:
        return self.read_scripts(None)

    @cached_property
    def exported(self) -> Contents:
        names = self.manifest.exports
        tools, gap = self.read_scripts(names) if names else ({}, None)
        return Contents({name: tools[name] for name in names if name in tools}, gap)

    @cached_property
    def typed_names(self) -> frozenset[str]:
        """The tools in the typings that Trailblaze generated, which knows its own build."""
        return self.read_typed_names()

    def tools_in(self, path: str) -> list[Tool]:
        tools = self.contents.tools.values()
        return [tool for tool in tools if tool.implementation and tool.implementation.path == path]


@dataclass(eq=False)
class Library:
    """With no arguments, the framework alone. It is filled in while loading, then only read."""

    trailmaps: dict[str, Trailmap] = field(
        default_factory=lambda: {name: Trailmap(m) for name, m in framework.manifests().items()}
    )
    # The tools that every session has: the framework's and the workspace's Kotlin ones.
    shared_tools: dict[str, Tool] = field(default_factory=lambda: dict(framework.tools()))
    toolsets: dict[str, Toolset] = field(default_factory=lambda: dict(framework.toolsets()))
    # The trailmaps that `trailblaze.yaml` loads; empty loads all.
    listed_targets: tuple[str, ...] = ()
    default_target: str | None = None
    # Tools whose files Trailblaze no longer loads.
    retired: set[str] = field(default_factory=set)
    gap: str | None = None

    def closure(self, trailmap_id: str) -> tuple[list[Trailmap], list[str]]:
        """The dependencies, breadth first and once each, and the ids that name no trailmap."""
        order, missing = [trailmap_id], []
        for current in order:
            if trailmap := self.trailmaps.get(current):
                order += [
                    d for d in dict.fromkeys(trailmap.manifest.dependencies) if d not in order
                ]
            else:
                missing.append(current)
        return [self.trailmaps[name] for name in order[1:] if name in self.trailmaps], missing

    @cached_property
    def targets(self) -> dict[str, str]:
        """Each loaded target's lower-cased name, and the id of its trailmap."""
        loaded = {framework.DEFAULT_TARGET, *(self.listed_targets or self.trailmaps)}
        for listed in self.listed_targets:
            loaded.update(trailmap.manifest.id for trailmap in self.closure(listed)[0])
        return {
            trailmap.manifest.target_id.lower(): name
            for name, trailmap in self.trailmaps.items()
            if trailmap.manifest.target_id and name in loaded
        }
