"""Scripted tools that nothing mentions."""

import os
import re
from collections import Counter
from collections.abc import Iterator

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
        revision, paths = self._project.revision, self._paths()
        for path in [*paths, *self._texts.keys() - paths]:
            try:
                text = self._project.files.read(path) if path in paths else ""
            except UnreadableError:
                text = ""
            if text != (before := self._texts.get(path, "")):
                self._counts.subtract(_words(before))
                self._counts.update(_words(text))
                self._texts[path] = text
                yield
        self.revision = revision

    def is_elsewhere(self, name: str, path: str) -> bool:
        word = name.encode()
        return self._counts[word] > (word in _words(self._texts.get(path, "")))

    def _paths(self) -> set[str]:
        members = self._project.members(self._workspace)
        paths = {p for p, k in members.items() if k not in _LISTINGS and not p.endswith(".test.ts")}
        for trailmap in self._project.snapshot(self._workspace).library.trailmaps.values():
            if prompt := trailmap.manifest.system_prompt_file:
                paths.add(os.path.normpath(os.path.join(trailmap.folder, prompt)))
        return paths


def check_unused(file: File, vocabulary: Vocabulary) -> Iterator[Finding]:
    trailmap = file.trailmap
    for tool in trailmap.tools_in(file.path) if trailmap else ():
        assert trailmap is not None
        name = tool.name
        is_word = name.isidentifier() and name.isascii()
        if (
            not is_word
            or name in trailmap.manifest.exports
            or vocabulary.is_elsewhere(name, file.path)
        ):
            continue
        script = file.project.sources.script(file.path)
        calls = walk(use.call for use in read_tool_uses(script.source).uses)
        if all(call.name != name for call in calls):
            message = f"no trail, tool or system prompt in this workspace mentions `{name}`"
            yield hint(script.span_of(name) or Span(0, 0), Code.UNUSED_TOOL, message)


def _words(text: str) -> set[bytes]:
    return set(text.encode(errors="ignore").translate(_SEPARATORS).split())
