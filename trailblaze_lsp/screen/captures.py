"""Screens that Trailblaze saved, such as a waypoint's `*.example.json`."""

from functools import cache

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.screen.tree import Bounds, ScreenNode
from trailblaze_lsp.syntax.nodes import Json

_TRUE_BY_DEFAULT = ("enabled", "isEnabled")
_ZERO_BY_DEFAULT = ("inputType", "nthIndex")


def read_capture(capture: dict[str, Json]) -> ScreenNode | None:
    """None if it was saved without the tree that selectors match."""
    tree = capture.get("trailblazeNodeTree")
    return _read_node(tree) if tree else None


def _read_node(saved: dict[str, Json]) -> ScreenNode:
    detail = dict(saved["driverDetail"])
    dialect = detail.pop("class")
    if item := detail.get("collectionItemInfo"):
        detail["collectionItemRowIndex"] = item["rowIndex"]
        detail["collectionItemColumnIndex"] = item["columnIndex"]
    bounds = saved.get("bounds")
    return ScreenNode(
        dialect,
        _defaults(dialect) | detail,
        Bounds(**bounds) if bounds else None,
        [_read_node(child) for child in saved.get("children", ())],
    )


@cache
def _defaults(dialect: str) -> dict[str, Json]:
    """Trailblaze leaves out a value that is its default."""
    block = framework.selector_shape().properties[dialect].shape.all_properties()
    flags = (name for name, field in block.items() if "boolean" in field.shape.types)
    return {name: name in _TRUE_BY_DEFAULT for name in flags} | {
        name: 0 for name in _ZERO_BY_DEFAULT if name in block
    }
