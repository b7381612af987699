"""The names that may stand where a format or a tool asks for one."""

import os
from collections.abc import Iterable

from trailblaze_lsp.catalog import devices, drivers, framework
from trailblaze_lsp.ide.expected import Expected, trail_for_editing
from trailblaze_lsp.ide.symbols import Sort
from trailblaze_lsp.ide.uses import uses_in
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.rules.explanations import EXPLANATIONS
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

# Each name, with what to say about it.
Known = dict[str, str]


def fixed_names(role: str) -> Known:
    """Those that are the same in every workspace."""
    current = [key for key in framework.PLATFORM_OF_DRIVER if key not in framework.RETIRED_DRIVERS]
    match role:
        case Names.DRIVER_NAME:
            names = framework.DRIVER_BY_NAME.items()
            return {
                name: framework.PLATFORM_OF_DRIVER[key] for name, key in names if key in current
            }
        case Names.DRIVER_KEY:
            return _bare(key for key in drivers.KEYS if key not in framework.RETIRED_DRIVERS)
        case Names.PLATFORM:
            return _bare(drivers.DEFAULT_DRIVERS)
        case Names.CLASSIFIER | Names.SLOT:
            return _bare(devices.STOCK)
        case Names.RULE:
            return {str(code): about.meaning for code, about in EXPLANATIONS.items()}
    return {}


def known_names(project: Project, path: str, role: str, expected: Expected) -> Known:
    workspace, kind, trailmap_id = project.locate(path)
    snapshot, catalog = project.snapshot(workspace), expected.catalogs[0]
    library = snapshot.library
    match role:
        case Names.TOOL:
            return {
                name: t.description
                for name in catalog.current_names
                if (t := catalog.resolve(name))
            }
        case Names.OWN_TOOL:
            return {
                name: tool.description for name, tool in catalog.trailmap.contents.tools.items()
            }
        case Names.TARGET:
            manifests = (library.trailmaps[name].manifest for name in library.targets.values())
            return {manifest.target_id or "": manifest.description for manifest in manifests}
        case Names.TRAILMAP:
            wants_targets = kind is FileKind.WORKSPACE_CONFIG
            return {
                name: library.trailmaps[name].manifest.description
                for name in library.dependable
                if name != trailmap_id
                and not (wants_targets and library.trailmaps[name].is_library)
            }
        case Names.TOOLSET:
            return {name: toolset.description for name, toolset in library.toolsets.items()}
        case Names.WAYPOINT:
            return {name: w.values.get("description", "") for name, w in library.waypoints.items()}
        case Names.MEMORY_KEY if kind is FileKind.TRAIL:
            return memory_keys(project, path)
        case Names.SLOT | Names.MEMBER if kind is FileKind.TRAIL:
            return _device_names(project, path, role)
        case Names.PATH_IN_TRAILMAP | Names.PATH_BESIDE:
            is_beside = role == Names.PATH_BESIDE or not catalog.trailmap.path
            folder = os.path.dirname(path) if is_beside else catalog.trailmap.folder
            found = project.files.walk(folder) if trailmap_id else ()
            return _bare(
                os.path.relpath(p, folder).replace(os.sep, "/") for p in found if p != path
            )
    return fixed_names(role)


def memory_keys(project: Project, path: str) -> Known:
    """Those that the trail's target documents, and those that the trail sets or reads."""
    trail = trail_for_editing(project, path)
    catalog = project.snapshot(project.locate(path).workspace).target(trail.config.get("target"))[0]
    known = {key: f"Declared by {owners[0]}." for key, owners in catalog.memory_keys.items()}
    written = [use for use in uses_in(project, path) if use.symbol.sort is Sort.MEMORY_KEY]
    known |= {use.symbol.name: "Stored by this trail." for use in written if use.is_definition}
    return known | dict.fromkeys(trail.config.get("memory") or (), "Set in `config.memory`.")


def _device_names(project: Project, path: str, role: str) -> Known:
    trail = trail_for_editing(project, path)
    declared = devices.declared_devices(trail.config)
    if role == Names.MEMBER:
        return {m.name: m.classifier for _, members in declared.configurations for m in members}
    used = (slot for placed in trail.steps for slot in placed.step.slots)
    return _bare((*(trail.config.get("devices") or ()), *used, *devices.STOCK))


def _bare(names: Iterable[str]) -> Known:
    return dict.fromkeys(names, "")
