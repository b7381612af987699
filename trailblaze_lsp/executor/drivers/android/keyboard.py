"""The Android tools that type and press keys."""

import re

from trailblaze_lsp.executor.drivers.android.phone import KEYS, Phone
from trailblaze_lsp.executor.drivers.android.taps import tap_element
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.executor.random_values import random_value
from trailblaze_lsp.screen.uiautomator import flag_name
from trailblaze_lsp.text.wording import counted

_MOVE_END, _FORWARD_DELETE = 123, 112
_USUAL_ERASURE, _BLIND_ERASURE = 50, 500


def input_text(phone: Phone, arguments: Arguments) -> str:
    _type(phone, arguments["text"], arguments)
    return "Typed the text"


def input_random_text(phone: Phone, arguments: Arguments) -> str:
    value = random_value(arguments)
    if arguments["variable"].strip():
        phone.context.memory.set(arguments["variable"], value)
    _type(phone, value, arguments)
    return f"Typed `{value}`"


def erase_text(phone: Phone, arguments: Arguments) -> str:
    given = arguments["charactersToErase"]
    count = _USUAL_ERASURE if given is None else given
    _press(phone, _MOVE_END, *[KEYS["BACKSPACE"]] * min(count, _focused_length(phone) or count))
    return f"Erased up to {counted(count, 'character')}"


def clear_text(phone: Phone, _arguments: Arguments) -> str:
    _clear(phone)
    return "Cleared the field"


def press_key(phone: Phone, arguments: Arguments) -> str:
    key = arguments.get("keyCode", "BACK")
    _press(phone, KEYS[key])
    return f"Pressed {key}"


def hide_keyboard(phone: Phone, _arguments: Arguments) -> str:
    phone.hide_keyboard()
    return "The keyboard is hidden"


def _type(phone: Phone, text: str, arguments: Arguments) -> None:
    if not (text.isascii() and text.isprintable()):
        raise UnsupportedError("adb can type only printable ASCII, so nothing was typed")
    if arguments.get("selector") is not None:
        tap_element(phone, arguments["selector"])
    if arguments.get("clearFirst"):
        _clear(phone)
    # `input text` reads `%s` as a space, so a real one is sent in two parts.
    for part in filter(None, re.split("(?<=%)(?=s)", text)):
        phone.input("text", part.replace(" ", "%s"))
    phone.settle()
    if arguments["hideKeyboardAfter"]:
        phone.hide_keyboard()


def _clear(phone: Phone) -> None:
    """The caret may be anywhere in the text."""
    count = _focused_length(phone)
    if count != 0:
        _press(phone, *[KEYS["BACKSPACE"], _FORWARD_DELETE] * (count or _BLIND_ERASURE))


def _focused_length(phone: Phone) -> int | None:
    """None if the screen does not tell, as it may not for a password."""
    root, (focused, password) = (
        phone.capture(),
        (flag_name(f, phone.dialect) for f in ("focused", "password")),
    )
    fields = [node.fields for node in root.descendants() if node.fields[focused]]
    if not fields or fields[-1][password] or "EditText" not in (fields[-1]["className"] or ""):
        return None
    return len(fields[-1]["text"] or "")


def _press(phone: Phone, *codes: int) -> None:
    phone.input("keyevent", *codes)
    phone.settle()
