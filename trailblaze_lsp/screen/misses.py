"""Says why a selector matches nothing. The words are Markdown, with the screen's text as code."""

import re

from trailblaze_lsp.screen.engines import Finder
from trailblaze_lsp.screen.locating import web_block
from trailblaze_lsp.screen.matcher import dialect_of
from trailblaze_lsp.screen.nearest import as_tested, fields_of, holds, nearest
from trailblaze_lsp.screen.screens import HIDDEN
from trailblaze_lsp.screen.traits import label_of, shortened
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import counted


def why_no_match(finder: Finder, target: Json) -> str:
    tested, is_ref = as_tested(finder, target), isinstance(target, str)
    dialect, fields = dialect_of(tested), fields_of(tested)
    if finder.is_locator and not fields:
        if is_ref:
            return "the page has no element of that number"
        return "web tools need a `web` block with `dataTestId`, `ariaRole` or `cssSelector`"
    if dialect not in (None, finder.screen.dialect):
        return f"this screen has `{finder.screen.dialect}` nodes, which `{dialect}` never matches"
    if is_ref and re.fullmatch(r"\w+", target):
        return "one word is read as a role, and no element has that one"
    if not is_ref and (reason := _why_not_its_place(finder, target)):
        return reason
    found = nearest(finder, tested, is_quick=True)
    if not found:
        return f"no element has anything like this {_names(fields)}".rstrip()
    node = found[0]
    faults = [_fault(node, name, v) for name, v in fields.items() if not holds(node, name, v)]
    return f"the nearest is {code(label_of(node))}, {'; '.join(faults) or 'which is another'}"


def code(text: str) -> str:
    """A code span that the text cannot break out of."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _why_not_its_place(finder: Finder, selector: Json) -> str | None:
    """For a selector that fails only by its index or by a relation."""
    if finder.is_locator:
        index, loose = "nthIndex", {"web": web_block(selector) | {"nthIndex": None}}
    else:
        index, loose = "index", selector | {"index": None}
    if alike := finder.try_find(loose):
        return f"`{index}` counts from 0, and the rest matches {counted(len(alike), 'element')}"
    own = {name: selector[name] for name in (dialect_of(selector),) if name}
    if finder.is_locator or not (alike := finder.try_find(own)):
        return None
    others = [name for name in selector if name not in (*own, index) and selector[name] is not None]
    for name in others:
        for part in selector[name] if isinstance(selector[name], list) else [selector[name]]:
            if not finder.try_find(part):
                return f"`{name}` matches nothing: {why_no_match(finder, part)}"
    return f"without {_names(others)} it matches {counted(len(alike), 'element')}"


def _fault(node: ScreenNode, field: str, wanted: Json) -> str:
    actual = node.value_for(field)
    if actual is None:
        return f"which has nothing for `{field}`"
    if not isinstance(actual, str):
        return f"whose `{field}` is `{str(actual).lower()}`"
    if actual == HIDDEN:
        return f"whose `{field}` is hidden as a secret"
    said = f"whose value for `{field}` is {code(shortened(actual) or ' ')}"
    if field.endswith("Regex"):
        if holds(node, field, f"(?i){wanted}"):
            return f"{said}: the case differs"
        if holds(node, field, f"(?s:.*)(?:{wanted})(?s:.*)"):
            return f"{said}: a pattern must match the whole text"
        if wanted in actual:
            return f"{said}: a pattern must match the whole text, with special characters escaped"
    return said


def _names(fields: Json) -> str:
    return " and ".join(f"`{name}`" for name in fields)
