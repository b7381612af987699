"""The platform sections of a manifest or a flat target."""

from collections.abc import Iterator

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.framework import PLATFORM_OF_DRIVER
from trailblaze_lsp.catalog.library import Trailmap
from trailblaze_lsp.rules.scope import ConfigFile, File, error_if
from trailblaze_lsp.syntax.nodes import Mapping, Scalar
from trailblaze_lsp.text.findings import Code, Finding, error, misspelt, warning
from trailblaze_lsp.text.wording import listed

_TOOL_LISTS = ("tools", "excluded_tools", "always_shown_tools")


def check_platforms(manifest: ConfigFile, trailmap: Trailmap) -> Iterator[Finding]:
    """Trailblaze checks a target's own sections as it starts, and others only if they are used."""
    own = ("platforms",) if trailmap.is_flat else ("target", "platforms")
    for keys in dict.fromkeys((own, ("platforms",), ("defaults",))):
        for key, section in manifest.root.maps_at(*keys):
            for finding in _check_names(key, section, manifest.file):
                yield finding if keys == own else error_if(False, finding)
            yield from _check_tools(key, section, manifest.file, trailmap, is_own=keys == own)


def check_driver_key(node: Scalar) -> Iterator[Finding]:
    if node.text.lower() not in drivers.KEYS:
        message = f"there is no platform or driver `{node.text}`"
        finding = error(node.span, Code.UNKNOWN_DRIVER, message)
        yield misspelt(finding, node.text, drivers.KEYS, f"use {listed(drivers.KEYS)}")


def _check_names(key: Scalar, section: Mapping, file: File) -> Iterator[Finding]:
    for node in section.texts_at("drivers") or [key]:
        yield from check_driver_key(node)
    toolsets, gap = file.library.toolsets, file.library.gap
    for node in section.texts_at("tool_sets"):
        if node.text not in toolsets:
            message = f"there is no toolset `{node.text}`" + (f" ({gap})" if gap else "")
            advice = "if your build has it, list it in trailblaze-lsp.yaml's `extra_toolsets`"
            finding = error(node.span, Code.UNKNOWN_TOOLSET, message)
            yield error_if(not gap, misspelt(finding, node.text, toolsets, advice))


def _check_tools(
    key: Scalar, section: Mapping, file: File, trailmap: Trailmap, is_own: bool
) -> Iterator[Finding]:
    catalog = file.snapshot.catalog(trailmap.manifest.id)
    for name in _TOOL_LISTS if catalog else ():
        assert catalog is not None
        for node in section.texts_at(name):
            tool = catalog.resolve(node.text)
            if tool is None and not catalog.absence(node.text):
                finding = warning(node.span, Code.UNKNOWN_TOOL, f"there is no tool `{node.text}`")
                yield misspelt(finding, node.text, catalog.current_names)
            elif tool and is_own and name == "tools" and tool.implementation and tool.platforms:
                platforms = {PLATFORM_OF_DRIVER[driver] for driver in drivers.expand((key.text,))}
                if platforms and platforms.isdisjoint(tool.platforms):
                    message = f"`{tool.name}` supports only {listed(sorted(tool.platforms), 'and')}"
                    yield file.pointing_at(error(node.span, Code.WRONG_PLATFORM, message), tool)
