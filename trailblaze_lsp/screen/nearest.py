"""The nodes that come closest to a selector that matches none."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from trailblaze_lsp.screen.aria import INTERACTIVE_ROLES
from trailblaze_lsp.screen.engines import Finder
from trailblaze_lsp.screen.likeness import likeness
from trailblaze_lsp.screen.locating import (
    CSS,
    ELEMENT_ID,
    deciding_field,
    read_descriptor,
    web_block,
)
from trailblaze_lsp.screen.matcher import RELATIONS, dialect_of, having, reading_order
from trailblaze_lsp.screen.patterns import quote
from trailblaze_lsp.screen.shortlist import shortlist
from trailblaze_lsp.screen.traits import is_control, label_of, shown, traits_of
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

# Ids and texts weigh 1.
_KIND_WEIGHT, _PLACE_WEIGHT, _FLAG_WEIGHT, _REF_WEIGHT = 0.35, 0.3, 0.15, 0.5
# A wording that is found in another field, such as an id's in a text.
_ELSEWHERE = 0.7
# Below this a node has nothing to do with the selector.
_LEAST = 0.2
# For one of `Row 1`, `Row 2`…; for more or fewer equal nodes than the selector expects; and for
# all but one of them.
_IN_SERIES, _OTHER_COUNT, _TWIN = 0.75, 0.9, 0.75
_NUMBER = re.compile(r"\d+")
_CSS_NOISE = re.compile(r"data-test-?id|:[\w-]+(?:\([^)]*\))?|\b\w+(?=[#.\[])")


class _Part(NamedTuple):
    score: float
    weight: float


def nearest(
    finder: Finder, selector: Json, ref: str | None = None, *, is_quick: bool = False
) -> list[ScreenNode]:
    """Best first. A web call's `ref` is further evidence, or the only one.

    `is_quick` ranks only a shortlist of a large screen, for an answer that an editor waits for.
    """
    written = [as_tested(finder, target) for target in (selector, ref) if target]
    by_ref = finder.try_find(ref)[:1] if ref else []
    scorer = _Scorer(finder, is_quick)

    def score(node: ScreenNode) -> float:
        parts = [part for each in written for part in scorer.parts(node, each)]
        return _mean(parts + [_Part(node in by_ref, _REF_WEIGHT)] * len(by_ref))

    nodes = shortlist(finder.nodes, fields_of(written[0])) if is_quick and written else finder.nodes
    scores = {node: score(node) for node in nodes}
    found = [node for node, value in scores.items() if value >= _LEAST]
    index = (selector or {}).get("index", web_block(selector).get("nthIndex"))
    if not finder.is_locator:
        found.sort(key=reading_order)
    if index is None:
        # Of equals, the one that shows and can be acted on.
        found.sort(key=lambda node: (not is_control(node), not node.bounds))
    named = [field for each in written for field in fields_of(each)]
    _discount_lookalikes(scores, found, named, index)
    return sorted(found, key=lambda node: -scores[node])


def _discount_lookalikes(
    scores: dict[ScreenNode, float], found: list[ScreenNode], fields: list[str], index: int | None
) -> None:
    """The selector meant one element, so one of many alike is more likely its neighbour."""
    wordings = {node: str([node.value_for(field) for field in fields]) for node in found}
    twins: dict[tuple[str, float], list[ScreenNode]] = {}
    for node in found:
        twins.setdefault((wordings[node], scores[node]), []).append(node)
    series = Counter(_NUMBER.sub("0", wording) for wording in set(wordings.values()))
    for (wording, _), nodes in twins.items():
        fits = len(nodes) == 1 if index is None else 0 <= index < len(nodes) and len(nodes) > 1
        meant = nodes[index or 0] if fits else nodes[0]
        factor = 1 if fits else _OTHER_COUNT
        factor *= _IN_SERIES if series[_NUMBER.sub("0", wording)] > 2 else 1
        for node in nodes:
            scores[node] *= factor * (1 if node is meant else _TWIN)


def as_tested(finder: Finder, target: Json) -> Json:
    """A selector with only the fields that its engine tests, or one that says what a `ref` does."""
    if isinstance(target, str):
        if target.startswith(CSS):
            return {"web": {"cssSelector": target.removeprefix(CSS)}}
        text, role, name = read_descriptor(target)
        if ELEMENT_ID.fullmatch(target.strip()):
            return {}
        if role in INTERACTIVE_ROLES or name:
            return {"web": {"ariaRole": role} | ({"ariaNameRegex": quote(name)} if name else {})}
        return {"web": {"ariaNameRegex": quote(text)}}
    if not finder.is_locator:
        return finder.filled(target)
    web = web_block(target)
    field = deciding_field(web)
    tested = (field, "headingLevel", *["ariaRole"] * (field == "ariaNameRegex"))
    return {"web": {name: value for name, value in web.items() if name in tested}}


def fields_of(selector: Json) -> dict[str, Json]:
    block = selector.get(dialect_of(selector)) or {}
    return {name: value for name, value in block.items() if value is not None}


def holds(node: ScreenNode, field: str, wanted: Json) -> bool:
    with suppress(TimeoutError):
        return bool(having([node], field, wanted))
    return False


class _Scorer:
    def __init__(self, finder: Finder, is_quick: bool) -> None:
        self._finder = finder
        self._is_quick = is_quick
        self._anchors: dict[int, list[ScreenNode]] = {}
        self._scores: dict[tuple[ScreenNode, int], float] = {}

    def parts(self, node: ScreenNode, selector: Json) -> Iterator[_Part]:
        for field, wanted in fields_of(selector).items():
            yield _field_part(node, field, wanted)
        if (child := selector.get("containsChild")) is not None:
            # A child may since have been wrapped in another node.
            deeper = _ELSEWHERE * self._best(list(node.descendants()), child)
            yield _Part(max(self._best(node.children, child), deeper), 1)
        for inner in selector.get("containsDescendants") or ():
            below = list(node.descendants())
            # Every ancestor contains it too, and the tightest is the likeliest.
            yield _Part(self._best(below, inner) * (1 - 1e-4 * len(below)), 1)
        for name, is_placed in RELATIONS.items():
            if selector.get(name) is not None:
                anchor = next((each.bounds for each in self._anchor(selector[name])), None)
                is_there = bool(node.bounds and anchor and is_placed(node.bounds, anchor))
                yield _Part(is_there, _PLACE_WEIGHT)
        if selector.get("childOf") is not None:
            outer, parent = self._anchor(selector["childOf"]), self._finder.parents.get(node)
            while parent and parent not in outer:
                parent = self._finder.parents.get(parent)
            yield _Part(parent is not None, _PLACE_WEIGHT)

    def _best(self, nodes: list[ScreenNode], selector: Json) -> float:
        for node in nodes:
            if (node, id(selector)) not in self._scores:
                self._scores[node, id(selector)] = _mean(list(self.parts(node, selector)))
        return max((self._scores[node, id(selector)] for node in nodes), default=0)

    def _anchor(self, selector: Json) -> list[ScreenNode]:
        if id(selector) not in self._anchors:
            if not (found := self._finder.try_find(selector)):
                near = nearest(self._finder, selector, is_quick=self._is_quick)
                found = [node for node in near if label_of(node) == label_of(near[0])]
            self._anchors[id(selector)] = found
        return self._anchors[id(selector)]


def _field_part(node: ScreenNode, field: str, wanted: Json) -> _Part:
    ids, texts, kind = traits_of(node.dialect)
    is_met = holds(node, field, wanted)
    if field == kind or not isinstance(wanted, str):
        return _Part(is_met, _KIND_WEIGHT if field == kind else _FLAG_WEIGHT)
    if is_met:
        return _Part(1, 1)
    wanted = _CSS_NOISE.sub(" ", wanted) if field == "cssSelector" else wanted
    scores = (
        likeness(wanted, actual, is_pattern=field.endswith("Regex"))
        * (1 if other == field else _ELSEWHERE)
        for other in {field, *ids, *texts}
        if (actual := shown(node, other))
    )
    return _Part(0.98 * max(scores, default=0), 1)


def _mean(parts: list[_Part]) -> float:
    return sum(score * weight for score, weight in parts) / (sum(p.weight for p in parts) or 1)
