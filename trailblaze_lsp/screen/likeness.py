"""How much a text on the screen resembles the one that a selector asks for."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

_QUOTED = re.compile(
    r"\\Q(.*?)(?:\\E|\Z)|\\(\W)|(\|)|\\\w|\(\?[a-z-]*[:)]|\[[^\]]*\]|\{[\d,]+\}", re.S
)
# A symbol or an emoji is a word too.
_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|[%\u20a0-\U0010ffff]")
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
    """An Android id is without its package, which all of a screen's ids share."""
    text = text.rpartition(":id/")[2][:_LONGEST]
    return tuple(word.casefold() for word in _WORD.findall(text)) or tuple(text.split())


@lru_cache(maxsize=1 << 14)
def _compare(wanted: tuple[str, ...], actual: tuple[str, ...]) -> float:
    if not wanted or not actual:
        return 0
    letters = _ratio("".join(wanted), "".join(actual))
    kept, explained = _share(wanted, actual), _share(actual, wanted)
    # Words that were only added, or only dropped, say more than one that was exchanged.
    words = 0.8 * max(kept, explained) ** 2 + 0.2 * min(kept, explained)
    return 1 if letters == 1 else 0.55 * words + 0.45 * letters * (letters > _CHANCE)


def _share(words: tuple[str, ...], others: tuple[str, ...]) -> float:
    """How much of the words is among the others. A longer word counts for a little more."""
    weights, left = [4 + min(len(word), 6) for word in words], list(others)
    found = 0.0
    for word, weight in zip(words, weights, strict=True):
        if word in left:
            left.remove(word)
            found += weight
        else:
            found += weight * max((_as_word(word, o) for o in others if o not in words), default=0)
    return found / sum(weights)


@lru_cache(maxsize=1 << 16)
def _as_word(word: str, other: str) -> float:
    if word.isdigit() or other.isdigit():
        return 0.3 * (word.isdigit() and other.isdigit())
    if min(len(word), len(other)) > 2 and (word.startswith(other) or other.startswith(word)):
        return 0.85
    return ratio if (ratio := _ratio(word, other)) >= _SAME_WORD else 0


def _ratio(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()
