"""An Android screen, from the XML of `uiautomator dump`."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

from trailblaze_lsp.screen.matcher import dialect_of, parts_of
from trailblaze_lsp.screen.tree import IDENTITIES, Bounds, ScreenNode
from trailblaze_lsp.syntax.nodes import Json

ACCESSIBILITY, MAESTRO = "androidAccessibility", "androidMaestro"

_TEXTS = {"text": "text", "hint": "hintText", "resource-id": "resourceId", "class": "className"}
_FLAGS = (
    "enabled",
    "clickable",
    "checked",
    "selected",
    "focused",
    "checkable",
    "scrollable",
    "password",
)
_BOUNDS = re.compile(r"\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]")


class Dump(NamedTuple):
    root: ScreenNode
    # Whether the screen is turned a quarter from its natural position.
    is_turned: bool


def read_dump(xml: str, dialect: str) -> Dump:
    """Raises `ValueError` unless it holds a screen."""
    try:
        hierarchy = ElementTree.fromstring(xml)
    except ElementTree.ParseError as problem:
        raise ValueError(f"its XML is broken: {problem}") from None
    windows = [_read_node(element, dialect) for element in hierarchy.findall("node")]
    if not windows:
        raise ValueError("it holds no window")
    unknown = dict.fromkeys(windows[0].fields)
    root = windows[0] if len(windows) == 1 else ScreenNode(dialect, unknown, None, windows)
    return Dump(root, hierarchy.get("rotation") in ("1", "3"))


def unanswerable(root: ScreenNode, selector: dict[str, Json]) -> str | None:
    """The first block or field of the selector about which a dump says nothing."""
    for part in parts_of(selector):
        dialect = dialect_of(part)
        if dialect == root.dialect:
            for name, wanted in part[dialect].items():
                if wanted is not None and name.removesuffix("Regex") not in root.fields:
                    return str(name)
        elif dialect and dialect.startswith("android"):
            return dialect
    return None


def flag_name(attribute: str, dialect: str) -> str:
    return attribute if dialect == MAESTRO else f"is{attribute.title()}"


def _read_node(element: ElementTree.Element, dialect: str) -> ScreenNode:
    names = _TEXTS | {"content-desc": IDENTITIES[dialect].label}
    # An empty attribute is an absent value. Only recent versions of Android write `hint` at all.
    fields: dict[str, Json] = {
        name: element.get(attribute) or None
        for attribute, name in names.items()
        if attribute != "hint" or attribute in element.attrib
    }
    for flag in _FLAGS:
        fields[flag_name(flag, dialect)] = element.get(flag) == "true"
    corners = _BOUNDS.fullmatch(element.get("bounds", ""))
    return ScreenNode(
        dialect,
        fields,
        Bounds(*map(int, corners.groups())) if corners else None,
        [_read_node(child, dialect) for child in element.findall("node")],
    )
