"""The files that the editor has open."""

from urllib.parse import unquote, urlsplit

from lsprotocol import types

from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.text.findings import Finding, Span
from trailblaze_lsp.text.lines import LineIndex


class Document:
    def __init__(self, item: types.TextDocumentItem, encoding: str) -> None:
        # As the client spells it.
        self.uri = item.uri
        # None for a buffer that is not a file, such as a diff.
        self.path = path_of(item.uri)
        self.name = unquote(urlsplit(item.uri).path).rpartition("/")[2]
        self.version = item.version
        self.lines = LineIndex(item.text, encoding)
        # How the last run ended, until it is run again or that text is edited.
        self.run_finding: Finding | None = None
        self._encoding = encoding

    @property
    def text(self) -> str:
        return self.lines.text

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        start, end = 0, len(self.text)
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self.offset(change.range.start), self.offset(change.range.end)
        self.lines = LineIndex(self.text[:start] + change.text + self.text[end:], self._encoding)
        self._move_run_finding(Span(start, end), len(change.text))

    def _move_run_finding(self, replaced: Span, length: int) -> None:
        finding = self.run_finding
        if finding and replaced.start <= finding.span.end:
            is_before = replaced.end < finding.span.start
            self.run_finding = (
                finding.shifted(length - (replaced.end - replaced.start)) if is_before else None
            )
