"""How `web_*` tools find their element, from a `nodeSelector` and a `ref`."""

import json
import re
from functools import cache
from typing import Any, NamedTuple, cast

from playwright.sync_api import Locator, Page

from trailblaze_lsp.executor.drivers.device import describe
from trailblaze_lsp.executor.drivers.protocol import Arguments, Sighting
from trailblaze_lsp.executor.drivers.web.tab import NO_PAGE, Tab
from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.screen import aria
from trailblaze_lsp.screen.aria import NAMED_CONTROL_ROLES, TEXT_ROLE, AriaLine
from trailblaze_lsp.screen.locating import (
    CSS,
    ELEMENT_ID,
    browser_refs,
    deciding_field,
    exact_name,
    read_descriptor,
    web_block,
)
from trailblaze_lsp.screen.patterns import matches_whole
from trailblaze_lsp.syntax.nodes import Json

ATTACH_SECONDS = 10.0

_NO_NAME = re.compile("^$")


class Element(NamedTuple):
    locator: Locator
    # How the call named it, for messages.
    name: str


def element_of(tab: Tab, arguments: Arguments) -> Element:
    return find_element(tab, arguments.get("nodeSelector"), arguments["ref"])


def find_element(tab: Tab, selector: Json, ref: str | None) -> Element:
    """Waits for either to match. `nodeSelector` wins, and of several matches the first."""
    web = web_block(selector)
    ref = ref if ref and ref.strip() else None
    if not (ref or any(web.get(key) for key in ("dataTestId", "cssSelector", "ariaRole"))):
        raise FailedError(
            "give a `ref`, or a `nodeSelector.web` with `dataTestId`, `ariaRole` or `cssSelector`"
        )
    # An element id means what it did at the start. Reading it costs a snapshot, so it waits.
    by_given_ref = cache(lambda: by_ref(tab, ref) if ref else None)

    def look() -> tuple[Locator, bool] | None:
        """With whether only `ref` matches."""
        if locator := _first(_by_selector(tab, web)):
            return locator, False
        if fallback := _first(by_given_ref()):
            # The element may have appeared between the two looks.
            locator = _first(_by_selector(tab, web))
            return locator or fallback, not locator
        if tab.is_blank:
            raise FailedError(NO_PAGE)
        return None

    name = describe_target(selector, ref)
    locator, by_ref_alone = tab.poll(look, ATTACH_SECONDS, 0.05) or (None, False)
    has_selector = deciding_field(web) is not None
    is_miss = not locator or (by_ref_alone and has_selector)
    if (is_miss or tab.context.keeps_screens) and (screen := tab.look(browser_refs(selector, ref))):
        missed = (selector if has_selector else None, ref, bool(locator)) if is_miss else ()
        tab.context.note(Sighting(screen, *missed))
    if locator:
        return Element(locator, name)
    raise FailedError(f"no element matches {name} after {ATTACH_SECONDS:.0f} s")


def locate(tab: Tab, selector: Json, ref: str | None) -> Locator | None:
    """The element that a call would take now."""
    found = _first(_by_selector(tab, web_block(selector)))
    return found or (_first(by_ref(tab, ref)) if ref else None)


def _first(locator: Locator | None) -> Locator | None:
    return locator.first if locator and locator.count() else None


def describe_target(selector: Json, ref: str | None) -> str:
    web = (selector or {}).get("web")
    return " or ".join(filter(None, (web and describe(web), ref and f"`{ref}`")))


def _by_selector(tab: Tab, web: dict[str, Json]) -> Locator | None:
    page = tab.page
    level, nth = web.get("headingLevel"), web.get("nthIndex") or 0
    field = deciding_field(web)
    if field == "dataTestId":
        quoted = json.dumps(web[field], ensure_ascii=False)
        locator = page.locator(f"css=[data-testid={quoted}], [data-test-id={quoted}]")
    elif field == "ariaNameRegex":
        return _by_role_and_pattern(tab, web["ariaRole"], web[field], level, nth)
    elif field == "cssSelector":
        locator = page.locator(CSS + web[field])
    elif field:
        locator = _role(page, web[field])
    else:
        return None
    return (locator.and_(_role(page, "heading", level=level)) if level else locator).nth(nth)


def _by_role_and_pattern(
    tab: Tab, role: str, pattern: str, level: int | None, nth: int
) -> Locator | None:
    page = tab.page
    if (name := exact_name(pattern)) is not None and role != TEXT_ROLE:
        by_name = _role(page, role, name=name, exact=True, level=level).nth(nth)
        if by_name.count():
            return by_name
    # The pattern is Java's and the name may be printed text, so the snapshot decides what matches.
    lines = [
        line
        for line in tab.read_lines()
        if line.real_role == role.lower() and level in (None, line.level)
        if line.real_name and matches_whole(pattern, line.real_name)
    ]
    return _by_line(page, lines[nth], lines[:nth], level) if 0 <= nth < len(lines) else None


def _by_line(page: Page, line: AriaLine, earlier: list[AriaLine], level: int | None) -> Locator:
    text = line.real_name or ""
    if line.is_named:
        locator = _role(page, line.real_role, name=text, exact=True, level=level)
    elif line.role != TEXT_ROLE:
        locator = _role(page, line.role, name=_NO_NAME).filter(has_text=_whole(text))
    else:
        # A run of text has no element of its own: take the smallest one that holds it.
        exact = page.get_by_text(text, exact=True).filter(visible=True)
        locator = exact if exact.count() else page.locator(":visible", has_text=_loose(text)).last
    return locator.nth(sum(other.real_name == text for other in earlier))


def _whole(text: str) -> re.Pattern[str]:
    return re.compile(rf"^\s*{_loose(text).pattern}\s*$")


def _loose(text: str) -> re.Pattern[str]:
    """The snapshot collapses white space, and adds some between blocks."""
    return re.compile(
        r"\s*".join(re.sub(r"[\\^$.|?*+()\[\]{}/]", r"\\\g<0>", word) for word in text.split())
    )


def by_ref(tab: Tab, ref: str) -> Locator:
    page = tab.page
    if ref.startswith(CSS):
        return page.locator(ref)
    if element_id := ELEMENT_ID.fullmatch(ref.strip()):
        lines, index = aria.numbered(tab.read_lines()), int(element_id[1]) - 1
        if 0 <= index < len(lines):
            line = lines[index]
            locator = _role(page, line.role, name=line.name or _NO_NAME, exact=True)
            return locator.nth(sum(other.descriptor == line.descriptor for other in lines[:index]))
    descriptor, its_role, name = read_descriptor(ref)
    if its_role:
        return _role(page, its_role, name=name, exact=True)
    guesses = [_role(page, role, name=descriptor, exact=True) for role in NAMED_CONTROL_ROLES]
    if unquoted := re.fullmatch(r"(\w+)\s+(?:'(.+)'|(.+))", descriptor, re.A):
        guesses.insert(0, _role(page, unquoted[1], name=unquoted[2] or unquoted[3], exact=True))
    guesses.append(page.get_by_label(descriptor, exact=True))
    return next((guess for guess in guesses if guess.count()), page.get_by_text(descriptor))


def _role(page: Page, role: str, **options: Any) -> Locator:
    """Trailblaze reads a role that it does not know as `generic`; Playwright matches nothing."""
    return page.get_by_role(
        cast(Any, role.lower() if role.isascii() and role.isalpha() else "generic"), **options
    )
