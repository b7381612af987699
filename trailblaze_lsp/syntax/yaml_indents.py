"""Finds the line whose indent is wrong. libyaml often fails only on a later one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from trailblaze_lsp.text.wording import counted

_LINE = re.compile(r"^( *)((?:- +)*)([^\s#].*?)[ \t\r]*$", re.M)
_OPENS_BLOCK = re.compile(r":(?: +#.*)?\Z")
_EMPTY_BESIDE_KEY = re.compile(r"^( *+)(- )?[\w-]++: *+\r?\n\1(?(2)  )\w", re.M)
_SHIFTS = (1, -1, 2, -2, 3, -3, 4, -4)
# Each repair is parsed, so the search is for a step or a small file.
_MAX_LENGTH = 20_000
_MAX_CANDIDATES = 24


class Misindent(NamedTuple):
    # Where the line's content starts.
    offset: int
    # How many spaces it lacks; negative if it has too many.
    by: int

    @property
    def advice(self) -> str:
        return f"indent it {counted(abs(self.by), 'space')} {'more' if self.by > 0 else 'less'}"


class _Line(NamedTuple):
    start: int
    indent: int
    # Past any dashes.
    column: int
    opens_block: bool


def find_misindent(
    text: str, failed_at: int, parses: Callable[[str], bool], gain: int = 1
) -> Misindent | None:
    """The line to move so that the text parses, and is at least `gain` less odd than it was."""
    if len(text) > _MAX_LENGTH:
        return None
    lines = [
        _Line(m.start(), len(m[1]), len(m[1] + m[2]), _OPENS_BLOCK.search(m[3]) is not None)
        for m in _LINE.finditer(text)
    ]
    repairs = [
        (
            _oddness([*lines[:at], _moved(lines[at], by), *lines[at + 1 :]]),
            _rank(lines, at, by),
            at,
            by,
        )
        for at in _candidates(lines, failed_at)
        for by in _SHIFTS
        if lines[at].indent + by >= 0
    ]
    most = _oddness(lines) - gain
    for oddness, _, at, by in sorted(repairs, key=lambda repair: repair[:2]):
        start, indent, *_ = lines[at]
        if oddness <= most and parses(text[:start] + " " * (indent + by) + text[start + indent :]):
            return Misindent(start + indent, by)
    return None


def find_stray_indent(text: str, parses: Callable[[str], bool]) -> Misindent | None:
    """In text that parses: a line out of step, which has left a key empty beside its own keys."""
    empty = _EMPTY_BESIDE_KEY.search(text)
    return find_misindent(text, empty.end(), parses, gain=2) if empty else None


def _rank(lines: list[_Line], at: int, by: int) -> tuple[int, ...]:
    """Among repairs that are as neat: an even indent, not the first line, a block kept together."""
    indent = lines[at].indent + by
    return indent % 2, at == 0 and lines[0].indent > 0, by < 0, abs(by)


def _moved(line: _Line, by: int) -> _Line:
    return line._replace(indent=line.indent + by, column=line.column + by)


def _candidates(lines: list[_Line], failed_at: int) -> list[int]:
    """The failing line, the one before it, and those that enclose either or began their block."""
    before = [index for index, line in enumerate(lines) if line.start <= failed_at]
    found, indent = before[-2:][::-1], lines[before[-1]].indent + 4 if before else 0
    for index in reversed(before[:-1]):
        if lines[index].indent <= indent:
            found += [index, index + 1]
            indent = lines[index].indent - (lines[index].indent < indent)
    return list(dict.fromkeys([*found[:_MAX_CANDIDATES], *before[:1]]))


def _oddness(lines: list[_Line]) -> int:
    """How often the text departs from its own habits of indenting."""
    steps = list(_steps(lines))
    habits = {
        is_item: Counter(s for item, s in steps if item is is_item and s is not None)
        for is_item in (False, True)
    }
    # Two spaces, unless the text clearly says otherwise.
    usual = {
        k: max({2, *found}, key=lambda s: found[s] + 1.5 * (s == 2)) for k, found in habits.items()
    }
    return sum(step != usual[is_item] for is_item, step in steps)


def _steps(lines: list[_Line]) -> Iterator[tuple[bool, int | None]]:
    """For each line that is no sibling: whether it is an item, and its step in, if it has one."""
    columns: list[int] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        is_item = line.column > line.indent
        if previous is None:
            # A piece of a trail starts with an item, wherever that stands.
            yield from [(False, None)] if line.indent and not is_item else ()
        elif previous.opens_block:
            step = line.indent - previous.column
            yield is_item, step if step > 0 or (is_item and step == 0) else None
        elif (line.indent * 2 + is_item) not in columns:
            yield is_item, None
        columns = [column for column in columns if column // 2 <= line.indent]
        columns += [line.indent * 2 + is_item, line.column * 2]
