"""What runs have shown of each file's screens. It is kept in memory only, and follows edits."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from trailblaze_lsp.executor.messages import MAX_CAPTURES, Miss

if TYPE_CHECKING:
    from trailblaze_lsp.screen.screens import Screen

_MAX_FILES = 4


class PlacedMiss(NamedTuple):
    miss: Miss
    # The scripted tool that has the selector, if the call itself does not.
    script: str | None = None


@dataclass
class Record:
    """Its keys are the offsets of calls' names in `text`."""

    text: str
    captures: "dict[int, Screen]" = field(default_factory=dict)
    # None for a call that has run with no miss.
    misses: dict[int, PlacedMiss | None] = field(default_factory=dict)

    def follow(self, text: str) -> "Record":
        """What stood in the changed part is dropped."""
        old, self.text = self.text, text
        if old == text or not (self.captures or self.misses):
            return self
        shorter = range(1, min(len(old), len(text)) + 1)
        head = bisect_left(shorter, True, key=lambda n: old[:n] != text[:n])
        tail = bisect_left(
            shorter[: len(shorter) - head], True, key=lambda n: old[-n:] != text[-n:]
        )
        moved = {
            offset: offset if offset < head else offset + len(text) - len(old)
            for offset in (*self.captures, *self.misses)
            if offset < head or offset >= len(old) - tail
        }
        self.captures = {moved[at]: each for at, each in self.captures.items() if at in moved}
        self.misses = {moved[at]: each for at, each in self.misses.items() if at in moved}
        return self


class ScreenStore:
    def __init__(self) -> None:
        # The one that ran longest ago first.
        self._records: dict[str, Record] = {}

    def of(self, path: str, text: str) -> Record:
        record = self._records.get(path)
        return record.follow(text) if record else Record(text)

    def add(self, path: str, text: str, ran: Record) -> None:
        """`text` is the file as it is now, which may not be what ran."""
        record = self.of(path, text)
        ran.follow(text)
        older = [each for each in record.captures.items() if each[0] not in ran.captures]
        record.captures = dict([*older, *ran.captures.items()][-MAX_CAPTURES:])
        record.misses = {at: each for at, each in (record.misses | ran.misses).items() if each}
        self.forget(path)
        if record.captures or record.misses:
            self._records[path] = record
        for oldest in list(self._records)[:-_MAX_FILES]:
            self.forget(oldest)

    def forget(self, path: str) -> None:
        self._records.pop(path, None)
