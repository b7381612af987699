"""Parsed files, each kept until its text changes."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from trailblaze_lsp.model.documents import Document, read_document
from trailblaze_lsp.model.script import Script
from trailblaze_lsp.model.trail import Trail, read_trail
from trailblaze_lsp.model.type_reader import Module
from trailblaze_lsp.workspace.file_formats import format_of
from trailblaze_lsp.workspace.files import Files, UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.sites import Sites, document_sites, script_sites, trail_sites
from trailblaze_lsp.workspace.trees import Trees

if TYPE_CHECKING:
    from trailblaze_lsp.workspace.kotlin_classes import KotlinClasses

_MODULE_ENDINGS = (".ts", ".js", ".mjs", ".json", os.sep + "index.ts", os.sep + "index.js", ".d.ts")


class Sources:
    """`trail` and `script` raise `UnreadableError`; a document reports it as a finding."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.trees = Trees()
        self._trails: dict[str, tuple[str, Trail]] = {}
        self._sites: dict[tuple[str, FileKind], tuple[str, Sites]] = {}
        self._scripts: dict[str, Script] = {}
        self._documents: dict[tuple[str, FileKind], tuple[str, Document]] = {}

    @cached_property
    def kotlin(self) -> "KotlinClasses":
        # Most workspaces have no Kotlin tool.
        from trailblaze_lsp.workspace.kotlin_classes import KotlinClasses

        return KotlinClasses(self.files, self.trees)

    def trail(self, path: str) -> Trail:
        text = self.files.read(path)
        known, trail = self._trails.get(path, ("", None))
        if trail is None or known != text:
            trail = read_trail(text, trail)
            self._trails[path] = text, trail
        return trail

    def script(self, path: str) -> Script:
        text = self.files.read(path)
        script = self._scripts.get(path)
        if script is None or script.source.text != text:
            script = self._scripts[path] = Script(text)
        return script

    def document(self, path: str, kind: FileKind) -> Document:
        try:
            text = self.files.read(path)
        except UnreadableError as problem:
            return Document({}, [problem.finding], parses=False)
        known, document = self._documents.get((path, kind), ("", None))
        if document is None or known != text:
            document = read_document(text, format_of(kind))
            self._documents[path, kind] = text, document
        return document

    def sites(self, path: str, kind: FileKind) -> Sites:
        """They are kept even when the parse that they came from is not."""
        text = self.files.read(path)
        known, sites = self._sites.get((path, kind), ("", None))
        if sites is None or known != text:
            if kind is FileKind.TRAIL:
                sites = trail_sites(self.trail(path), text)
            elif kind is FileKind.SCRIPT:
                sites = script_sites(self.script(path))
            else:
                sites = document_sites(self.document(path, kind), kind, text)
            self._sites[path, kind] = text, sites
        return sites

    def forget_trail(self, path: str) -> None:
        self._trails.pop(path, None)

    def resolve_import(self, importer: str, specifier: str) -> str | None:
        """The file that a relative specifier names; None for a package or a missing file."""
        if not specifier.startswith("."):
            return None
        base = os.path.normpath(os.path.join(os.path.dirname(importer), specifier))
        # TypeScript sources are imported under the names that they will have once compiled.
        candidates = [
            base,
            *(base + end for end in _MODULE_ENDINGS),
            base.removesuffix(".js") + ".ts",
        ]
        return next(filter(self.files.is_file, candidates), None)

    def imported_module(self, importer: str, specifier: str) -> Module | None:
        path = self.resolve_import(importer, specifier)
        try:
            return Module(path, self.script(path)) if path else None
        except UnreadableError:
            return None
