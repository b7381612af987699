"""How much a text on the screen resembles the one that a selector asks for."""

import math
import re
from difflib import SequenceMatcher
from functools import lru_cache

_QUOTED = re.compile(
    r"\\Q(.*?)(?:\\E|\Z)|\\(\W)|(\|)|\\\w|\(\?[a-z-]*[:)]|\[[^\]]*\]|\{[\d,]+\}", re.S
)
# A symbol or an emoji is a word too.
_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|[%\u20a0-\U0010ffff]")
_HASH = re.compile(r"(?<![A-Za-z\d])(?=\d*[a-f])(?=[a-f]*\d)[a-f\d]{5,}(?![A-Za-z\d])")
_LONGEST = 160
_SAME_WORD = 0.7
# Any two texts share some letters.
_CHANCE = 0.4


def likeness(wanted: str, actual: str, *, is_pattern: bool) -> float:
    """From 0 to 1, which is for texts that differ only in case, spacing and punctuation."""
    options = _spelt_out(wanted) if is_pattern else (wanted,)
    return max(_compare(_words(option), _words(actual)) for option in options)


@lru_cache(maxsize=256)
def _spelt_out(pattern: str) -> tuple[str, ...]:
    """The wording of each alternative, and the pattern itself if it may be plain text."""
    plain = _QUOTED.sub(lambda part: "\0" if part[3] else part[1] or part[2] or " ", pattern)
    return (*plain.split("\0"), *[pattern] * ("\\" not in pattern))


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> tuple[str, ...]:
    """An Android id is without its package, which all ids share. A hash is one word."""
    text = _HASH.sub("0", text.rpartition(":id/")[2][:_LONGEST])
    return tuple(word.casefold() for word in _WORD.findall(text)) or tuple(text.split())


@lru_cache(maxsize=1 << 14)
def _compare(wanted: tuple[str, ...], actual: tuple[str, ...]) -> float:
    if not wanted or not actual:
        return 0
    if "".join(wanted) == "".join(actual):
        return 1
    if len(wanted) > 1 and "".join(wanted) in actual:
        # All of it is there, run together, which is no coincidence.
        return math.sqrt(_compare(("".join(wanted),), actual))
    letters = max(
        _ratio(*("".join(order(w)) for w in (wanted, actual))) for order in (list, sorted)
    )
    kept, explained = _share(wanted, actual), _share(actual, wanted)
    # Words that were added say less against it than words that are gone.
    words = 0.55 * kept + 0.45 * explained
    # A text with one word exchanged keeps its form.
    in_place = sum(a == b for a, b in zip(wanted, actual, strict=False)) / len(wanted)
    form = in_place * (len(wanted) == len(actual))
    is_whole = max(kept, explained) == 1
    return (
        0.6 * words
        + 0.25 * letters * (letters > _CHANCE)
        + 0.1 * max(form, kept == 1, 0.5 * is_whole)
    )


def _share(words: tuple[str, ...], others: tuple[str, ...]) -> float:
    """How much of the words is among the others. A longer word counts for a little more."""
    weights, left = [4 + min(len(word), 6) for word in words], list(others)
    found, joined = 0.0, "".join(others)
    for word, weight in zip(words, weights, strict=True):
        if word in left:
            left.remove(word)
            found += weight
        elif word in joined and len(word) > 3 and word not in others:
            # Words may have been run together, or split.
            found += weight * 0.9
        else:
            found += weight * max((_as_word(word, o) for o in others if o not in words), default=0)
    return found / sum(weights)


@lru_cache(maxsize=1 << 16)
def _as_word(word: str, other: str) -> float:
    if word.isdigit() or other.isdigit():
        return 0.3 * (word.isdigit() and other.isdigit())
    short, long = sorted((word, other), key=len)
    if long.startswith(short):
        return 0.85 if len(short) > 2 else 0.5
    if (ratio := _ratio(word, other)) >= _SAME_WORD:
        return ratio
    letters = iter(long)
    is_abbreviation = short[0] == long[0] and all(letter in letters for letter in short)
    return _SAME_WORD * (is_abbreviation or word[:4] == other[:4])


def _ratio(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()
