"""The ways in which a text is written once programs have escaped or tidied it."""

import re
from functools import cache

# In another case, a shorter text is more likely to be a word of the log's own.
_SHORTEST_IN_ANY_CASE = 6
# Each further round of escaping doubles a backslash. This allows for four.
_ESCAPE = r"\\{1,15}"
# Each further round turns `%` into `%25`.
_PERCENT = "%(?:25){0,2}"
_NAMED_ESCAPES = dict(zip("\0\a\b\t\n\v\f\r", "0abtnvfr", strict=True))
# As YAML, SQL and shells write it between single quotes.
_QUOTED_QUOTE = ("''", r"'\''", """'"'"'""")


def any_spelling(text: str) -> str:
    """A regex, with no groups of its own. Encoders differ in which characters they escape."""
    pattern = "".join(
        _blanks(piece) if piece.isspace() else _character(piece)
        for piece in re.findall(r"\s+|\S", text)
    )
    return f"(?i:{pattern})" if len(text) >= _SHORTEST_IN_ANY_CASE else pattern


def _blanks(run: str) -> str:
    """YAML folds white space, and a page collapses it."""
    escapes = (form for blank in sorted({*run, *" \r\n"}) for form in _escapes(blank))
    return rf"(?:\s|\+|{'|'.join(escapes)})+"


@cache
def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    literals = (*_QUOTED_QUOTE * (character == "'"), character)
    return f"(?:{'|'.join((*_escapes(character), *map(re.escape, literals)))})"


def _escapes(character: str) -> list[str]:
    """Those of JSON, JavaScript, Python and URLs, and of JSON inside a URL."""
    utf8 = character.encode(errors="replace")
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    code = ord(character)
    percent = "".join(f"{_PERCENT}{byte:02x}" for byte in utf8)
    lead = f"(?:{_ESCAPE}|(?:{_PERCENT}5c){{1,3}})"
    forms = [
        "".join(f"{lead}u{unit}" for unit in units),
        "".join(f"{lead}x{byte:02x}" for byte in utf8),
        f"{lead}x{code:02x}",
        rf"{lead}u(?:{code:08x}|\{{{code:x}\}})",
        lead + (_NAMED_ESCAPES.get(character) or f"(?:{percent}|{re.escape(character)})"),
        percent,
    ]
    if character == "\\":
        # Exact counts, or a row of them would match in too many ways.
        forms[-2] = rf"\\{{8}}|\\{{4}}|\\\\|(?:{percent}){{2}}"
    return [f"(?i:{form})" for form in dict.fromkeys(forms)]
