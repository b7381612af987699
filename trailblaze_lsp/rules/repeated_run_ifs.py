"""A `runIf` that several trails spell out, and that would be better as a tool."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from trailblaze_lsp.model.calls import RUN_IF
from trailblaze_lsp.model.steps import Step
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.syntax.nodes import Json, Node, scalars_in, to_json
from trailblaze_lsp.text.findings import Code, Finding, Place, Related, Span, hint
from trailblaze_lsp.workspace.discovery import Workspace
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project


class _Copy(NamedTuple):
    span: Span
    # Equal for two that do the same.
    meaning: str
    # A word that any trail with a copy must hold.
    clue: str


class RunIfIndex:
    """The `runIf`s of one workspace's trails, as far as they have been read."""

    def __init__(self, project: Project, workspace: Workspace) -> None:
        self._project = project
        self._workspace = workspace
        self._by_path: dict[str, list[_Copy]] = {}
        self._paths: dict[str, dict[str, Span]] = defaultdict(dict)
        self._unread: dict[str, str] | None = None

    def record(self, path: str, trail: Trail | None) -> None:
        """None forgets the file."""
        for copy in self._by_path.pop(path, ()):
            self._paths[copy.meaning].pop(path, None)
            if not self._paths[copy.meaning]:
                del self._paths[copy.meaning]
        if trail is None:
            return
        copies = self._by_path[path] = [
            copy._replace(span=copy.span.shifted(base))
            for _, base, step in trail.steps
            for copy in _copies(step)
        ]
        for copy in copies:
            self._paths[copy.meaning].setdefault(path, copy.span)

    def read_what_matters_to(self, path: str) -> None:
        """For a check of some of the trails: parses only those others that may hold a copy."""
        for copy in self._by_path.get(path, ()):
            for other, text in self._unread_trails().items():
                if len(self._paths[copy.meaning]) > 1:
                    break
                if copy.clue in text and other not in self._by_path:
                    self.record(other, self._project.sources.trail(other))

    def check(self, path: str) -> Iterator[Finding]:
        for span, meaning, _ in self._by_path.get(path, ()):
            if len(paths := self._paths[meaning]) > 1:
                other = min(each for each in paths if each != path)
                related = Related(Place(other, paths[other]), os.path.basename(other))
                message = "another trail has the same `runIf`; make it a scripted tool"
                yield hint(span, Code.REPEATED_RUNIF, message)._replace(related=(related,))

    def _unread_trails(self) -> dict[str, str]:
        if self._unread is None:
            self._unread = {}
            for path, kind in self._project.members(self._workspace).items():
                try:
                    is_unread = kind is FileKind.TRAIL and path not in self._by_path
                    if is_unread and RUN_IF in (text := self._project.files.read(path)):
                        self._unread[path] = text
                except UnreadableError:
                    continue
        return self._unread


def _copies(step: Step) -> list[_Copy]:
    return _read_copies(step) if step.has_run_if else []


@lru_cache(maxsize=1024)
def _read_copies(step: Step) -> list[_Copy]:
    return [
        _Copy(call.key.span, json.dumps(_acted_on(to_json(call.arguments))), _clue(call.arguments))
        for calls in step.slots.values()
        for call in calls
        if call.conditional and (call.conditional.then or call.conditional.otherwise)
    ]


def _acted_on(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _acted_on(value[key]) for key in sorted(value) if key != "reasoning"}
    return [_acted_on(item) for item in value] if isinstance(value, list) else value


def _clue(arguments: Node) -> str:
    words = (word for s in scalars_in(arguments) for word in re.findall(r"\w+", s.text, re.A))
    meaning = json.dumps(_acted_on(to_json(arguments)))
    return max((word for word in words if word in meaning), key=len, default="")
