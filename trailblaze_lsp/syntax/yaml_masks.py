"""Hides from libyaml the text that it would read differently from Trailblaze.

Each mask is a Unicode noncharacter of the same length, so no position moves.
"""

import json
import re

LOAD_TOKEN = re.compile(r"\{\{ *([A-Za-z0-9_]+) *\}\}")

# YAML 1.1 breaks lines at these three; YAML 1.2 and editors do not.
_BREAKS = "\x85\u2028\u2029"
_HIDE_BREAKS = str.maketrans(_BREAKS, "\ufdd0\ufdd1\ufdd2")
_RESTORE = str.maketrans("\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6", _BREAKS + "{}\\\t")
# libyaml refuses the JSON spelling of an astral character.
_PAIR = re.compile(r"(?<!\\)\\(u[dD][89abAB][0-9a-fA-F]{2})\\(u[dD][c-fC-F][0-9a-fA-F]{2})")
# libyaml takes a tab that opens a block scalar for indentation.
_OPENING_TAB = re.compile(r"([:-] +[|>][+-]? *(?: #.*)?\r?\n(?: *\r?\n)* +)\t")
WHOLE_TOKEN = re.compile("\ufdd3\ufdd3[\\w ]+\ufdd4\ufdd4")
_HIDDEN_PAIR = re.compile("\ufdd5u....\ufdd5u....")


def mask(text: str, tokens: bool) -> str:
    """With `tokens`, an unquoted `{{NAME}}` reads as text: it is filled in before parsing."""
    if tokens and "{{" in text:
        text = LOAD_TOKEN.sub(lambda token: f"\ufdd3\ufdd3{token[0][2:-2]}\ufdd4\ufdd4", text)
    if "\\u" in text:
        text = _PAIR.sub("\ufdd5\\1\ufdd5\\2", text)
    if "\t" in text:
        text = _OPENING_TAB.sub("\\1\ufdd6", text)
    if not text.isascii() and any(character in text for character in _BREAKS):
        text = text.translate(_HIDE_BREAKS)
    return text


def unmask(scalar: str, double_quoted: bool) -> str:
    if double_quoted:
        scalar = _HIDDEN_PAIR.sub(_decode_pair, scalar)
    return scalar.translate(_RESTORE)


def _decode_pair(pair: re.Match[str]) -> str:
    return str(json.loads(f'"{pair[0].translate(_RESTORE)}"'))
