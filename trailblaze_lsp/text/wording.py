"""Pieces of messages: near misses and lists."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, count

_LIKENESS = 0.65


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` most likely misspells."""
    return _closest(word, tuple(known))


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A message's last clause: the suggestion if there is one, else `otherwise`."""
    if match := closest(word, known):
        return f"; did you mean `{match}`?"
    return f"; {otherwise}" if otherwise else ""


def is_slip(word: str, meant: str, shortest: int = 4) -> bool:
    """Whether they differ only in case and underscores, or by one letter or one swap of two.

    Below `shortest` letters, one letter more often makes another word than a slip.
    """
    one, other = word.lower().replace("_", ""), meant.lower().replace("_", "")
    # A slip leaves one end as it was. Most pairs are told apart here.
    if abs(len(one) - len(other)) > 1 or (
        len(one) > 2 and one[0] != other[0] and one[-1] != other[-1]
    ):
        return False
    _, typed, wanted, _ = _difference(one, other)
    if any(map(str.isdigit, typed + wanted)):
        return False
    longest = max(len(typed), len(wanted))
    return longest <= (len(meant) >= shortest) or (longest == 2 and typed == wanted[::-1])


def may_be_sibling(word: str, meant: str) -> bool:
    """Whether an author might well use both, as `get` and `set`, or `item` and `items`."""
    head, typed, wanted, tail = _difference(word, meant)
    if word.lower().replace("_", "") == meant.lower().replace("_", "") or len(typed) == 2:
        return False
    is_inside_a_word = head[-1:].isalpha() and tail[:1].islower() and (typed + wanted).islower()
    return bool(typed and wanted) or not is_inside_a_word


def unused_name(stem: str, is_taken: Callable[[str], object]) -> str:
    """The stem, or else the stem with the lowest number from 2 that is free."""
    numbered = (f"{stem}{number}" for number in count(2))
    return next(name for name in chain([stem], numbered) if not is_taken(name))


def listed(words: Iterable[object], joiner: str = "or") -> str:
    return joined([f"`{word}`" for word in words], joiner)


def joined(parts: list[str], joiner: str = "or") -> str:
    return f"{', '.join(parts[:-1])} {joiner} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _difference(word: str, meant: str) -> tuple[str, str, str, str]:
    """What they start with, what each has next, and what they end with."""
    head = _shared_start(word, meant)
    tail = _shared_start(word[head:][::-1], meant[head:][::-1])
    end = len(word) - tail
    return word[:head], word[head:end], meant[head : len(meant) - tail], word[end:]


def _shared_start(one: str, other: str) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


@lru_cache(maxsize=1024)
def _closest(word: str, known: tuple[str, ...]) -> str | None:
    # Clean files never get here, so they do not pay for the import.
    from difflib import SequenceMatcher, get_close_matches

    written, word = word, word.lower()[:200]
    # Only letters that the word has can match, and counting the others is far cheaper than difflib.
    others = "\0".join(known).lower().translate(dict.fromkeys(map(ord, word))).split("\0")
    least = _LIKENESS / 2 * len(word) - 1e-9
    by_folded = {
        candidate.lower(): candidate
        for candidate, rest in zip(known, others, strict=False)
        if len(candidate) * (1 - _LIKENESS / 2) - len(rest) >= least and candidate != written
    }
    for match in get_close_matches(word, by_folded, cutoff=_LIKENESS):
        # Tools of one trailmap share a long prefix, which says nothing about a misspelling.
        prefixes = (
            i + 1 for i, c in enumerate(word) if c == "_" and match[: i + 1] == word[: i + 1]
        )
        shared = max(prefixes, default=0)
        if SequenceMatcher(None, word[shared:], match[shared:]).ratio() >= _LIKENESS:
            return by_folded[match]
    return None
