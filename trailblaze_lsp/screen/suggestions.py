"""The simplest stable selector for a node. Each is tried on the screen before it is given."""

import re
from collections.abc import Collection, Iterator
from itertools import combinations, islice
from typing import NamedTuple

from trailblaze_lsp.screen.engines import Finder
from trailblaze_lsp.screen.locating import CSS
from trailblaze_lsp.screen.page import css_of_test_id
from trailblaze_lsp.screen.screens import HIDDEN
from trailblaze_lsp.screen.traits import is_writable, shown, takes_input, traits_of, written
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

# As frameworks generate them: `:r1:`, `ember1204`, `css-9f8a7c`.
_GENERATED = re.compile(r"\d{3}|:r\w+\\?:|(?=[a-f]*\d)[0-9a-f]{6}")
_LONGEST_STABLE_TEXT = 80
_RELATIVES = 6

_Block = dict[str, Json]


class Picked(NamedTuple):
    label: str
    # Each is None if none singles the element out.
    selector: Json
    ref: str | None = None
    takes_input: bool = False


def selector_for(finder: Finder, node: ScreenNode, preferred: Collection[str] = ()) -> Json:
    """None if nothing singles it out. Of equally good fields, the `preferred` are used."""
    options = _selectors(finder, node, preferred)
    return next((option for option in options if finder.try_find(option) == [node]), None)


def ref_for(finder: Finder, node: ScreenNode) -> str | None:
    return next((ref for ref in refs_of(node) if finder.try_find(ref) == [node]), None)


def refs_of(node: ScreenNode) -> list[str]:
    """For a web tool. Never an element id, which moves with every element above it."""
    css, name = shown(node, "cssSelector"), shown(node, "ariaNameRegex")
    by_id, by_test_id = css and CSS + css, (test := css_of_test_id(node)) and CSS + test
    by_name = name and node.fields.get("isNamed") and f'{node.fields["ariaRole"]} "{name}"'
    refs = filter(None, (by_name, by_test_id, by_id))
    return [ref for ref in refs if is_writable(ref) and HIDDEN not in ref]


def _selectors(finder: Finder, node: ScreenNode, preferred: Collection[str]) -> Iterator[Json]:
    dialect, kind = node.dialect, traits_of(node.dialect).kind
    by_kind = {kind: name} if (name := written(node, kind)) else {}
    stable, changing = _blocks(node, preferred)
    for blocks in (stable, changing):
        yield from ({dialect: block} for block in blocks)
        if not finder.is_locator:
            yield from ({dialect: a | b} for a, b in combinations([*blocks, by_kind], 2) if b)
            yield from ({dialect: b} | inside for inside in _inside(finder, node) for b in blocks)
    own = next(iter(stable + changing), by_kind)
    base = {dialect: own} if own else {}
    if not finder.is_locator:
        yield from (base | around for around in _around(node))
    yield from [base] if base else ()
    if not finder.is_locator:
        yield from (base | inside for inside in _inside(finder, node))
    if node in (alike := finder.try_find(base)):
        index = alike.index(node)
        yield {dialect: own | {"nthIndex": index}} if finder.is_locator else base | {"index": index}


def _blocks(node: ScreenNode, preferred: Collection[str] = ()) -> tuple[list[_Block], list[_Block]]:
    """One for each id and text: those that should last, and those that look like data."""
    ids, texts, kind = traits_of(node.dialect)
    # On the web a role and name says more than an id does, though less than a test id.
    order = (ids[0], *texts, *ids[1:]) if node.dialect == "web" else (*ids, *texts)
    stable, changing = list[_Block](), list[_Block]()
    for field in sorted(order, key=lambda name: name not in preferred):
        if (value := written(node, field)) is None:
            continue
        block = {field: value}
        if field == "ariaNameRegex":
            is_typed = takes_input(node) and node.fields.get("isNamed") is False
            if is_typed or not (role := written(node, kind)):
                continue
            block = {kind: role} | block
        (changing if _may_change(node, field, field in ids) else stable).append(block)
    return stable, changing


def _may_change(node: ScreenNode, field: str, is_id: bool) -> bool:
    value = node.value_for(field)
    if is_id:
        return bool(_GENERATED.search(value))
    is_typed = field == "textRegex" and takes_input(node)
    return is_typed or len(value) > _LONGEST_STABLE_TEXT or any(map(str.isdigit, value))


def _inside(finder: Finder, node: ScreenNode) -> Iterator[Json]:
    for _ in range(_RELATIVES):
        if (parent := finder.parents.get(node)) is None:
            return
        node = parent
        yield from ({"childOf": {node.dialect: block}} for block in _blocks(node)[0][:1])


def _around(node: ScreenNode) -> Iterator[Json]:
    parts = (
        (inner, {inner.dialect: block})
        for inner in node.descendants()
        for blocks in _blocks(inner, traits_of(inner.dialect).texts)
        for block in blocks[:1]
    )
    for inner, part in islice(parts, _RELATIVES):
        yield {"containsChild": part} if inner in node.children else {"containsDescendants": [part]}
