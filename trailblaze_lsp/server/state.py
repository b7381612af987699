"""The server's state, and how it follows edits and the disk."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import BinaryIO

from lsprotocol import types
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from trailblaze_lsp import __version__
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.capabilities import converter
from trailblaze_lsp.server.diagnostics import Diagnostics
from trailblaze_lsp.server.documents import Document
from trailblaze_lsp.server.protocol import Protocol
from trailblaze_lsp.server.transport import read_messages
from trailblaze_lsp.server.uris import Uris, path_of
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Place
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.discovery import Workspace
from trailblaze_lsp.workspace.files import UnreadableError, is_within
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.trees import scan
from trailblaze_lsp.workspace.watcher import Scans, Watcher


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "trailblaze-lsp", __version__, protocol_cls=Protocol, converter_factory=converter
        )
        self.project = Project()
        self.documents: dict[str, Document] = {}
        self.uris = Uris()
        self.diagnostics = Diagnostics(self)
        self.watcher = Watcher(lambda scans: self.from_thread(partial(self.refresh, scans)))
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lines: LineIndex | None = None
        self._typed_generation = -1
        self.is_trusted = False
        # Whether typing leaves the findings as they are.
        self._on_save = False
        self._unvalidated: set[str] = set()

    @property
    def encoding(self) -> str:
        encoding = self.workspace.position_encoding or "utf-16"
        return getattr(encoding, "value", encoding)

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> None:
        self.protocol.set_writer(StdoutWriter(writer))
        with suppress(BrokenPipeError, KeyboardInterrupt, SystemExit):
            asyncio.run(read_messages(reader, self.protocol.receive, self._validate_edited))

    def start(self, options: dict[str, Json]) -> None:
        self._on_save = options.get("validate") == "save"
        self.is_trusted = options.get("trusted", True) is True
        self._loop = asyncio.get_running_loop()

    def from_thread(self, action: Callable[[], None]) -> None:
        # The loop may have closed meanwhile.
        with suppress(RuntimeError):
            if self._loop:
                self._loop.call_soon_threadsafe(action)

    def change_folders(self, added: list[str], removed: list[str]) -> None:
        for uri in removed:
            self.uris.roots.pop(path_of(uri) or "", None)
        self.uris.roots |= {path: uri for uri in added if (path := path_of(uri))}
        self._watch()
        if removed:
            self._validate(None)

    def followed_folders(self) -> frozenset[str]:
        """The editor's folders that have been walked, and the workspaces of files outside them."""
        return frozenset(self._wanted_folders() & set(self.project.trees.roots))

    def open(self, item: types.TextDocumentItem) -> None:
        document = self.documents[item.uri] = Document(item, self.encoding)
        if document.path:
            self.uris.note(item.uri, document.path)
        self.project.refresh()
        self._take_text(document)
        self._validate(document)
        self._watch()

    def edited(self, document: Document) -> None:
        self._take_text(document)
        if self._on_save:
            self.diagnostics.hold()
        else:
            # The next message may be a newer edit, or a request that someone is waiting for.
            self._unvalidated.add(document.uri)

    def saved(self, uri: str) -> None:
        self.project.refresh()
        self._validate(self.documents.get(uri))

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            if document.path:
                self.project.refresh()
                self.project.set_unsaved(document.path, None)
            self.diagnostics.closed(document)
            self._validate(None)

    def refresh(self, scans: Scans | None = None) -> None:
        revision = self.project.revision
        self.project.refresh(scans)
        self.diagnostics.catch_up(releasing=revision != self.project.revision)
        self._watch()

    def rescan(self) -> None:
        """Catches up with the disk now, new files included."""
        self.refresh({root: scan(root) for root in {*self.project.trees.roots, *self.uris.roots}})

    def workspaces(self) -> list[Workspace]:
        """Those in the editor's folders, and those of its open files."""
        opened = (self.project.locate(path).workspace for path in self.project.files.unsaved)
        found = (w for root in self.uris.roots for w in self.project.workspaces_under(root))
        return sorted({*found, *filter(None, opened)})

    def refresh_typings(self) -> Iterator[None]:
        """Rewrites the typings that we wrote before. The last part of a sweep."""
        from trailblaze_lsp.ide.typings import write_typings

        generation = self.project.generation
        for workspace in self.workspaces() if generation != self._typed_generation else ():
            write_typings(self.project, workspace, only_ours=True)
            yield
        self._typed_generation = generation

    def publish(self, document: Document, *, always: bool = False) -> None:
        self.diagnostics.publish(document, always=always)

    def trail_of(self, document: Document | None) -> Trail | None:
        if document and document.path and self.project.locate(document.path).kind is FileKind.TRAIL:
            return self.project.sources.trail(document.path)
        return None

    def lines_of(self, path: str) -> LineIndex:
        try:
            text = self.project.files.read(path)
        except UnreadableError:
            text = ""
        # Answers list their places file by file.
        if self._lines is None or self._lines.text is not text:
            self._lines = LineIndex(text, self.encoding)
        return self._lines

    def location(self, place: Place) -> Json:
        path, span = place
        return {"uri": self.uris.of(path), "range": to_lsp.range_of(span, self.lines_of(path))}

    def _take_text(self, document: Document) -> None:
        if document.path:
            self.project.set_unsaved(document.path, document.text)

    def _validate_edited(self) -> None:
        while self._unvalidated:
            self._validate(self.documents.get(self._unvalidated.pop()))

    def _validate(self, document: Document | None) -> None:
        if document:
            self._unvalidated.discard(document.uri)
            self.publish(document, always=True)
        self.diagnostics.catch_up(releasing=True)

    def _wanted_folders(self) -> set[str]:
        folders = set(self.uris.roots)
        for path in self.project.files.unsaved:
            workspace, kind, _ = self.project.locate(path)
            if workspace and kind and not any(is_within(workspace.root, f) for f in folders):
                folders.add(workspace.root)
        return folders

    def _watch(self) -> None:
        self.watcher.watch(
            self.project.config_dirs(), self._wanted_folders() | set(self.project.trees.roots)
        )
