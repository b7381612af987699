"""How `web_*` tools find their element, from a `nodeSelector` and a `ref`."""

import json
import re
from time import monotonic
from typing import Any, cast

from playwright.sync_api import Locator, Page

from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.screen import aria
from trailblaze_lsp.screen.aria import NAMED_CONTROL_ROLES, TEXT_ROLE, AriaLine
from trailblaze_lsp.screen.patterns import matches_whole
from trailblaze_lsp.syntax.nodes import Json

ATTACH_SECONDS = 10.0
BLANK_PAGE = "about:blank"

_ELEMENT_ID = re.compile(r"\[?e(\d+)\]?")
_LITERAL = re.compile(r"\\Q((?:(?!\\E).)*)\\E|\^?([^\\^$.|?*+()\[\]{}]*)\$?", re.S)
_NO_NAME = re.compile("^$")


def find_element(page: Page, selector: Json, ref: str | None) -> Locator:
    """Waits for either to match. `nodeSelector` wins, and of several matches the first."""
    web = (selector or {}).get("web") or {}
    by_ref = _by_ref(page, ref) if ref and ref.strip() else None
    if by_ref is None and not any(
        web.get(key) for key in ("dataTestId", "cssSelector", "ariaRole")
    ):
        raise FailedError(
            "give a `ref`, or a `nodeSelector.web` with `dataTestId`, `ariaRole` or `cssSelector`"
        )
    deadline = monotonic() + ATTACH_SECONDS
    while True:
        for locator in (_by_selector(page, web), by_ref):
            if locator and locator.count():
                return locator.first
        if page.url == BLANK_PAGE and page.opener() is None:
            raise FailedError("the browser has no page open; run a step that navigates first")
        if monotonic() > deadline:
            raise FailedError(
                f"no element matches {describe(selector, ref)} after {ATTACH_SECONDS:.0f} s"
            )
        page.wait_for_timeout(50)


def describe(selector: Json, ref: str | None) -> str:
    web = (selector or {}).get("web")
    return " or ".join(
        filter(None, (web and json.dumps(web, ensure_ascii=False), ref and f"`{ref}`"))
    )


def read_lines(page: Page) -> list[AriaLine]:
    return aria.read_snapshot(page.locator(":root").aria_snapshot(boxes=True))


def _by_selector(page: Page, web: dict[str, Json]) -> Locator | None:
    role, name, level = web.get("ariaRole"), web.get("ariaNameRegex"), web.get("headingLevel")
    nth = web.get("nthIndex") or 0
    if (test_id := web.get("dataTestId") or "").strip():
        quoted = json.dumps(test_id, ensure_ascii=False)
        locator = page.locator(f"css=[data-testid={quoted}], [data-test-id={quoted}]")
    elif role and name and name.strip():
        return _by_role_and_pattern(page, role, name, level, nth)
    elif web.get("cssSelector"):
        locator = page.locator(f"css={web['cssSelector']}")
    elif role:
        locator = _role(page, role)
    else:
        return None
    return (locator.and_(_role(page, "heading", level=level)) if level else locator).nth(nth)


def _by_role_and_pattern(
    page: Page, role: str, pattern: str, level: int | None, nth: int
) -> Locator | None:
    if (literal := _LITERAL.fullmatch(pattern)) and role != TEXT_ROLE:
        by_name = _role(page, role, name=literal[1] or literal[2], exact=True, level=level).nth(nth)
        if by_name.count():
            return by_name
    # The pattern is Java's and the name may be printed text, so the snapshot decides what matches.
    lines = [
        line
        for line in read_lines(page)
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


def _by_ref(page: Page, ref: str) -> Locator:
    if ref.startswith("css="):
        return page.locator(ref)
    if element_id := _ELEMENT_ID.fullmatch(ref.strip()):
        lines, index = aria.numbered(read_lines(page)), int(element_id[1]) - 1
        if 0 <= index < len(lines):
            line = lines[index]
            locator = _role(page, line.role, name=line.name or _NO_NAME, exact=True)
            return locator.nth(sum(other.descriptor == line.descriptor for other in lines[:index]))
    descriptor = re.sub(r"\s+\[.*\]$", "", ref.strip())
    if quoted := re.fullmatch(r'(\w+)\s+"(.+)"', descriptor, re.A):
        return _role(page, quoted[1], name=quoted[2], exact=True)
    if re.fullmatch(r"\w+", descriptor, re.A):
        return _role(page, descriptor)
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
