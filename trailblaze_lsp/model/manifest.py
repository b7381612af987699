"""Trailmap manifests and toolsets, from their decoded values."""

from dataclasses import dataclass

from trailblaze_lsp.syntax.nodes import Json

# Platform key to its lists, such as `tool_sets`. A list that is absent or None is inherited.
PlatformMap = dict[str, dict[str, Json]]


@dataclass(frozen=True)
class Manifest:
    id: str
    # The name that trails use; None for a library.
    target_id: str | None
    dependencies: tuple[str, ...]
    exports: tuple[str, ...]
    platforms: PlatformMap
    defaults: PlatformMap
    exempt: bool
    description: str = ""
    memory_keys: tuple[str, ...] = ()
    system_prompt_file: str | None = None


@dataclass(frozen=True)
class Toolset:
    id: str
    tools: tuple[str, ...]
    # Driver keys and their aliases; empty means every driver.
    driver_keys: tuple[str, ...]
    always_enabled: bool
    description: str = ""
    memory_keys: tuple[str, ...] = ()
    # None for a bundled one.
    path: str | None = None


def read_manifest(trailmap_id: str, values: dict[str, Json]) -> Manifest:
    target = values.get("target")
    return Manifest(
        id=trailmap_id,
        target_id=None if target is None else target.get("id") or trailmap_id,
        dependencies=tuple(values.get("dependencies", ())),
        exports=tuple(values.get("exports") or ()),
        platforms=(values if target is None else target).get("platforms") or {},
        defaults=values.get("defaults") or {},
        exempt=bool(((values.get("trail_validation") or {}).get("exempt") or "").strip()),
        description=(target or {}).get("display_name", ""),
        memory_keys=tuple(values.get("memory") or ()),
        system_prompt_file=(target or {}).get("system_prompt_file"),
    )


def read_toolset(values: dict[str, Json], path: str | None = None) -> Toolset:
    return Toolset(
        id=values["id"],
        tools=tuple(values.get("tools", ())),
        driver_keys=(*(values.get("platforms") or ()), *(values.get("drivers") or ())),
        always_enabled=values.get("always_enabled", False),
        description=values.get("description", ""),
        memory_keys=tuple(values.get("memory") or ()),
        path=path,
    )
