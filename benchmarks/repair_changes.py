"""The changes that the repair benchmark makes to a text or an id.

The ranking may be tuned on the tuning suites. `HELD_OUT` has other kinds and other seeds:
to tune on it is to spend it, and then it needs a successor.
"""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

# Gives the text itself where it does not apply.
Change = Callable[[str, Random], str]

_WORDS = ("new", "my", "all", "main", "your", "more", "quick", "now", "here", "other")
_ID_WORDS = ("item", "view", "action", "primary", "widget", "box", "ui", "content")
_OTHER_WORDS = ("open", "default", "saved", "list", "panel", "current", "extra", "top", "show")
_LAST_WORDS = ("shared", "recent", "entry", "manage", "field", "active", "core", "group")
_PHRASES = ("Go to {}", "{} and more", "Tap {} to continue", "{}, optional")
_ID_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


class Suite(NamedTuple):
    seeds: tuple[int, ...]
    texts: dict[str, Change]
    ids: dict[str, Change]


def _words(change: Callable[[list[str], int, Random], list[str]], least: int = 1) -> Change:
    def apply(text: str, random: Random) -> str:
        words = text.split()
        if len(words) < least:
            return text
        return " ".join(change(words, random.randrange(len(words)), random))

    return apply


def _parts(
    change: Callable[[list[str], int, Random], list[str]], least: int = 1, joiner: str = "_"
) -> Change:
    def apply(text: str, random: Random) -> str:
        package, mark, name = text.rpartition(":id/")
        parts = [part.lower() for part in _ID_PART.findall(name)]
        if len(parts) < least:
            return text
        return package + mark + joiner.join(change(parts, random.randrange(len(parts)), random))

    return apply


def _typo(text: str, random: Random) -> str:
    at = random.randrange(len(text))
    return text[:at] + text[at + 1 :] if len(text) > 3 else text


def _swapped(text: str, random: Random) -> str:
    at = random.randrange(len(text))
    return text[:at] + text[at : at + 2][::-1] + text[at + 2 :] if len(text) > 3 else text


def _other_number(text: str, random: Random) -> str:
    return re.sub(r"\d+", lambda old: str(int(old[0]) + random.randint(1, 40)), text, count=1)


def _shortened(text: str, _random: Random) -> str:
    return text[: len(text) * 2 // 3].rstrip() + "…" if len(text) > 11 else text


def _without_vowels(word: str) -> str:
    return word[0] + re.sub("[aeiou]", "", word[1:])


TUNING = Suite(
    (1, 2),
    {
        "case": lambda text, _: text.upper() if text != text.upper() else text.lower(),
        "word added after": _words(lambda words, _, r: [*words, r.choice(_WORDS)]),
        "letter dropped": _typo,
        "last word dropped": _words(lambda words, *_: words[:-1], 3),
    },
    {
        "version added": _parts(lambda parts, *_: [*parts, "v2"]),
        "other separator": _parts(lambda parts, *_: parts, 2, "-"),
        "first part dropped": _parts(lambda parts, *_: parts[1:], 3),
    },
)
# Held out at first, when it measured 88.5% and 96.3%, and tuned on since.
SECOND_TUNING = Suite(
    (7001, 7002, 7003),
    {
        "word inserted": _words(lambda w, at, r: [*w[:at], r.choice(_WORDS), *w[at:]]),
        "word replaced": _words(lambda w, at, r: [*w[:at], r.choice(_WORDS), *w[at + 1 :]], 2),
        "words reordered": _words(lambda words, *_: [*words[1:], words[0]], 2),
        "number changed": _other_number,
        "count added": lambda text, r: f"{text} ({r.randint(2, 99)})",
        "plural": lambda text, _: text.removesuffix("s") if text.endswith("s") else text + "s",
        "cut short": _shortened,
    },
    {
        "prefix added": _parts(lambda parts, _, r: [r.choice(_ID_WORDS), *parts]),
        "part replaced": _parts(lambda p, at, r: [*p[:at], r.choice(_ID_WORDS), *p[at + 1 :]], 2),
        "parts reordered": _parts(lambda parts, *_: parts[::-1], 2),
        "part abbreviated": _parts(
            lambda p, at, _: [*p[:at], _without_vowels(p[at]), *p[at + 1 :]]
        ),
        "hash added": _parts(lambda parts, _, r: [*parts, f"{r.getrandbits(24):06x}"]),
    },
)
# Likewise, at 85.7% and 95.2%.
THIRD_TUNING = Suite(
    (9101, 9102, 9103),
    {
        "any word dropped": _words(lambda words, at, _: words[:at] + words[at + 1 :], 2),
        "two words for one": _words(
            lambda w, at, r: [*w[:at], *r.sample(_OTHER_WORDS, 2), *w[at + 1 :]], 2
        ),
        "put in a phrase": lambda text, r: r.choice(_PHRASES).format(text),
        "letters swapped": _swapped,
        "other ending": _words(
            lambda w, *_: [re.sub("(?<=[a-z]{2})e?$", "ing", w[0], count=1), *w[1:]]
        ),
        "word abbreviated": _words(lambda w, at, _: [*w[:at], w[at][:3] + ".", *w[at + 1 :]], 2),
        "words run together": _words(lambda w, *_: ["".join(w[:2]), *w[2:]], 2),
        "icon added": lambda text, r: f"{r.choice('★✓→🛒')} {text}",
    },
    {
        "any part dropped": _parts(lambda parts, at, _: parts[:at] + parts[at + 1 :], 2),
        "part inserted": _parts(
            lambda p, at, r: [*p[: at + 1], r.choice(_OTHER_WORDS), *p[at + 1 :]]
        ),
        "parts cut short": _parts(lambda parts, *_: [part[:4] for part in parts]),
        "ends exchanged": _parts(lambda p, _, r: [r.choice(_OTHER_WORDS), *p[:-1]], 2),
        "made a CSS module's": _parts(
            lambda p, _, r: ["styles", "".join(p), f"{r.getrandbits(20):05x}"], joiner="__"
        ),
    },
)
HELD_OUT = Suite(
    (5501, 5502, 5503),
    {
        "longest word exchanged": _words(
            lambda w, _, r: [r.choice(_LAST_WORDS) if e == max(w, key=len) else e for e in w], 2
        ),
        "word moved": _words(lambda w, at, _: [w[at], *w[:at], *w[at + 1 :]], 2),
        "state added": lambda text, r: f"{text} - {r.choice(_LAST_WORDS)}, {r.randint(1, 5)} of 9",
        "letter accented": lambda text, _: text.replace("e", "é", 1),
        "made a question": lambda text, _: f"{text.capitalize()} again?",
        "first half kept": _words(lambda words, *_: words[: (len(words) + 1) // 2], 2),
        "word split": _words(lambda w, at, _: [*w[:at], f"{w[at][:3]}-{w[at][3:]}", *w[at + 1 :]]),
    },
    {
        "namespaced": _parts(lambda p, _, r: [*r.sample(_LAST_WORDS, 2), *p], joiner="."),
        "last part exchanged": _parts(lambda p, _, r: [*p[:-1], r.choice(_LAST_WORDS)], 2),
        "part made plural": _parts(lambda p, at, _: [*p[:at], p[at] + "s", *p[at + 1 :]]),
        "part made an initial": _parts(lambda p, at, _: [*p[:at], p[at][0], *p[at + 1 :]], 2),
        "numbered in capitals": _parts(lambda p, _, r: [*map(str.upper, p), str(r.randint(1, 99))]),
    },
)
