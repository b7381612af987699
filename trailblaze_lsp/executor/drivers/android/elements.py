"""Waiting for elements, and the Android tools that assert on them."""

from contextlib import suppress

from trailblaze_lsp.executor.drivers.android.phone import Phone
from trailblaze_lsp.executor.drivers.device import describe
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.outcome import FailedError, Success
from trailblaze_lsp.screen.patterns import TIMEOUT_SECONDS, InvalidPatternError, compile_java, quote
from trailblaze_lsp.screen.tree import IDENTITIES, ScreenNode
from trailblaze_lsp.screen.uiautomator import flag_name
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import listed

ELEMENT_SECONDS = 5.0


def await_element(phone: Phone, selector: Json, timeout_ms: int | None = None) -> ScreenNode:
    seconds = _seconds(timeout_ms)
    if found := phone.poll(lambda: phone.resolve(selector), seconds):
        return found[0]
    phone.note_capture(missed=selector)
    raise FailedError(f"no element matches {describe(selector)} after {seconds:g} s")


def selector_for(phone: Phone, text: str | None, arguments: Arguments) -> Json:
    """For the tools that name an element by its text, `id`, `index`, `enabled` and `selected`."""
    block = {
        "textRegex": text,
        "resourceIdRegex": arguments.get("id", arguments.get("resourceId")),
        **{flag_name(flag, phone.dialect): arguments[flag] for flag in ("enabled", "selected")},
    }
    selector: Json = {phone.dialect: {k: v for k, v in block.items() if v is not None}}
    # An index that is no number is dropped, and the first match is taken anyway.
    with suppress(TypeError, ValueError, OverflowError):
        if index := int(float(arguments["index"])):
            selector["index"] = index
    return selector


def assert_visible(phone: Phone, arguments: Arguments) -> str:
    selector = arguments["nodeSelector"]
    node = await_element(phone, selector, arguments["timeoutMs"])
    if arguments["expectedText"] is None:
        return f"{describe(selector)} is visible"
    expected = arguments["expectedText"].strip()
    texts = [
        t.strip() for t in map(_wording, _text_holders(phone, node, selector)) if t is not None
    ]
    if not any(_reads_as(text, expected, arguments["textMatchMode"]) for text in texts):
        shown = listed(texts, "and") or "no text"
        raise FailedError(f"{describe(selector)} shows {shown}, not `{expected}`")
    return f"{describe(selector)} shows `{expected}`"


def assert_visible_with(phone: Phone, arguments: Arguments) -> str:
    selector = selector_for(phone, text_of(arguments), arguments)
    await_element(phone, selector)
    return f"{describe(selector)} is visible"


def assert_not_visible(phone: Phone, arguments: Arguments) -> str:
    return _assert_gone(phone, arguments["nodeSelector"], arguments["timeoutMs"])


def assert_text_not_visible(phone: Phone, arguments: Arguments) -> str:
    text = arguments["text"]
    try:
        compile_java(text)
        pattern = f"(?i)(?:{text}|{quote(text)})"
    except InvalidPatternError:
        pattern = f"(?i){quote(text)}"
    return _assert_gone(phone, selector_for(phone, pattern, arguments), None)


def wait_until_not_visible(phone: Phone, arguments: Arguments) -> Success:
    is_gone = _goes(phone, arguments["nodeSelector"], arguments["timeoutMs"])
    state = "not" if is_gone else "still"
    return Success(f"{describe(arguments['nodeSelector'])} is {state} visible", is_gone)


def text_of(arguments: Arguments) -> str | None:
    text: str | None = arguments.get("text", arguments.get("accessibilityText"))
    return text


def _assert_gone(phone: Phone, selector: Json, timeout_ms: int | None) -> str:
    if not _goes(phone, selector, timeout_ms):
        raise FailedError(f"{describe(selector)} is still visible after {_seconds(timeout_ms):g} s")
    return f"{describe(selector)} is not visible"


def _goes(phone: Phone, selector: Json, timeout_ms: int | None) -> bool:
    return phone.poll(lambda: not phone.resolve(selector), _seconds(timeout_ms))


def _seconds(timeout_ms: int | None) -> float:
    return ELEMENT_SECONDS if timeout_ms is None else timeout_ms / 1000


def _text_holders(phone: Phone, node: ScreenNode, selector: Json) -> list[ScreenNode]:
    parts = [selector.get("containsChild"), *(selector.get("containsDescendants") or ())]
    if inner := [phone.for_target(part) for part in parts if part is not None]:
        found = [n for part in inner for child in node.children for n in phone.match(child, part)]
        return found or [node]
    return [node] if (_wording(node) or "").strip() else [node, *node.descendants()]


def _wording(node: ScreenNode) -> str | None:
    """Unlike a selector's text, never the hint."""
    text: str | None = node.fields["text"] or node.fields[IDENTITIES[node.dialect].label]
    return text


def _reads_as(text: str, expected: str, mode: str) -> bool:
    if mode != "REGEX":
        return text.startswith(expected) if mode == "PREFIX" else text == expected
    try:
        return compile_java(expected).fullmatch(text, timeout=TIMEOUT_SECONDS) is not None
    except InvalidPatternError:
        return False
