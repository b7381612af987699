"""A `runIf` that several trails spell out, and that would be better as a tool."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trailblaze_lsp.model.calls import RUN_IF
from trailblaze_lsp.model.steps import Step
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.syntax.nodes import Mapping, Node, Scalar, Sequence
from trailblaze_lsp.text.findings import Code, Finding, Place, Related, Span, hint

_WORD_OF_A_VALUE = re.compile(r"\w+(?=[^:]*\0)", re.A)


class Copy(NamedTuple):
    span: Span
    # Equal for two that do the same.
    meaning: str

    def shifted(self, by: int) -> "Copy":
        return Copy(self.span.shifted(by), self.meaning)

    @property
    def clue(self) -> str:
        """A word that any trail with a copy must hold."""
        words: list[str] = _WORD_OF_A_VALUE.findall(self.meaning)
        return max(words, key=lambda word: (not word.isalpha(), len(word)), default=RUN_IF)


class RunIfIndex:
    """The `runIf`s of one workspace's trails, as far as they have been read."""

    def __init__(self) -> None:
        self._by_path: dict[str, list[Copy]] = {}
        self._paths: dict[str, dict[str, Span]] = defaultdict(dict)

    def __contains__(self, path: str) -> bool:
        return path in self._by_path

    def record(self, path: str, copies: list[Copy] | None) -> None:
        """None forgets the file."""
        for _, meaning in self._by_path.pop(path, ()):
            self._paths[meaning].pop(path, None)
            if not self._paths[meaning]:
                del self._paths[meaning]
        if copies is not None:
            self._by_path[path] = copies
        for span, meaning in copies or ():
            self._paths[meaning].setdefault(path, span)

    def clues_of(self, paths: Iterable[str]) -> set[str]:
        """For their `runIf`s that have no known copy yet."""
        copies = (copy for path in paths for copy in self._by_path.get(path, ()))
        return {copy.clue for copy in copies if len(self._paths[copy.meaning]) == 1}

    def check(self, path: str) -> Iterator[Finding]:
        for span, meaning in self._by_path.get(path, ()):
            if len(paths := self._paths[meaning]) > 1:
                other = min(each for each in paths if each != path)
                related = Related(Place(other, paths[other]), os.path.basename(other))
                message = "another trail has the same `runIf`; make it a scripted tool"
                yield hint(span, Code.REPEATED_RUNIF, message)._replace(related=(related,))


def copies_of(trail: Trail) -> list[Copy]:
    return [copy.shifted(base) for _, base, step in trail.steps for copy in copies_in(step)]


def copies_in(step: Step) -> list[Copy]:
    return [
        Copy(call.key.span, _meaning(call.arguments))
        for calls in step.slots.values()
        for call in calls
        if call.conditional and (call.conditional.then or call.conditional.otherwise)
    ]


def _meaning(node: Node) -> str:
    if isinstance(node, Mapping):
        entries = sorted(node.entries.items())
        return f"{{{''.join(f'{k}:{_meaning(v)}' for k, (_, v) in entries if k != 'reasoning')}}}"
    if isinstance(node, Sequence):
        return f"[{''.join(map(_meaning, node.items))}]"
    return f"{node.text}\0" if isinstance(node, Scalar) else "?"
