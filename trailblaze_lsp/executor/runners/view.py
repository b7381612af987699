"""Shortens long output for display."""

from typing import NamedTuple


class View(NamedTuple):
    max_characters: int = 30_000
    max_lines: int = 2_000
    head_percent: int = 20

    def show(self, text: str) -> str:
        """The head and the tail. Mask first: a cut through a secret would leave part of it."""
        if len(text) <= self.max_characters and text.count("\n") < self.max_lines:
            return text
        head_characters, tail_characters = self._split(self.max_characters)
        head_lines, tail_lines = self._split(self.max_lines)
        head = "\n".join(text[:head_characters].split("\n")[:head_lines])
        end = text[max(len(head), len(text) - tail_characters) :].split("\n")
        tail = "\n".join(end[max(len(end) - tail_lines, 0) :])
        return f"{head}\n… {len(text) - len(head) - len(tail)} characters left out …\n{tail}"

    def _split(self, limit: int) -> tuple[int, int]:
        head = limit * self.head_percent // 100
        return head, limit - head
