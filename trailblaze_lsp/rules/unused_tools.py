"""Scripted tools that nothing mentions."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from trailblaze_lsp.model.calls import walk
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.rules.scope import File
from trailblaze_lsp.text.findings import Code, Finding, Span, hint
from trailblaze_lsp.workspace.discovery import Workspace
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

# These list tools without using them.
_LISTINGS = (FileKind.MANIFEST, FileKind.DESCRIPTOR, FileKind.FLAT_TARGET, FileKind.SETTINGS)
_SEPARATORS = bytes(b if re.match(rb"\w", bytes([b])) else ord(" ") for b in range(256))


class Suspect(NamedTuple):
    """A tool that is unused unless another file mentions it."""

    name: str
    span: Span


class Vocabulary:
    """How many of a workspace's files hold each word. Any mention counts, even in prose."""

    def __init__(self, project: Project, workspace: Workspace) -> None:
        self._project = project
        self._workspace = workspace
        self._texts: dict[str, str] = {}
        self._counts = Counter[bytes]()
        # The revision of the project that it has caught up with.
        self.revision: int | None = None

    def catch_up(self) -> Iterator[None]:
        """Yields after each file that it reads, so that a server can answer in between."""
        if (revision := self._project.revision) == self.revision:
            return
        paths = self._paths()
        for path in [*paths, *self._texts.keys() - paths]:
            try:
                text = self._project.files.read(path) if path in paths else ""
            except UnreadableError:
                text = ""
            if text != (before := self._texts.get(path, "")):
                if before:
                    self._counts.subtract(words_of(before))
                self._counts.update(words_of(text))
                self._texts[path] = text
                yield
        self.revision = revision

    def check(self, suspects: list[Suspect], path: str) -> Iterator[Finding]:
        """It says nothing until it has caught up once."""
        for name, span in suspects if self.revision is not None else ():
            count = self._counts[word := name.encode()]
            if count == 0 or (count == 1 and word in words_of(self._texts.get(path, ""))):
                message = f"no trail, tool or system prompt in this workspace mentions `{name}`"
                yield hint(span, Code.UNUSED_TOOL, message)

    def _paths(self) -> set[str]:
        members = self._project.members(self._workspace)
        paths = {p for p, k in members.items() if k not in _LISTINGS and not p.endswith(".test.ts")}
        for trailmap in self._project.snapshot(self._workspace).library.trailmaps.values():
            if prompt := trailmap.manifest.system_prompt_file:
                paths.add(os.path.normpath(os.path.join(trailmap.folder, prompt)))
        return paths


def suspects_in(file: File) -> list[Suspect]:
    """The script's tools that are not exported, and that it does not call itself."""
    script, trailmap = file.project.sources.script(file.path), file.trailmap
    exports = trailmap.manifest.exports if trailmap else ()
    names = [tool.name for tool in (trailmap.tools_in(file.path) if trailmap else ())]
    called = (
        {call.name for call in walk(use.call for use in read_tool_uses(script.source).uses)}
        if len(names) > 1
        else ()
    )
    return [
        Suspect(name, script.span_of(name) or Span(0, 0))
        for name in names
        if name.isidentifier() and name.isascii() and name not in exports and name not in called
    ]


def words_of(text: str) -> set[bytes]:
    return set(text.encode(errors="ignore").translate(_SEPARATORS).split())
