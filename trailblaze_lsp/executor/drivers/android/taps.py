"""The Android tools that tap."""

from trailblaze_lsp.executor.drivers.android.elements import await_element, selector_for, text_of
from trailblaze_lsp.executor.drivers.android.phone import Phone
from trailblaze_lsp.executor.drivers.device import describe
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError
from trailblaze_lsp.screen.patterns import quote
from trailblaze_lsp.syntax.nodes import Json

_LONG_PRESS_MS = 500


def tap_element(
    phone: Phone, selector: Json, timeout_ms: int | None = None, *, is_long: bool = False
) -> str:
    phone.hide_keyboard()
    bounds = await_element(phone, selector, timeout_ms).bounds
    # Trailblaze can still click such an element, through an accessibility action.
    if bounds is None or bounds.left >= bounds.right or bounds.top >= bounds.bottom:
        raise UnsupportedError(
            f"{describe(selector)} takes up no room on the screen, so adb cannot tap it"
        )
    return f"{_tap(phone, *bounds.center, is_long)}, on {describe(selector)}"


def tap_by_selector(phone: Phone, arguments: Arguments) -> str:
    return tap_element(
        phone, arguments["nodeSelector"], arguments["timeoutMs"], is_long=arguments["longPress"]
    )


def tap_on_text(phone: Phone, arguments: Arguments) -> str:
    return tap_element(phone, selector_for(phone, f".*{quote(arguments['text'])}.*", arguments))


def tap_on_whole_text(phone: Phone, arguments: Arguments) -> str:
    return tap_element(phone, selector_for(phone, text_of(arguments), arguments))


def long_press_on_whole_text(phone: Phone, arguments: Arguments) -> str:
    return tap_element(phone, selector_for(phone, text_of(arguments), arguments), is_long=True)


def tap_on_point(phone: Phone, arguments: Arguments) -> str:
    if arguments["doubleTap"] and arguments["longPress"]:
        raise FailedError("`doubleTap` and `longPress` cannot both be set")
    if arguments["doubleTap"]:
        raise UnsupportedError("adb cannot tap twice quickly enough for `doubleTap`")
    return _tap(phone, arguments["x"], arguments["y"], arguments["longPress"])


def tap_on_percent(phone: Phone, arguments: Arguments) -> str:
    return _tap(phone, *phone.point_at(arguments["x"], arguments["y"]), is_long=False)


def _tap(phone: Phone, x: int, y: int, is_long: bool) -> str:
    phone.input(*(("swipe", x, y, x, y, _LONG_PRESS_MS) if is_long else ("tap", x, y)))
    phone.settle()
    return f"{'Long pressed' if is_long else 'Tapped'} at {x}, {y}"
