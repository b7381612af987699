"""Everything that one workspace adds to the framework, before any trailmap's view of it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.model.manifest import Manifest, Toolset, read_manifest
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json


class Contents(NamedTuple):
    tools: dict[str, Tool]
    # Why there may be more tools than these; None when every file was read.
    gap: str | None = None
    # Every tool of each name that is defined more than once.
    repeated: dict[str, list[Tool]] | None = None

    @staticmethod
    def of(tools: list[Tool], gap: str | None = None) -> "Contents":
        by_name = {tool.name: tool for tool in tools}
        names = {tool.name for tool in tools if by_name[tool.name] is not tool}
        return Contents(by_name, gap, {n: [t for t in tools if t.name == n] for n in names})


class Waypoint(NamedTuple):
    path: str
    # `id`, `description`, `route`, and each classifier's variant.
    values: dict[str, Json]
    loads: bool


@dataclass(eq=False)
class Trailmap:
    manifest: Manifest
    # Of its manifest; None for a bundled one.
    path: str | None = None
    # A file in `targets/`, which no trailmap can depend on.
    is_flat: bool = False
    # Given names, this may leave out other tools.
    read_scripts: Callable[[tuple[str, ...] | None], Contents] = lambda _names: Contents({})
    # The names that its scripts seem to declare, found without parsing them.
    scan_names: Callable[[], Iterable[str]] | None = None
    read_typings: Callable[[], dict[str, Tool]] = dict
    # The tools that YAML descriptors name. Only these can be members of a toolset.
    described: frozenset[str] = frozenset()
    # Why Trailblaze would refuse the trailmap, whose manifest may also say more than we read.
    fault: str | None = None

    @staticmethod
    def unseen(name: str) -> "Trailmap":
        """A trailmap of a custom build, which may be a target and may export anything."""
        contents = Contents({}, f"`{name}` is a trailmap of your custom build")
        return Trailmap(read_manifest(name, {"target": {}}), read_scripts=lambda _names: contents)

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path or "")

    @property
    def is_library(self) -> bool:
        return self.manifest.target_id is None

    @cached_property
    def contents(self) -> Contents:
        return self.read_scripts(None)

    @cached_property
    def exported(self) -> Contents:
        names = self.manifest.exports
        tools, gap, _ = self.read_scripts(names) if names or not self.path else Contents({})
        return Contents({name: tools[name] for name in names if name in tools}, gap)

    @cached_property
    def typed(self) -> dict[str, Tool]:
        """The tools in the typings that Trailblaze generated, which knows its own build."""
        return self.read_typings()

    def find(self, name: str) -> Tool | None:
        return self.read_scripts((name,)).tools.get(name)

    def tools_in(self, path: str) -> list[Tool]:
        return self._by_path.get(path, [])

    @cached_property
    def _by_path(self) -> dict[str, list[Tool]]:
        by_path = defaultdict(list)
        for tool in self.contents.tools.values():
            for each in (self.contents.repeated or {}).get(tool.name, [tool]):
                by_path[each.implementation.path if each.implementation else ""].append(each)
        return by_path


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
    # Tools whose files Trailblaze no longer loads, with those files.
    retired: dict[str, str] = field(default_factory=dict)
    # The files that define each `("tool", id)` and `("toolset", id)`; the last one wins.
    definitions: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    read_waypoints: Callable[[], dict[str, Waypoint]] = dict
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

    def toolsets_with(self, name: str) -> tuple[Toolset, ...]:
        return tuple(toolset for toolset in self.toolsets.values() if name in toolset.tools)

    @cached_property
    def likely_owners(self) -> dict[str, list[Trailmap]]:
        """For a tool's name, every trailmap that can `find` it, and perhaps more."""
        owners: dict[str, list[Trailmap]] = {}
        for each in self.trailmaps.values():
            for name in set(each.scan_names() if each.scan_names else each.contents.tools):
                owners.setdefault(name, []).append(each)
        return owners

    @cached_property
    def dependable(self) -> list[str]:
        """The ids that `dependencies` may list."""
        flat = {framework.DEFAULT_TARGET, *(n for n, t in self.trailmaps.items() if t.is_flat)}
        return [name for name in self.trailmaps if name not in flat]

    @cached_property
    def waypoints(self) -> dict[str, Waypoint]:
        return self.read_waypoints()

    @cached_property
    def targets(self) -> dict[str, str]:
        """Each loaded target's lower-cased name, and the id of its trailmap."""
        loaded = {framework.DEFAULT_TARGET, *(self.listed_targets or self.trailmaps)}
        for listed in self.listed_targets:
            loaded.update(trailmap.manifest.id for trailmap in self.closure(listed)[0])
        return {
            trailmap.manifest.target_id.lower(): name
            # A trailmap wins over a flat target of its name.
            for name, trailmap in sorted(self.trailmaps.items(), key=lambda e: not e[1].is_flat)
            if trailmap.manifest.target_id and (name in loaded or trailmap.is_flat)
        }
