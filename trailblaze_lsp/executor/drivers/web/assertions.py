"""The `web_*` tools that check what the page shows."""

from contextlib import suppress

from playwright.sync_api import Error, Locator, expect
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.drivers.web.locators import Element, element_of, find_element
from trailblaze_lsp.executor.drivers.web.tab import ASSERTION_SECONDS, Tab
from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.text.wording import counted, listed

_GLANCE_MS = 1000
# None for an element that is no field.
_VALUE = "(e) => (e = e.control ?? e).matches('input, textarea, select') ? e.value : null"


def verify_text_visible(tab: Tab, arguments: Arguments) -> str:
    text = arguments["text"]
    matches = tab.page.get_by_text(text)
    if _becomes_visible(tab, matches.first):
        return f"`{text}` is visible"
    if matches.filter(visible=True).count():
        raise FailedError(f"only the first element with `{text}` counts, and it is hidden")
    raise FailedError(f"`{text}` is {'hidden' if matches.count() else 'not on the page'}")


def verify_element_visible(tab: Tab, arguments: Arguments) -> str:
    return f"{_visible_element(tab, arguments).name} is visible"


def verify_list_visible(tab: Tab, arguments: Arguments) -> str:
    if not (items := arguments["items"]):
        raise FailedError("`items` is empty")
    locator, name = _visible_element(tab, arguments)
    if missing := [item for item in items if not locator.get_by_text(item).count()]:
        raise FailedError(f"{name} lacks {listed(missing, 'and')}")
    return f"{name} holds {counted(len(items), 'expected item')}"


def verify_value(tab: Tab, arguments: Arguments) -> str:
    locator, name = element_of(tab, arguments)
    kind, expected, attribute = arguments["type"], arguments["expected"], arguments["attribute"]
    if kind == "ATTRIBUTE":
        if not attribute.strip():
            raise FailedError("`attribute` is blank")
        what = f"`{attribute}`"
        holds = tab.holds(
            lambda ms: expect(locator).to_have_attribute(attribute, expected, timeout=ms)
        )
    elif kind == "VALUE":
        what, holds = "value", _has_value(tab, locator, expected)
    else:
        what, holds = "text", _has_text_or_value(tab, locator, expected)
    if holds:
        return f"The {what} of {name} matches `{expected}`"
    actual = _actual(locator, attribute if kind == "ATTRIBUTE" else None)
    raise FailedError(f"the {what} of {name} does not match `{expected}`{actual}")


def require_text_in_viewport(tab: Tab, arguments: Arguments) -> str:
    text = _text(arguments)

    def scrolls_into_view(candidate: Locator) -> bool:
        with suppress(PlaywrightTimeoutError, AssertionError):
            candidate.scroll_into_view_if_needed(timeout=_GLANCE_MS)
            expect(candidate).to_be_in_viewport(timeout=_GLANCE_MS)
            return True
        return False

    candidates = tab.page.get_by_text(text, exact=True).filter(visible=True)
    if not tab.poll(
        lambda: any(map(scrolls_into_view, candidates.all())), arguments["timeoutMs"] / 1000
    ):
        raise FailedError(f"no element with exactly `{text}` came into the viewport")
    return f"`{text}` is in the viewport"


def verify_text_absent(tab: Tab, arguments: Arguments) -> str:
    text, duration = _text(arguments), arguments["durationMs"]
    anchor = find_element(tab, arguments["requiredVisibleNodeSelector"], arguments["ref"])
    watch = anchor.locator.evaluate_handle(javascript(__file__, "absence_watch.js"), text)
    try:
        fault = tab.poll(lambda: watch.evaluate("(watch) => watch.look()"), duration / 1000, 0.05)
        watch.evaluate("(watch) => watch.stop()")
    except Error:
        raise FailedError(f"the page navigated while `{text}` had to stay absent") from None
    if fault:
        raise FailedError(
            f"`{text}` showed" if fault == "text" else f"{anchor.name} did not stay visible"
        )
    return f"`{text}` stayed absent for {duration} ms"


def _text(arguments: Arguments) -> str:
    if not arguments["text"].strip():
        raise FailedError("`text` is blank")
    return str(arguments["text"])


def _visible_element(tab: Tab, arguments: Arguments) -> Element:
    element = element_of(tab, arguments)
    if not _becomes_visible(tab, element.locator):
        raise FailedError(f"{element.name} is on the page but not visible")
    return element


def _becomes_visible(tab: Tab, locator: Locator) -> bool:
    return tab.holds(lambda ms: expect(locator).to_be_visible(timeout=ms))


def _has_value(tab: Tab, locator: Locator, expected: str) -> bool:
    return tab.holds(lambda ms: expect(locator).to_have_value(expected, timeout=ms))


def _has_text_or_value(tab: Tab, locator: Locator, expected: str) -> bool:
    is_field = locator.evaluate(_VALUE) is not None
    if is_field and expected.strip() and not locator.text_content():
        # Trailblaze first spends its whole timeout on the text that such a field never has.
        tab.settler.idle_until(tab.now() + ASSERTION_SECONDS)
    elif tab.holds(lambda ms: expect(locator).to_contain_text(expected, timeout=ms)):
        return True
    return is_field and _has_value(tab, locator, expected)


def _actual(locator: Locator, attribute: str | None) -> str:
    """The end of a failure's message. What a password field holds is left out."""
    with suppress(Error):
        if attribute:
            found = locator.get_attribute(attribute, timeout=_GLANCE_MS)
        elif (found := locator.evaluate(_VALUE, timeout=_GLANCE_MS)) is None:
            found = locator.inner_text()
        if not locator.evaluate("(e) => (e.control ?? e).type === 'password'"):
            return "; there is none" if found is None else f"; it is `{found}`"
    return ""
