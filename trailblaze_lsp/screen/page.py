"""A web page as `web_*` tools see it: real roles and names, and every element that has an id."""

import re
from typing import NamedTuple

from trailblaze_lsp.screen.aria import TEXT_ROLE, AriaLine, numbered
from trailblaze_lsp.screen.locating import (
    CSS,
    ELEMENT_ID,
    deciding_field,
    exact_name,
    read_descriptor,
)
from trailblaze_lsp.screen.matcher import having
from trailblaze_lsp.screen.screens import Screen, UnanswerableError
from trailblaze_lsp.screen.tree import Bounds, ScreenNode
from trailblaze_lsp.syntax.nodes import Json

_TEST_ATTRIBUTES = ("data-testid", "data-test-id")
_SIMPLE_ID = re.compile(r"#[A-Za-z_][\w-]*")
_TEST_ID = re.compile(r'\[(data-test-?id)="([^"\\]*)"\]')
_NEEDS_BROWSER = "only a browser can evaluate this; run the call"


class MarkedElement(NamedTuple):
    """An element with an id or a test id, whether or not it shows."""

    role: str | None
    # Left, top, width and height.
    box: list[int]
    # `#id`, escaped.
    css: str | None
    # By attribute.
    test_ids: dict[str, str]
    text: str | None


def build_page(lines: list[AriaLine], marked: list[MarkedElement]) -> ScreenNode:
    """Its children are the snapshot's lines, then the marked elements that none of them is."""
    element_ids = {id(line): f"e{n}" for n, line in enumerate(numbered(lines), 1)}
    nodes = [
        ScreenNode(
            "web",
            {
                "ariaRole": line.real_role,
                "ariaName": line.real_name,
                "headingLevel": line.level,
                "isNamed": line.is_named,
                "elementId": element_ids.get(id(line)),
            },
            line.bounds,
        )
        for line in lines
    ]
    unclaimed: dict[tuple[str | None, Bounds | None], list[ScreenNode]] = {}
    for node in reversed(nodes):
        unclaimed.setdefault((node.fields["ariaRole"], node.bounds), []).append(node)
    for role, box, css, test_ids, text in marked:
        bounds = Bounds.of_box(*box)
        if bounds and (same := unclaimed.get((role, bounds))):
            node = same.pop()
        else:
            nodes.append(node := ScreenNode("web", {"ariaName": text}, bounds))
        test_id = next(iter(test_ids.values()), None)
        node.fields |= {"cssSelector": css, "dataTestId": test_id, **test_ids}
    return ScreenNode("web", {}, None, nodes)


def find_by_block(screen: Screen, web: dict[str, Json]) -> list[ScreenNode]:
    """All that it could take; without `nthIndex` a tool takes the first."""
    field, level, nth = deciding_field(web), web.get("headingLevel"), web.get("nthIndex")
    if field == "dataTestId":
        found = [n for n in _nodes(screen) if web[field] in map(n.fields.get, _TEST_ATTRIBUTES)]
    elif field == "cssSelector":
        found = find_by_ref(screen, CSS + web[field])
    else:
        found = _with_role(screen, web["ariaRole"], field == "ariaNameRegex") if field else []
    if level:
        if not all(node.fields for node in found):
            raise UnanswerableError(_NEEDS_BROWSER)
        found = [node for node in found if node.fields.get("headingLevel") == level]
    if field == "ariaNameRegex":
        exact = _named(found, exact_name(web[field]))
        named = [node for node in found if node.fields["ariaName"]]
        found = exact if len(exact) > (nth or 0) else having(named, field, web[field])
    return found if nth is None else found[nth:][:1]


def find_by_ref(screen: Screen, ref: str) -> list[ScreenNode]:
    """Where only the browser's count is known, the nodes are blank."""
    found = _evaluate(screen, ref)
    count = screen.counts.get(ref)
    if found is not None and count in (None, len(found)):
        return found
    if count is None:
        raise UnanswerableError(_NEEDS_BROWSER)
    return [ScreenNode("web", {}) for _ in range(count)]


def css_of_test_id(node: ScreenNode) -> str | None:
    written = (f'[{a}="{node.fields[a]}"]' for a in _TEST_ATTRIBUTES if node.fields.get(a))
    return next(filter(_TEST_ID.fullmatch, written), None)


def _evaluate(screen: Screen, ref: str) -> list[ScreenNode] | None:
    nodes = _nodes(screen)
    if ref.startswith(CSS):
        css = ref.removeprefix(CSS)
        if test_id := _TEST_ID.fullmatch(css):
            return [node for node in nodes if node.fields.get(test_id[1]) == test_id[2]]
        found = [node for node in nodes if node.fields.get("cssSelector") == css]
        return found if found or _SIMPLE_ID.fullmatch(css) else None
    if number := ELEMENT_ID.fullmatch(ref.strip()):
        return [node for node in nodes if node.fields.get("elementId") == f"e{number[1]}"]
    _, role, name = read_descriptor(ref)
    if role is None:
        return None
    found = _with_role(screen, role, False)
    return _named(found, name) if name else found


def _with_role(screen: Screen, role: str, takes_text: bool) -> list[ScreenNode]:
    role = role.lower()
    if role == "generic":
        raise UnanswerableError(_NEEDS_BROWSER)
    nodes = _nodes(screen) if takes_text or role != TEXT_ROLE else []
    return [node for node in nodes if node.fields.get("ariaRole") == role]


def _named(nodes: list[ScreenNode], name: str | None) -> list[ScreenNode]:
    name = name and " ".join(name.split())
    return [node for node in nodes if node.fields["ariaName"] == name and node.fields["isNamed"]]


def _nodes(screen: Screen) -> list[ScreenNode]:
    return screen.page.children if screen.page else []
