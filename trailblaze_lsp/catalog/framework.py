"""What Trailblaze itself ships: tools, toolsets, trailmaps and drivers."""

import json
import os
from functools import cache, partial

from trailblaze_lsp.model.manifest import Manifest, Toolset, read_manifest, read_toolset
from trailblaze_lsp.model.shape import ANY, SchemaReader, Shape
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json

DEFAULT_TARGET = "default"
HOST_VALUES = {"os": ("macos", "windows", "linux"), "arch": ("arm64", "x64")}
_SDK_TYPES = {
    "TrailblazeNodeSelector": "NodeSelector",
    "TrailblazeElementSelector": "LegacySelector",
}

with open(os.path.join(os.path.dirname(__file__), "framework.json"), "rb") as _file:
    _DATA = json.load(_file)
_SCHEMAS = SchemaReader(_DATA["definitions"])

PLATFORM_OF_DRIVER: dict[str, str] = {key: d["platform"] for key, d in _DATA["drivers"].items()}
DRIVER_BY_NAME: dict[str, str] = {d["name"]: key for key, d in _DATA["drivers"].items()}
RETIRED_DRIVERS = frozenset(key for key, d in _DATA["drivers"].items() if d["retired"])
DIALECT_PLATFORMS: dict[str, list[str]] = _DATA["dialects"]
DRIVER_ALIASES: dict[str, list[str]] = _DATA["aliases"]


@cache
def tools() -> dict[str, Tool]:
    return {name: _tool(name, entry) for name, entry in _DATA["tools"].items()}


@cache
def toolsets() -> dict[str, Toolset]:
    return {name: read_toolset(entry | {"id": name}) for name, entry in _DATA["toolsets"].items()}


@cache
def manifests() -> dict[str, Manifest]:
    return {name: read_manifest(name, entry) for name, entry in _DATA["trailmaps"].items()}


def selector_shape() -> Shape:
    return _SCHEMAS.named("NodeSelector")


def sdk_type(name: str) -> Shape:
    """A type that scripts import from the SDK."""
    return _SCHEMAS.named(_SDK_TYPES[name]) if name in _SDK_TYPES else ANY


def _tool(name: str, entry: Json) -> Tool:
    return Tool(
        name=name,
        description=entry["description"],
        owner=entry["owner"],
        read_shapes=partial(_shapes, entry),
        scripted=entry["scripted"],
        bundled=True,
        platforms=frozenset(entry["platforms"]),
        usual_drivers=frozenset(entry["drivers"]),
        recordable=entry["recordable"],
        surfaced=entry["surfaced"],
        sensitive=frozenset(entry["sensitive"]),
        deprecated=entry.get("deprecated", False),
        removed=entry.get("removed", False),
        replacement=entry.get("replacement"),
    )


def _shapes(entry: Json) -> tuple[Shape, Shape | None]:
    result = _SCHEMAS.read(entry["result"]) if "result" in entry else None
    return _SCHEMAS.read(entry["input"]), result
