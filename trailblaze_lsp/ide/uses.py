"""Reads the symbols that one file uses. Hover, navigation and rename all start here."""

import os
from collections.abc import Iterable, Iterator

from trailblaze_lsp.catalog.members import stretches_of
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide.symbols import Sort, Symbol, Use, tool_symbol
from trailblaze_lsp.model.arguments import read_arguments
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.roles import Mention, Names
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.model.tokens import arg_tokens, memory_tokens
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Mapping, Scalar
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.loader import referenced_path
from trailblaze_lsp.workspace.project import Project

_SORTS: dict[str, Sort] = {
    Names.TRAILMAP: Sort.TRAILMAP,
    Names.TOOLSET: Sort.TOOLSET,
    Names.WAYPOINT: Sort.WAYPOINT,
    Names.MEMORY_KEY: Sort.MEMORY_KEY,
}
_DEFINED_BY_ID = {
    FileKind.MANIFEST: Names.TRAILMAP,
    FileKind.FLAT_TARGET: Names.TARGET,
    FileKind.TOOLSET: Names.TOOLSET,
    FileKind.WAYPOINT: Names.WAYPOINT,
    FileKind.TOOL_FILE: Names.TOOL,
}


def uses_in(project: Project, path: str, near: int | None = None) -> list[Use]:
    """In the order of the text. Given `near`, it may leave out those far from that offset."""
    try:
        return sorted(_Reader(project, path).read(near), key=lambda use: use.span)
    except UnreadableError:
        return []


def use_at(project: Project, path: str, offset: int) -> Use | None:
    touched = [u for u in uses_in(project, path, offset) if u.span.start <= offset <= u.span.end]
    return touched[-1] if touched else None


class _Reader:
    def __init__(self, project: Project, path: str) -> None:
        self._project = project
        self._path = path
        self._workspace, self._kind, trailmap_id = project.locate(path)
        self._snapshot = project.snapshot(self._workspace)
        self._catalog = self._snapshot.catalog(trailmap_id or "")
        self._text = project.files.read(path) if self._kind else ""

    def read(self, near: int | None) -> Iterator[Use]:
        if self._kind is FileKind.TRAIL:
            yield from self._trail(near)
        elif self._kind is FileKind.SCRIPT:
            yield from self._script()
        elif self._kind:
            yield from self._document(self._kind)

    def _trail(self, near: int | None) -> Iterator[Use]:
        trail = self._project.sources.trail(self._path)
        config, base = trail.config_node, trail.config_base
        yield from self._mentions(trail.mentions, (), base)
        for key, _ in config.entries_at("args"):
            yield self._use(Symbol(Sort.ARG, key.text, self._path), key, base, is_definition=True)
        for _, entry in config.maps_at("devices"):
            for key, _ in entry.entries_at("devices"):
                symbol = Symbol(Sort.MEMBER, key.text, self._path)
                yield self._use(symbol, key, base, is_definition=True)
        for token in arg_tokens(self._text):
            yield Use(Symbol(Sort.ARG, token.name, self._path), token.name_span)
        for token in memory_tokens(self._text) if "{" in self._text else ():
            yield Use(Symbol(Sort.MEMORY_KEY, token.name), token.name_span)
        for base, (_, calls, targets, _) in stretches_of(trail, near):
            catalogs, _ = self._snapshot.targets(trail.config.get("target"), targets)
            yield from self._calls(calls, catalogs, base)

    def _script(self) -> Iterator[Use]:
        if self._catalog is None:
            return
        script, trailmap = self._project.sources.script(self._path), self._catalog.trailmap
        for tool in trailmap.tools_in(self._path):
            if span := script.span_of(tool.name):
                yield Use(tool_symbol(tool), span, is_definition=True, tool=tool)
        for call, node, is_called, names_it in read_tool_uses(script.source).uses:
            first, *rest = self._calls([call], (self._catalog,), 0)
            is_shorthand = node.type.startswith("shorthand")
            renamed = f"{{}}: {call.name}" if is_shorthand else "{}" if names_it else None
            yield from (first._replace(is_call=is_called, renamed=renamed), *rest)

    def _document(self, kind: FileKind) -> Iterator[Use]:
        document = self._project.sources.document(self._path, kind)
        flat = self._snapshot.named_target(document.values.get("id"))
        own = flat if kind is FileKind.FLAT_TARGET else self._catalog
        catalogs = (own or self._snapshot.target(None).catalog,)
        yield from self._mentions(document.mentions, catalogs)
        if kind in _DEFINED_BY_ID and (name := document.root.text_at("id")):
            is_marker = kind is FileKind.TOOL_FILE and not document.values.get("class")
            for use in self._mentions([Mention(_DEFINED_BY_ID[kind], name)], catalogs):
                yield use._replace(is_definition=not is_marker)

    def _calls(self, calls: list[Call], catalogs: tuple[Catalog, ...], base: int) -> Iterator[Use]:
        for call in walk(calls):
            use = self._tool_use(call.key, catalogs, base)
            yield use._replace(is_call=True)
            if use.tool and use.tool.bundled and isinstance(call.arguments, Mapping):
                mentions = read_arguments(call, use.tool, dispatched=True).mentions
                yield from self._mentions(mentions, catalogs, base)
                if call.name == "web_navigate" and (url := call.arguments.text_at("url")):
                    yield from self._file(url, os.path.dirname(self._path), base)

    def _mentions(
        self, mentions: Iterable[Mention], catalogs: tuple[Catalog, ...], base: int = 0
    ) -> Iterator[Use]:
        for role, node in mentions:
            if role in _SORTS:
                symbol = Symbol(_SORTS[role], node.text)
                yield self._use(symbol, node, base, is_definition=role == Names.MEMORY_KEY)
            elif role in (Names.TOOL, Names.OWN_TOOL):
                yield self._tool_use(node, catalogs, base)
            elif role == Names.MEMBER:
                yield self._use(Symbol(Sort.MEMBER, node.text, self._path), node, base)
            elif role == Names.TARGET and (target := self._snapshot.named_target(node.text)):
                yield self._use(Symbol(Sort.TRAILMAP, target.id), node, base)
            elif role == Names.KOTLIN_CLASS:
                yield from self._class_use(node)
            elif folder := self._folder_of(role):
                yield from self._file(node, folder, base, is_ref=role == Names.PATH_IN_CONFIG)

    def _folder_of(self, role: str) -> str | None:
        folders: dict[str, str | None] = {
            Names.PATH_BESIDE: os.path.dirname(self._path),
            Names.PATH_IN_TRAILMAP: self._catalog.trailmap.folder if self._catalog else None,
            Names.PATH_IN_CONFIG: self._workspace.config_dir if self._workspace else None,
            Names.PATH_IN_ROOT: self._workspace.root if self._workspace else None,
        }
        return folders.get(role)

    def _file(self, node: Scalar, folder: str, base: int, is_ref: bool = False) -> Iterator[Use]:
        path = os.path.normpath(os.path.join(folder, node.text))
        if is_ref and self._workspace:
            path = referenced_path(self._workspace, node.text)
        if "://" not in node.text and self._project.files.is_file(path):
            yield self._use(Symbol(Sort.FILE, os.path.basename(path), path), node, base)

    def _class_use(self, node: Scalar) -> Iterator[Use]:
        for tool in self._snapshot.library.shared_tools.values():
            if tool.declared_in == self._path and tool.class_name == node.text:
                yield self._use(tool_symbol(tool), node, 0)._replace(tool=tool, renamed=None)

    def _tool_use(self, node: Scalar, catalogs: tuple[Catalog, ...], base: int) -> Use:
        tool = self._resolve(node.text, catalogs)
        unknown = Symbol(Sort.TOOL, node.text, f"?{catalogs[0].id}" if catalogs else "?")
        return self._use(tool_symbol(tool) if tool else unknown, node, base)._replace(tool=tool)

    def _resolve(self, name: str, catalogs: tuple[Catalog, ...]) -> Tool | None:
        """A tool that is out of reach is still the one meant, if no other can be."""
        if tool := next(filter(None, (catalog.resolve(name) for catalog in catalogs)), None):
            return tool
        absence = catalogs[0].absence(name) if catalogs else None
        if absence and (not absence.is_foreign or absence.is_sole):
            return absence.tool
        return None

    def _use(self, symbol: Symbol, node: Scalar, base: int, is_definition: bool = False) -> Use:
        start, end = node.span.shifted(base)
        quoted = self._text[start : start + 1] in ("'", '"', "`") and end - start > 1
        return Use(symbol, Span(start + quoted, end - quoted), is_definition)
