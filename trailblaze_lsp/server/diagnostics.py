"""Publishes findings: an open file's at once, and the rest of the workspace's in the pauses."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from lsprotocol import types

from trailblaze_lsp.model.trail import read_trail
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.rules.trails import structure_findings
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.documents import Document
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Finding
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.files import UnreadableError

if TYPE_CHECKING:
    from trailblaze_lsp.server.state import Server

# A sweep starts once nothing has changed for this long, and gives way after each slice.
_QUIET_SECONDS = 0.25
_SLICE_SECONDS = 0.002


class Diagnostics:
    def __init__(self, server: "Server") -> None:
        self._server = server
        self._project = server.project
        self.checker = Checker(server.project)
        # What the editor shows, by path, or by URI for a buffer that has none.
        self._shown: dict[str, tuple[str, list[Json]]] = {}
        self._surveyed: set[str] = set()
        self._sweep: asyncio.Task[None] | None = None
        self._swept: object = None
        self._generation = 0
        self._is_held = False

    def findings(self, document: Document) -> list[Finding]:
        if document.path is None:
            is_trail = document.name.endswith("trail.yaml")
            return structure_findings(read_trail(document.text)) if is_trail else []
        findings = self.checker.report(document.path).findings
        return [*findings, document.run_finding] if document.run_finding else findings

    def publish(self, document: Document, *, always: bool = False) -> None:
        """With `always`, an editor that waits for an answer to its edit gets one."""
        path = document.path
        is_ours = self._project.locate(path).kind if path else document.name.endswith("trail.yaml")
        converted = self._convert(self.findings(document), document.lines)
        self._send(
            path or document.uri,
            document.uri,
            converted,
            document.version,
            always and bool(is_ours),
        )

    def closed(self, document: Document) -> None:
        """From here on the disk speaks for the file, if it is in a folder that we follow."""
        if document.path in self._surveyed and self._project.files.is_file(document.path):
            self._publish_saved(document.path)
        else:
            self._withdraw(document.path or document.uri)

    def hold(self) -> None:
        """Publishes nothing more by itself, until something is `releasing`."""
        self._is_held = True

    async def totals(self) -> dict[str, int]:
        """Once everything is published."""
        self.catch_up(releasing=True)
        if self._sweep:
            await asyncio.shield(self._sweep)
        levels = Counter(each["severity"] for _, shown in self._shown.values() for each in shown)
        files = sum(bool(self._project.locate(path).kind) for path in self._surveyed)
        errors, warnings = types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Warning
        return {"files": files, "errors": levels[errors], "warnings": levels[warnings]}

    def catch_up(self, *, releasing: bool) -> None:
        self._is_held &= not releasing
        if self._is_held:
            return
        if self._generation != self._project.generation:
            self._generation = self._project.generation
            for document in self._server.documents.values():
                self.publish(document)
        if self._swept != self._state() and (self._sweep is None or self._sweep.done()):
            self._sweep = asyncio.ensure_future(self._keep_sweeping())

    def _state(self) -> object:
        return self._project.revision, self._server.followed_folders()

    async def _keep_sweeping(self) -> None:
        while self._swept != (state := self._state()) and not self._is_held:
            await asyncio.sleep(_QUIET_SECONDS)
            if state == self._state() and await self._in_slices(self._sweep_once()):
                self._swept = state

    async def _in_slices(self, work: Iterator[None]) -> bool:
        """False if a change made the rest of the work stale. What was done stays cached."""
        revision, deadline = self._project.revision, 0.0
        try:
            for _ in work:
                if time.monotonic() > deadline:
                    await asyncio.sleep(0.0005)
                    if revision != self._project.revision:
                        return False
                    deadline = time.monotonic() + _SLICE_SECONDS
        except Exception:
            logging.exception("could not check the workspace")
        return True

    def _sweep_once(self) -> Iterator[None]:
        trees, unsaved = self._project.trees, self._project.files.unsaved
        folders = sorted(self._server.followed_folders())
        on_disk = {path: None for folder in folders for path in trees.files_under(folder)}
        for gone in self._surveyed - on_disk.keys() - unsaved.keys():
            self._withdraw(gone)
        self._surveyed = set(on_disk)
        for path in (paths := [*unsaved, *on_disk]):
            self.checker.examine(path)
            self._index(path)
            if path not in unsaved:
                self.checker.release(path)
            yield
        yield from self.checker.read_words(paths)
        for document in list(self._server.documents.values()):
            self.publish(document)
        for path in on_disk:
            if path not in unsaved:
                self._publish_saved(path)
                yield
        yield from self._server.refresh_typings()

    def _index(self, path: str) -> None:
        """While it is parsed anyway, so that references need not parse it again."""
        with suppress(UnreadableError):
            if kind := self._project.locate(path).kind:
                self._project.sources.sites(path, kind)

    def _publish_saved(self, path: str) -> None:
        # The walk that found it may be older than its removal.
        is_there = self._project.locate(path).kind and self._project.files.is_file(path)
        findings = self.checker.report(path).findings if is_there else []
        converted = self._convert(findings, self._server.lines_of(path)) if findings else []
        if converted or path in self._shown:
            self._send(path, self._server.uris.of(path), converted)

    def _withdraw(self, key: str) -> None:
        self.checker.forget(key)
        if key in self._shown:
            self._send(key, self._shown[key][0], [])

    def _convert(self, findings: list[Finding], lines: LineIndex) -> list[Json]:
        return [to_lsp.diagnostic(finding, lines, self._server.location) for finding in findings]

    def _send(
        self,
        key: str,
        uri: str,
        diagnostics: list[Json],
        version: int | None = None,
        always: bool = False,
    ) -> None:
        shown_at, shown = self._shown.pop(key, (uri, []))
        if shown_at != uri:
            self._notify({"uri": shown_at, "diagnostics": []})
        if always or diagnostics != shown or shown_at != uri:
            params = {"uri": uri, "diagnostics": diagnostics}
            self._notify(params if version is None else params | {"version": version})
        if diagnostics:
            self._shown[key] = uri, diagnostics

    def _notify(self, params: Json) -> None:
        self._server.protocol.send_plain(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
