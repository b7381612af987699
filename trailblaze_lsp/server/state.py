"""The server's state, and how its diagnostics follow edits and the disk."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from trailblaze_lsp import __version__
from trailblaze_lsp.model.trail import Trail, read_trail
from trailblaze_lsp.rules.checker import Checker, structure_findings
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.documents import Document, path_of
from trailblaze_lsp.server.protocol import Protocol
from trailblaze_lsp.server.watcher import Watcher
from trailblaze_lsp.text.findings import Finding
from trailblaze_lsp.workspace import trees
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("trailblaze-lsp", __version__, protocol_cls=Protocol)
        self.project = Project()
        self.documents: dict[str, Document] = {}
        self._checker = Checker(self.project)
        self._checked_generation = 0
        self._loop: asyncio.AbstractEventLoop | None = None
        self.watcher = Watcher(lambda: self.from_thread(self.refresh))

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()

    def from_thread(self, action: Callable[[], None]) -> None:
        # The loop may have closed meanwhile.
        with suppress(RuntimeError):
            if self._loop:
                self._loop.call_soon_threadsafe(action)

    def open(self, item: types.TextDocumentItem) -> None:
        encoding = self.workspace.position_encoding or "utf-16"
        document = self.documents[item.uri] = Document(item, getattr(encoding, "value", encoding))
        self.project.refresh()
        self.edited(document)

    def edited(self, document: Document) -> None:
        if document.path:
            self.project.set_unsaved(document.path, document.text)
        self.publish(document, always=True)
        self._publish_affected()

    def close(self, uri: str) -> None:
        document = self.documents.pop(uri, None)
        if document and document.path:
            self.project.refresh()
            self.project.set_unsaved(document.path, None)
            self._checker.forget(document.path)
        if document and document.published is not None:
            self.protocol.send_plain(
                types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": uri, "diagnostics": []}
            )
        self._publish_affected()

    def refresh(self) -> None:
        self.project.refresh()
        self._publish_affected()

    def trail_of(self, document: Document | None) -> Trail | None:
        if document and document.path and self.project.locate(document.path).kind is FileKind.TRAIL:
            return self.project.sources.trail(document.path)
        return None

    def publish(self, document: Document, *, always: bool = False) -> None:
        findings = self._findings(document)
        if findings is None or (findings == document.published and not always):
            return
        document.published = findings
        diagnostics = [to_lsp.diagnostic(finding, document.lines) for finding in findings]
        params = {"uri": document.uri, "version": document.version, "diagnostics": diagnostics}
        self.protocol.send_plain(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def find_workspaces_in(self, uris: list[str]) -> None:
        """In the background, since a root can be huge and only a rare finding needs the answer."""

        def scan() -> None:
            found = {root: trees.scan(root) for root in filter(None, map(path_of, uris))}
            self.from_thread(lambda: self._add_trees(found))

        threading.Thread(target=scan, daemon=True).start()

    def _add_trees(self, found: dict[str, list[str]]) -> None:
        for root, paths in found.items():
            self.project.replace_tree(root, paths)
        self._publish_affected()

    def _findings(self, document: Document) -> list[Finding] | None:
        """None for a file that is not ours."""
        if document.path is None:
            return (
                structure_findings(read_trail(document.text))
                if document.name.endswith("trail.yaml")
                else None
            )
        if self.project.locate(document.path).kind is None and not document.published:
            return None
        findings = self._checker.findings(document.path)
        return [*findings, document.run_finding] if document.run_finding else findings

    def _publish_affected(self) -> None:
        if self._checked_generation != self.project.generation:
            self._checked_generation = self.project.generation
            for document in self.documents.values():
                self.publish(document)
        self.watcher.watch({w.config_dir for w in self.project.workspaces()})
