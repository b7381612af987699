"""Java regular expressions, as Trailblaze's selectors and `exec` use them."""

import re
from functools import lru_cache

import regex

TIMEOUT_SECONDS = 2.0

_TOKEN = re.compile(
    r"""
      \\Q(?P<quoted>.*?)(?:\\E|\Z)
    | \\k<(?P<reference>\w+)> | \\x\{(?P<code>[0-9a-fA-F]{1,6})\} | \\[pP](?:\{\w+\}|\w) | \\.
    | \(\?(?P<on>[a-zA-Z]*)(?:-(?P<off>[a-zA-Z]+))?[:)] | \(\?P
    | \{\d+(?:,\d*)?\} | \[\^?\]? | .
    """,
    re.X | re.S,
)
_LINE_END = r"\n\r\x85\u2028\u2029"
_ESCAPES = {
    r"\z": r"\Z",
    r"\Z": rf"(?=(?:\r\n|[{_LINE_END}])?\Z)",
    r"\h": r"[ \t\xa0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000]",
    r"\e": r"\x1b",
}
_JAVA_CLASSES = {"javaLowerCase": "Ll", "javaUpperCase": "Lu", "javaLetter": "L", "javaDigit": "Nd"}
# Java keeps these to ASCII.
_POSIX_CLASSES = frozenset(
    (
        "Lower",
        "Upper",
        "ASCII",
        "Alpha",
        "Digit",
        "Alnum",
        "Punct",
        "Graph",
        "Print",
        "Blank",
        "Cntrl",
        "XDigit",
        "Space",
    )
)
_SPECIAL = frozenset("\\^$.|?*+()[]{}")
_ASCII_SETS = {"d": "0-9", "w": "a-zA-Z0-9_", "s": r" \t\n\x0b\f\r"}


class InvalidPatternError(ValueError):
    pass


def matches_whole(pattern: str, text: str, *, maestro: bool = False) -> bool:
    """A selector's test: the whole text matches, or equals the pattern. Raises `TimeoutError`."""
    if text == pattern:
        return True
    flags = "ims" if maestro else ""
    try:
        compiled = compile_java(pattern, flags)
    except InvalidPatternError:
        return maestro and text.casefold() == pattern.casefold()
    return compiled.fullmatch(text, timeout=TIMEOUT_SECONDS) is not None


def is_plain(pattern: str) -> bool:
    """Whether it has no character with a meaning of its own."""
    return _SPECIAL.isdisjoint(pattern)


def quote(text: str) -> str:
    """A Java pattern for exactly this text."""
    return "\\Q" + text.replace("\\E", r"\E\\E\Q") + "\\E"


def literal(text: str) -> str:
    """The same, to write in a file: plain if it can be, and never read as a token or a keyword."""
    if "{" in text or not text.isprintable():
        return "".join(map(_escaped, text))
    is_keyword = text.lower() in ("true", "false", "null")
    return quote(text) if is_keyword or not is_plain(text) else text


def _escaped(character: str) -> str:
    if character.isprintable():
        return "\\" * (character in _SPECIAL) + character
    code = ord(character)
    return r"\n" if character == "\n" else rf"\x{{{code:x}}}" if code >> 16 else rf"\u{code:04x}"


@lru_cache(maxsize=512)
def compile_java(pattern: str, flags: str = "") -> regex.Pattern[str]:
    try:
        return regex.compile(f"(?V1{flags}-f)" + _translate(pattern, dot_all="s" in flags))
    except (regex.error, RecursionError, OverflowError) as problem:
        raise InvalidPatternError(str(problem)) from None


def _translate(pattern: str, dot_all: bool) -> str:
    parts: list[str] = []
    # Whether `.` takes line ends, for each open group.
    dots, class_depth = [dot_all], 0
    for token in _TOKEN.finditer(pattern):
        text = token[0]
        if text[0] == "\\":
            text = _escape(token)
        elif text[0] == "[":
            class_depth += 1
        elif class_depth:
            class_depth -= text == "]"
            # Doubled, these are set operators here and plain characters in Java.
            text = "\\" + text if text in ("|", "~") else text
        elif text in ("{", "(?P"):
            raise regex.error(f"Java does not allow `{text}` here")
        elif text[0] == "(":
            on, off = token["on"] or "", token["off"] or ""
            dot_all = ("s" in on or dots[-1]) and "s" not in off
            dots[len(dots) - text.endswith(")") :] = [dot_all]
            text = re.sub("[duU]", "", text).replace("(?)", "").replace("-:", ":")
        elif text == ")" and len(dots) > 1:
            dots.pop()
        elif text == "." and not dots[-1]:
            text = f"[^{_LINE_END}]"
        parts.append(text)
    return "".join(parts)


def _escape(token: re.Match[str]) -> str:
    text = token[0]
    if token["quoted"] is not None:
        return regex.escape(token["quoted"], special_only=False)
    if token["reference"]:
        return f"(?P={token['reference']})"
    if token["code"]:
        return f"\\U{token['code']:0>8}"
    if text in ("\\", r"\E"):
        raise regex.error("a stray `\\` or `\\E`")
    if text[1].lower() in _ASCII_SETS:
        return f"[{'^' * text[1].isupper()}{_ASCII_SETS[text[1].lower()]}]"
    if text[1] in "pP":
        name = text[2:].strip("{}")
        if name in _POSIX_CLASSES:
            return f"[{'^' * (text[1] == 'P')}[[:{name.lower()}:]]&&[:ascii:]]"
        return f"\\{text[1]}{{{_JAVA_CLASSES.get(name, name)}}}"
    return _ESCAPES.get(text, text)
