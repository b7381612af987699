"""How many elements a selector matches: as a hint beside it, and with the reason on hover."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from trailblaze_lsp.ide.hover import Hover
from trailblaze_lsp.ide.selectors.known import Known
from trailblaze_lsp.ide.selectors.sites import Site, site_at, sites_in
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.locating import deciding_field, web_block
from trailblaze_lsp.screen.misses import code, why_no_match
from trailblaze_lsp.screen.screens import Screen, UnanswerableError
from trailblaze_lsp.screen.traits import label_of
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.syntax.yaml_cursor import Link
from trailblaze_lsp.text.edits import line_end
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.wording import listed

_LISTED = 5

# An editor asks for every hint again after each keystroke.
_counts = WeakKeyDictionary[Screen, dict[tuple[Engine, str], int | None]]()


def count_hints(known: Known, within: Span) -> Iterator[tuple[int, str]]:
    text = known.project.files.read(known.path)
    for site in sites_in(known.project, known.path, within):
        if not (seen := known.screen_of(site)):
            continue
        for link in site.parts:
            count = _count(Finder(seen.screen, site.engine), site.value_of(link))
            first = link.key or link.value
            offset = min(link.value.end, line_end(text, first.start))
            if count is not None and within.start <= offset <= within.end:
                yield offset, f"{_matches(count)} in {seen.name}"


def count_hover(known: Known, offset: int) -> Hover | None:
    site = site_at(known.project, known.path, offset)
    if not (site and (link := site.part_at(offset)) in site.parts and link):
        return None
    if not (seen := known.screen_of(site)):
        return None
    finder, target = Finder(seen.screen, site.engine), site.value_of(link)
    span = Span((link.key or link.value).start, link.value.end)
    where = code(seen.name) if seen.name.endswith(".json") else seen.name
    try:
        found = _find(finder, target)
    except UnanswerableError as reason:
        return Hover(span, f"No count for {where}: {reason}.")
    heading = f"**{_matches(len(found))}** in {where}"
    if found:
        labels = (f"- {code(label_of(node))}" for node in found[:_LISTED] if node.fields)
        body = [heading, "\n".join(labels)]
    else:
        body = [f"{heading}: {why_no_match(finder, target)}."]
    return Hover(span, "\n\n".join(filter(None, [*body, *_notes(finder, site, link, found)])))


def _find(finder: Finder, target: Json) -> list[ScreenNode]:
    if target is None:
        raise UnanswerableError("it has an error, or a part that is known only when it runs")
    return finder.find(target)


def _count(finder: Finder, target: Json) -> int | None:
    """None if the screen cannot tell."""
    known, key = _counts.setdefault(finder.screen, {}), (finder.engine, repr(target))
    if key not in known:
        try:
            known[key] = len(_find(finder, target))
        except UnanswerableError:
            known[key] = None
    return known[key]


def _matches(count: int) -> str:
    return {0: "no match", 1: "1 match"}.get(count, f"{count} matches")


def _notes(finder: Finder, site: Site, link: Link, found: list[ScreenNode]) -> Iterator[str]:
    screen = finder.screen
    if not found and screen.has_hidden_text:
        yield "Texts that hold a secret are left out of this capture."
    if not found and screen.is_dump and site.engine is Engine.ACTION and screen.whole is None:
        yield "Only the nodes that matter to accessibility were read; the call also tries others."
    if not finder.is_locator:
        return
    selector = site.value_of(site.selector) or {}
    if len(found) > 1:
        yield "The call takes the first."
    if link is site.ref:
        if finder.try_find(selector):
            yield f"`{site.argument}` matches, so this is not used."
        return
    web = web_block(selector)
    used = {deciding_field(web), "headingLevel", "nthIndex"}
    used |= {"ariaRole"} if "ariaNameRegex" in used else set()
    ignored = [name for name in (*web, *selector) if name not in (*used, "web")]
    if ignored:
        yield f"Web tools ignore {listed(ignored, 'and')} here."
    if not found and (ref := site.value_of(site.ref)) and finder.try_find(ref):
        yield "Only `ref` finds an element."
