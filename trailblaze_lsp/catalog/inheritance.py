"""A trailmap's platform sections, with what its dependencies' `defaults` fill in."""

from typing import NamedTuple

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.drivers import Drivers
from trailblaze_lsp.catalog.library import Library
from trailblaze_lsp.model.manifest import Manifest
from trailblaze_lsp.syntax.nodes import Json


class Section(NamedTuple):
    key: str
    drivers: Drivers
    tool_sets: list[str]
    tools: list[str]
    excluded_tools: list[str]
    app_ids: list[str]


def sections(manifest: Manifest, library: Library) -> list[Section]:
    """Each field comes whole from the first layer that sets it."""
    providers = _by_priority(manifest, library)
    resolved = []
    for key, own in manifest.platforms.items():
        layers = [own, *(provider.defaults.get(key, {}) for provider in providers)]
        named, *lists = (_first(layers, name) for name in Section._fields[1:])
        resolved.append(Section(key, drivers.expand(tuple(named or [key])), *lists))
    return resolved


def _first(layers: list[dict[str, Json]], name: str) -> list[str]:
    return next((layer[name] for layer in layers if layer.get(name) is not None), [])


def _by_priority(manifest: Manifest, library: Library) -> list[Manifest]:
    """The shallowest first and, at one depth, the one that a depth-first walk meets last."""
    ordered: dict[str, Manifest] = {manifest.id: manifest}
    level = [manifest]
    while level:
        names = [name for parent in level for name in reversed(parent.dependencies)]
        fresh = [n for n in dict.fromkeys(names) if n in library.trailmaps and n not in ordered]
        level = [library.trailmaps[name].manifest for name in fresh]
        ordered.update(zip(fresh, level, strict=True))
    return list(ordered.values())[1:]
