"""Measures how often a repair suggests the element that a broken selector meant.

python -m benchmarks.repair CHECKOUT [tuning-1|tuning-2|tuning-3]

A case takes an element, writes its selector, and changes the text or id that the selector names,
wherever the screen has it. Up to three other elements change too. The ranking is given only the
broken selector and the changed screen. Captures are those of a block/trailblaze checkout. Pages
are its local ones and our example's: they change in Chromium, which also judges each suggestion.
"""

import copy
import json
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple, cast

from benchmarks.repair_changes import HELD_OUT, SECOND_TUNING, THIRD_TUNING, TUNING, Suite
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.executor.drivers.protocol import DeviceRequest
from trailblaze_lsp.executor.drivers.registry import Drivers
from trailblaze_lsp.executor.drivers.web.driver import WebDriver
from trailblaze_lsp.executor.drivers.web.locators import locate
from trailblaze_lsp.screen.captures import read_capture
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.nearest import fields_of
from trailblaze_lsp.screen.repairs import repairs
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.suggestions import selector_for
from trailblaze_lsp.screen.traits import shown, traits_of
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

FIRST, TOP_THREE = 0.9, 0.98

_PER_CAPTURE, _PER_PAGE, _BYSTANDERS = 4, 15, 3
_SHOW_ALL = """() => { for (const e of document.querySelectorAll("body :not(script, style)"))
    if (getComputedStyle(e).display == "none") e.style.cssText = "display: block !important" }"""
_RENAME = """(renames) => { for (const [from, to] of Object.entries(renames)) {
    for (const e of document.body.querySelectorAll("*")) {
      for (const name of ["id", "for", "data-testid", "aria-label", "placeholder", "alt"])
        if (e.getAttribute(name) == from) e.setAttribute(name, to);
      for (const n of e.childNodes) if (n.nodeType == 3 && n.data.trim() == from) n.data = to;
    } } }"""


class Result(NamedTuple):
    source: str
    kind: str
    # Of the right element among the suggestions, from 0.
    rank: int | None


class _Case(NamedTuple):
    node: ScreenNode
    selector: Json
    kind: str
    renames: dict[str, str]


def captures_in(checkout: Path) -> Iterator[ScreenNode]:
    paths = sorted(checkout.glob("trails/**/*.example.json"))
    return filter(None, (read_capture(json.loads(path.read_bytes())) for path in paths))


def on_captures(checkout: Path, suite: Suite) -> Iterator[Result]:
    randoms = [Random(seed) for seed in suite.seeds]
    for root in captures_in(checkout):
        finder = Finder(Screen(root), Engine.QUERY)
        for case in (c for r in randoms for c in _cases(finder, suite, r, _PER_CAPTURE)):
            changed, meant = copy.deepcopy((root, case.node))
            for node in changed.walk():
                texts = ((k, v) for k, v in node.fields.items() if isinstance(v, str))
                node.fields |= {k: case.renames[v] for k, v in texts if v in case.renames}
            after = Finder(Screen(changed), Engine.QUERY)
            if not after.find(case.selector):
                hits = [after.find(r.target) == [meant] for r in repairs(after, case.selector)]
                yield Result("captures", case.kind, _rank(hits))


def on_pages(pages: list[Path], suite: Suite) -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Drivers(os.path.join(folder, "b"))) as drivers,
    ):
        tab = cast(
            WebDriver, drivers.open(DeviceRequest(DEFAULT_DRIVERS["web"], lambda *_: (1, "")))
        )
        randoms = [Random(seed) for seed in suite.seeds]
        for page in pages:
            finder = _load(tab, page)
            for case in (c for r in randoms for c in _cases(finder, suite, r, _PER_PAGE)):
                _load(tab, page)
                if not (meant := locate(tab, case.selector, None)):
                    continue
                meant.evaluate("(element) => { window.meant = element }")
                tab.page.evaluate(_RENAME, case.renames)
                if not locate(tab, case.selector, None):
                    found = (
                        locate(tab, r.target, None) for r in repairs(_read(tab), case.selector)
                    )
                    hits = [bool(e and e.evaluate("(e) => e === window.meant")) for e in found]
                    yield Result("pages", case.kind, _rank(hits))


def pages_in(checkout: Path) -> list[Path]:
    ours = Path(__file__).parent.parent / "examples/shop/app/index.html"
    theirs = (p for p in checkout.glob("examples/**/*.html") if "node_modules" not in p.parts)
    return [ours, *sorted(theirs)]


def rates(results: list[Result]) -> tuple[float, float]:
    first = sum(result.rank == 0 for result in results)
    return first / len(results), sum(r.rank is not None for r in results) / len(results)


def main(checkout: Path, suite: Suite) -> int:
    results = [*on_captures(checkout, suite), *on_pages(pages_in(checkout), suite)]
    groups = defaultdict(list)
    for name in ("kind", "source"):
        for result in sorted(results, key=lambda each: each.kind):
            groups[getattr(result, name)].append(result)
    for name, group in (groups | {"all": results}).items():
        print(
            f"{name:26} {len(group):5} cases, first {{:6.1%}}, top three {{:6.1%}}".format(
                *rates(group)
            )
        )
    first, top_three = rates(results)
    return first < FIRST or top_three < TOP_THREE


def _cases(finder: Finder, suite: Suite, random: Random, count: int) -> Iterator[_Case]:
    """Half of the selectors go by a text and half by an id, where the element has both."""
    ids, texts, _ = traits_of(finder.screen.dialect)
    named = [(n, f) for n in finder.nodes for f in (*ids, *texts) if shown(n, f)]

    def rename(node: ScreenNode, field: str) -> tuple[str, dict[str, str]]:
        old = node.value_for(field).removeprefix("#" * (field == "cssSelector"))
        changes = suite.ids if field in ids else suite.texts
        options = [(kind, change(old, random)) for kind, change in changes.items()]
        kind, new = random.choice([each for each in options if each[1] != old])
        return f"{'id' if field in ids else 'text'}: {kind}", {old: new}

    nodes = list(dict.fromkeys(node for node, _ in named))
    for node in random.sample(nodes, min(count, len(nodes))):
        selector = selector_for(finder, node, random.choice((ids, texts)))
        if used := [field for field in fields_of(selector or {}) if field in (*ids, *texts)]:
            renames: dict[str, str] = {}
            for other in random.sample(named, min(_BYSTANDERS, len(named))):
                renames |= rename(*other)[1]
            kind, own = rename(node, random.choice(used))
            yield _Case(node, selector, kind, renames | own)


def _load(tab: WebDriver, page: Path) -> Finder:
    """With every section shown, so that there is the most to confuse."""
    tab.page.goto(f"{page.as_uri()}?offer=no")
    tab.page.evaluate(_SHOW_ALL)
    return _read(tab)


def _read(tab: WebDriver) -> Finder:
    screen = tab.look()
    assert screen
    return Finder(screen, Engine.LOCATOR)


def _rank(hits: list[bool]) -> int | None:
    return hits.index(True) if True in hits else None


if __name__ == "__main__":
    suites = {"tuning-1": TUNING, "tuning-2": SECOND_TUNING, "tuning-3": THIRD_TUNING}
    sys.exit(main(Path(sys.argv[1]).absolute(), suites[sys.argv[2]] if sys.argv[2:] else HELD_OUT))
