"""Reads the one argument of a run command. No error repeats a value, since it may be a secret."""

from typing import NamedTuple, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from trailblaze_lsp.catalog.framework import HOST_VALUES
from trailblaze_lsp.executor.memory import as_text
from trailblaze_lsp.executor.messages import AUTO, DELEGATE_MODES
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.server.documents import Document
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.text.wording import listed
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind

_T = TypeVar("_T")
_TYPE_NAMES = {str: "text", int: "a number", bool: "true or false", dict: "an object"}


class File(NamedTuple):
    """A file as it is when a command names it."""

    uri: str
    path: str
    lines: LineIndex
    # None unless it is open.
    document: Document | None
    # None for any other kind of file.
    trail: Trail | None


class Options:
    def __init__(self, server: Server, params: types.ExecuteCommandParams) -> None:
        self.command = params.command
        self.token = params.work_done_token
        self._server = server
        first = params.arguments[0] if params.arguments else None
        self._given: dict[str, Json] = first if isinstance(first, dict) else {}

    def get(self, name: str, kind: type[_T]) -> _T | None:
        value = self._given.get(name)
        if value is not None and type(value) is not kind:
            raise self.refusal(f"takes {_TYPE_NAMES[kind]} as `{name}`")
        return value

    def values(self, name: str) -> dict[str, Json]:
        # Lua has one empty table, which Neovim sends as a list.
        return {} if self._given.get(name) == [] else self.get(name, dict) or {}

    def texts(self, name: str) -> dict[str, str]:
        return {key: as_text(v) for key, v in self.values(name).items() if v is not None}

    def path(self, name: str) -> str | None:
        uri = self.get(name, str)
        if uri is not None and path_of(uri) is None:
            raise self.refusal(f"takes a file's URI as `{name}`")
        return path_of(uri) if uri else None

    def file(self) -> File:
        server, uri, path = self._server, self.get("uri", str), self.path("uri")
        if uri is None or path is None:
            raise self.refusal("needs the `uri` of a trail or a script")
        document = next((d for d in server.documents.values() if d.path == path), None)
        if document is None:
            server.refresh()
        encoding = server.workspace.position_encoding or "utf-16"
        try:
            text = server.project.files.read(path)
        except UnreadableError as problem:
            raise self.refusal(f"cannot use {uri}: {problem}") from None
        lines = (
            document.lines if document else LineIndex(text, getattr(encoding, "value", encoding))
        )
        is_trail = server.project.locate(path).kind is FileKind.TRAIL
        trail = server.project.sources.trail(path) if is_trail else None
        return File(uri, path, lines, document, trail)

    def offset(self, file: File) -> int | None:
        if not (position := self.values("position")):
            return None
        line, character = position.get("line"), position.get("character", 0)
        if not (type(line) is type(character) is int and min(line, character) >= 0):
            raise self.refusal("takes `{line, character}` as `position`")
        return file.lines.offset(line, character)

    def shared_fields(self) -> dict[str, Json]:
        """Those of every `Request`."""
        host, delegate = self.values("host"), self.get("delegate", str) or AUTO
        if any(value not in (*HOST_VALUES.get(name, ()), None) for name, value in host.items()):
            raise self.refusal("takes `{os, arch}` as `host`, with the values of `ctx.host`")
        if delegate not in DELEGATE_MODES:
            raise self.refusal(f"takes {listed(DELEGATE_MODES)} as `delegate`")
        return {
            "memory": self.texts("memory"),
            "secrets": self.texts("secrets"),
            "headed": self.get("headed", bool),
            "host": host,
            "delegate": delegate,
        }

    def refusal(self, demand: str) -> JsonRpcInvalidParams:
        return JsonRpcInvalidParams(f"{self.command} {demand}")


def line_around(lines: LineIndex, offset: int) -> Span:
    line, _ = lines.position(offset)
    return Span(lines.offset(line, 0), lines.offset(line, len(lines.text)))
