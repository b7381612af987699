"""A web page as Trailblaze sees it: Playwright's ARIA snapshot, read line by line.

Trailblaze does not read the snapshot as YAML. A name keeps the quotes that Playwright put around
it, and a line that is quoted whole counts as text. Element ids and `runIf` verdicts depend on both.
"""

import json
import re
from collections import Counter
from typing import NamedTuple

from trailblaze_lsp.screen.tree import Bounds, ScreenNode

TEXT_ROLE = "text"
# In the order that a bare name is tried.
NAMED_CONTROL_ROLES = (
    "textbox",
    "searchbox",
    "combobox",
    "button",
    "link",
    "checkbox",
    "radio",
    "tab",
    "menuitem",
    "option",
)

INTERACTIVE_ROLES = (*NAMED_CONTROL_ROLES, "switch", "slider", "spinbutton")
_UNNUMBERED_ROLES = (TEXT_ROLE, "generic", "none", "presentation")
_BOX = re.compile(r" \[box=(-?\d+),(-?\d+),(\d+),(\d+)\](?=[:']|$)")
_NAMED = re.compile(r'(\w+)\s+"(.+?)".*')
_UNNAMED = re.compile(r"(\w+)(?:\s*\[[^\]]*\])*(?::\s*(.*))?")
_ROLE_WITH_STATE = re.compile(r"\w+\s*\[")
_LEVEL = re.compile(r"\[level=(\d+)\]")
_FULL_NAME = re.compile(r"""'?(\w+) ("(?:\\.|[^"\\])*")""")


class AriaLine(NamedTuple):
    indent: int
    role: str
    # As printed.
    name: str | None
    level: int | None
    bounds: Bounds | None
    # The role and the name or text that the page really has, for finding the element again.
    real_role: str
    real_name: str | None
    # False when `name` is the element's text rather than its accessible name.
    is_named: bool
    printed: str

    @property
    def descriptor(self) -> str:
        if self.name is None:
            return self.role
        return f"text: {self.name}" if self.role == TEXT_ROLE else f'{self.role} "{self.name}"'


class DomElement(NamedTuple):
    """A visible element, with the role and name that Trailblaze guesses for it from the DOM."""

    role: str
    name: str | None
    id: str | None
    test_id: str | None


def read_snapshot(snapshot: str) -> list[AriaLine]:
    """Lines such as `/url: …` describe their parent, and are left out."""
    lines = (
        line
        for line in snapshot.split("\n")
        if line.strip() and not line.lstrip().startswith("- /")
    )
    return [_read_line(line) for line in lines]


def numbered(lines: list[AriaLine]) -> list[AriaLine]:
    """The lines that have the element ids `e1`, `e2` and so on."""
    return [
        line
        for line in lines
        if line.role in INTERACTIVE_ROLES or (line.name and line.role not in _UNNUMBERED_ROLES)
    ]


def build_tree(lines: list[AriaLine], elements: list[DomElement]) -> ScreenNode:
    """Elements give their ids to the nodes of the same role and name, in order."""
    unclaimed: dict[tuple[str, str | None], list[DomElement]] = {}
    for element in reversed(elements):
        unclaimed.setdefault((element.role, element.name), []).append(element)
    seen: Counter[str] = Counter()
    top = ScreenNode("web", {})
    open_nodes = [(-1, top)]
    for line in map(_as_selectors_see, lines):
        while open_nodes[-1][0] >= line.indent:
            open_nodes.pop()
        parent = open_nodes[-1][1]
        node = ScreenNode(
            "web",
            {
                "ariaRole": line.role,
                "ariaName": line.name,
                "ariaDescriptor": line.descriptor,
                "headingLevel": line.level,
                "nthIndex": seen[line.descriptor],
            },
            line.bounds or (parent.bounds if line.role == TEXT_ROLE else None),
        )
        if candidates := unclaimed.get((line.role, line.name)):
            _, _, element_id, test_id = candidates.pop()
            by_test_id = test_id and f'[data-testid="{test_id}"]'
            node.fields |= {
                "cssSelector": f"#{element_id}" if element_id else by_test_id,
                "dataTestId": test_id,
            }
        seen[line.descriptor] += 1
        parent.children.append(node)
        open_nodes.append((line.indent, node))
    return top.children[0] if len(top.children) == 1 else top


def _as_selectors_see(line: AriaLine) -> AriaLine:
    """A role with a state and no name, such as `checkbox [checked]`, has an id but is text."""
    if _ROLE_WITH_STATE.match(line.printed):
        return line._replace(role=TEXT_ROLE, name=line.printed, level=None)
    return line


def _read_line(line: str) -> AriaLine:
    indent, text = line.index("-"), line.lstrip()[2:]
    bounds = None
    if not text.startswith("text:") and (box := _BOX.search(text)):
        text = text[: box.start()] + text[box.end() :]
        bounds = Bounds.of_box(*map(int, box.groups()))
    parts = _NAMED.fullmatch(text) or _UNNAMED.fullmatch(text)
    role, name = (parts[1], parts[2] or None) if parts else (TEXT_ROLE, text)
    level = int(found[1]) if (found := _LEVEL.search(text)) else None
    if full := _FULL_NAME.match(text):
        real_name = _unquote(full[2].replace("''", "'") if text[0] == "'" else full[2])
        return AriaLine(indent, role, name, level, bounds, full[1], real_name, True, text)
    return AriaLine(indent, role, name, level, bounds, role, name and _unquote(name), False, text)


def _unquote(text: str) -> str:
    try:
        return str(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        return text
