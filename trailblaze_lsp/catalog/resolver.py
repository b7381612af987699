"""One trailmap's view of the tools: what runs, what completion offers, what the agent sees."""

from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from trailblaze_lsp.catalog import drivers, inheritance
from trailblaze_lsp.catalog.absence import Absence, find_absence
from trailblaze_lsp.catalog.drivers import ALL_DRIVERS, SCRIPTLESS, Drivers
from trailblaze_lsp.catalog.framework import PLATFORM_OF_DRIVER
from trailblaze_lsp.catalog.inheritance import Section
from trailblaze_lsp.catalog.library import Library
from trailblaze_lsp.model.manifest import Toolset
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.text.wording import did_you_mean

_AGENT_PLUMBING = "objectiveStatus"


class Origin(StrEnum):
    SCRIPTED = "scripted"
    EXPORTED = "exported"
    FRAMEWORK = "framework"


class Offer(NamedTuple):
    tool: Tool
    # False for a tool that is in no toolset, and so is always there but never advertised.
    declared: bool


class Catalog:
    def __init__(self, library: Library, trailmap_id: str) -> None:
        self.library = library
        self.id = trailmap_id
        self.trailmap = library.trailmaps[trailmap_id]
        self.sections: list[Section] = inheritance.sections(self.trailmap.manifest, library)
        self.drivers: Drivers = frozenset().union(*(s.drivers for s in self.sections))
        self._resolved: dict[str, Tool | None] = {}
        self._absences: dict[str, Absence | None] = {}
        self._dependencies, self._missing = library.closure(trailmap_id)

    def resolve(self, name: str) -> Tool | None:
        """The tool that a call runs. Toolsets do not limit that, except for scripted members."""
        if name not in self._resolved:
            self._resolved[name] = self._find(name)
        return self._resolved[name]

    def origin(self, tool: Tool) -> Origin:
        if tool.implementation is None:
            return Origin.FRAMEWORK
        return Origin.SCRIPTED if tool.owner == self.id else Origin.EXPORTED

    @cached_property
    def gap(self) -> str | None:
        """Why a tool may exist that we do not know; None if the catalog is complete."""
        sources = [self.trailmap.contents, *(trailmap.exported for trailmap in self._dependencies)]
        gaps = [self.fault, self.library.gap, *(source.gap for source in sources)]
        return next(filter(None, gaps), None)

    @cached_property
    def fault(self) -> str | None:
        """Why a stock Trailblaze would not load the trailmap."""
        faults = [trailmap.fault for trailmap in (self.trailmap, *self._dependencies)]
        faults += [f"the dependency `{name}` is no trailmap" for name in self._missing]
        return next(filter(None, faults), None)

    @cached_property
    def offers(self) -> list[Offer]:
        """What `ctx.tools.` lists."""
        declared = set(self._members)
        if not self.drivers:
            # With no platform to go by, only what holds on all of them.
            declared = set.intersection(*(self._declared(driver) for driver in ALL_DRIVERS))
        declared |= self._own.keys() | self._exported.keys()
        in_toolsets = {name for toolset in self.library.toolsets.values() for name in toolset.tools}
        visible_owners = {"", self.id, *(trailmap.manifest.id for trailmap in self._dependencies)}
        return [
            Offer(tool, name in declared)
            for name, tool in sorted(self._runnable.items())
            if name in declared
            or (name not in in_toolsets and (tool.bundled or tool.owner in visible_owners))
            if not tool.removed and (name in self._own or self._suits(tool))
        ]

    def toolbox(self, driver: str) -> list[Tool]:
        """What the agent sees on a driver."""
        names = self._declared(driver) | self._own.keys() | self._exported.keys()
        names -= {name for section in self.sections_of(driver) for name in section.excluded_tools}
        tools = filter(None, map(self.resolve, sorted(names - {_AGENT_PLUMBING})))
        return [t for t in tools if t.surfaced and not t.removed and drivers.fits(t, driver)]

    def drivers_for(self, tools: list[Tool]) -> Drivers:
        """The drivers that the tools claim, narrowed to this trailmap's if it has any."""
        claimed = drivers.claimed_by(tools)
        return claimed & self.drivers or claimed

    def sections_of(self, driver: str) -> list[Section]:
        return [section for section in self.sections if driver in section.drivers]

    def declares(self, name: str) -> bool:
        """Whether a toolset or a platform's `tools` brings the tool, on any of its drivers."""
        return name in self._members

    def absence(self, name: str) -> Absence | None:
        """Where the workspace has a tool that `resolve` did not find."""
        if name not in self._absences:
            self._absences[name] = find_absence(name, self.library, self._dependencies)
        return self._absences[name]

    def explain_missing(self, name: str) -> str:
        """Why `resolve` found nothing, and what to do next."""
        problem = f"no tool `{name}` in trailmap `{self.id}`"
        if name in self.library.retired:
            return f"{problem}: its `tools:` body no longer loads; rewrite it as a scripted tool"
        if absence := self.absence(name):
            return problem + absence.advice
        advice = "define it under tools/, or depend on a trailmap that exports it"
        return problem + did_you_mean(name, self.current_names, advice)

    @cached_property
    def current_names(self) -> list[str]:
        return [name for name, tool in self._runnable.items() if not tool.removed]

    @cached_property
    def memory_keys(self) -> dict[str, list[str]]:
        """Each documented key, with whatever declares it."""
        wanted = {name for section in self.sections for name in section.tool_sets}
        toolsets = (t for t in self.library.toolsets.values() if t.always_enabled or t.id in wanted)
        manifests = (trailmap.manifest for trailmap in (self.trailmap, *self._dependencies))
        owners = {f"the trailmap `{manifest.id}`": manifest.memory_keys for manifest in manifests}
        owners |= {f"the toolset `{toolset.id}`": toolset.memory_keys for toolset in toolsets}
        return {
            key: [owner for owner in owners if key in owners[owner]]
            for keys in owners.values()
            for key in keys
        }

    @cached_property
    def _members(self) -> set[str]:
        return {name for driver in self.drivers for name in self._declared(driver)}

    def _find(self, name: str) -> Tool | None:
        exporters = (each for each in self._dependencies if name in each.manifest.exports)
        describers = (
            each
            for each in self.library.trailmaps.values()
            if name in each.described and name in self._members
        )
        for trailmap in (self.trailmap, *exporters, *describers):
            if tool := trailmap.find(name):
                return tool
        shared = self.library.shared_tools.get(name)
        if (shared and not shared.removed) or name not in self.trailmap.typed:
            return shared
        return replace(shared, removed=False) if shared else self._from_typings(name)

    def _from_typings(self, name: str) -> Tool | None:
        """What the build has beyond our data. Source alone speaks for scripted tools."""
        prefixes = tuple(f"{each}_" for each, t in self.library.trailmaps.items() if t.path)
        if name.startswith(prefixes) or name in self.library.retired or self.absence(name):
            return None
        return replace(self.trailmap.typed[name], from_typings=True)

    @cached_property
    def _own(self) -> dict[str, Tool]:
        return self.trailmap.contents.tools

    @cached_property
    def _exported(self) -> dict[str, Tool]:
        farthest_first = (trailmap.exported.tools for trailmap in reversed(self._dependencies))
        return {name: tool for tools in farthest_first for name, tool in tools.items()}

    @cached_property
    def _runnable(self) -> dict[str, Tool]:
        described = (name for each in self.library.trailmaps.values() for name in each.described)
        names = (
            *self.library.shared_tools,
            *self.trailmap.typed,
            *described,
            *self._exported,
            *self._own,
        )
        return {name: tool for name in names if (tool := self.resolve(name))}

    def _declared(self, driver: str) -> set[str]:
        """The names in the toolsets and platform `tools` that apply on a driver."""
        sections = self.sections_of(driver)
        wanted = {name for section in sections for name in section.tool_sets}
        names = {name for section in sections for name in section.tools}
        for toolset in self.library.toolsets.values():
            if (toolset.always_enabled or toolset.id in wanted) and applies(toolset, driver):
                names.update(toolset.tools)
        return names

    def _suits(self, tool: Tool) -> bool:
        if self.drivers:
            return drivers.fits_any(tool, self.drivers)
        everywhere = {PLATFORM_OF_DRIVER[driver] for driver in ALL_DRIVERS - SCRIPTLESS}
        return not tool.bundled or everywhere <= tool.platforms


def applies(toolset: Toolset, driver: str) -> bool:
    return not toolset.driver_keys or driver in drivers.expand(toolset.driver_keys)
