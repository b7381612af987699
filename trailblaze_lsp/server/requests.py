"""What the handlers of requests about one file share."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lsprotocol import types

from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.project import Project


class Request(NamedTuple):
    server: Server
    params: Any
    path: str
    lines: LineIndex

    @property
    def project(self) -> Project:
        return self.server.project

    @property
    def offset(self) -> int:
        return self.lines.offset(self.params.position.line, self.params.position.character)

    @property
    def span(self) -> Span:
        ends: tuple[types.Position, ...] = self.params.range.start, self.params.range.end
        return Span(*(self.lines.offset(end.line, end.character) for end in ends))

    def range(self, span: Span) -> Json:
        return to_lsp.range_of(span, self.lines)


def answer(
    server: Server, method: str, handler: Callable[[Request], Json], options: Any = None
) -> None:
    """A file that is not ours gets null."""

    @server.feature(method, options)
    def handle(params: Any) -> Json:
        document = server.documents.get(params.text_document.uri)
        path = document.path if document else path_of(params.text_document.uri)
        if path is None or server.project.locate(path).kind is None:
            return None
        try:
            return handler(
                Request(server, params, path, document.lines if document else server.lines_of(path))
            )
        except UnreadableError:
            return None


def supports(server: Server, capability: str) -> Any:
    """A client capability by its dotted name, or None."""
    found: Any = server.client_capabilities
    for name in capability.split("."):
        found = getattr(found, name, None)
    return found
