"""The symbols that one file uses. Hover, navigation and rename all start here."""

import os
from collections.abc import Iterator
from functools import cached_property

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide.symbols import Sort, Symbol, Use, tool_symbol
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.loader import referenced_path
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.sites import Site, trail_sites

_SORTS: dict[str, Sort] = {
    Names.TRAILMAP: Sort.TRAILMAP,
    Names.TOOLSET: Sort.TOOLSET,
    Names.WAYPOINT: Sort.WAYPOINT,
    Names.MEMORY_KEY: Sort.MEMORY_KEY,
}
_SORTS_WITHIN_A_TRAIL: dict[str, Sort] = {Names.ARG: Sort.ARG, Names.MEMBER: Sort.MEMBER}


def uses_in(project: Project, path: str, named: str | None = None) -> list[Use]:
    """In the order of the text. Given `named`, it may leave out those of other symbols."""
    try:
        return sorted(_Resolver(project, path).uses(named=named), key=lambda use: use.span)
    except UnreadableError:
        return []


def use_at(project: Project, path: str, offset: int) -> Use | None:
    try:
        uses = list(_Resolver(project, path, offset).uses())
    except UnreadableError:
        return None
    touched = (use for use in uses if use.span.start <= offset <= use.span.end)
    return max(touched, key=lambda use: use.span, default=None)


class _Resolver:
    def __init__(self, project: Project, path: str, at: int | None = None) -> None:
        self._project = project
        self._path = path
        self._at = at
        self._workspace, self._kind, trailmap_id = project.locate(path)
        self._snapshot = project.snapshot(self._workspace)
        self._own = self._snapshot.catalog(trailmap_id or "")
        self._target: str | None = None

    def uses(self, named: str | None = None) -> Iterator[Use]:
        sources, at = self._project.sources, self._at
        if self._kind is None or (self._kind is FileKind.SCRIPT and self._own is None):
            return
        if self._kind is FileKind.TRAIL and at is not None:
            # A trail that is being edited need not be read whole.
            sites, self._target, _ = trail_sites(
                sources.trail(self._path), sources.files.read(self._path), at
            )
        else:
            sites, self._target, _ = sources.sites(self._path, self._kind)
        for site in sites:
            # A target may be named in another case, or by an id of its own.
            is_wanted = named in (None, site.name) or site.role in (
                Names.TARGET,
                Names.KOTLIN_CLASS,
            )
            if (
                is_wanted
                and (at is None or site.start <= at <= site.end)
                and (use := self._use(site))
            ):
                yield use
        if self._kind is FileKind.SCRIPT and self._own:
            for tool in self._own.trailmap.tools_in(self._path):
                if named in (None, tool.name) and (
                    span := sources.script(self._path).span_of(tool.name)
                ):
                    yield Use(tool_symbol(tool), span, is_definition=True, tool=tool)

    def _use(self, site: Site) -> Use | None:
        role, name, start, end, is_definition, is_call, renamed, _ = site
        tool, symbol = None, None
        if role in (Names.TOOL, Names.OWN_TOOL):
            catalogs = self._catalogs(site)
            tool = _resolve(name, catalogs)
            symbol = tool_symbol(tool) if tool else Symbol(Sort.TOOL, name, f"?{catalogs[0].id}")
        elif role == Names.KOTLIN_CLASS:
            tools = self._snapshot.library.shared_tools.values()
            tool = next(
                (t for t in tools if (t.declared_in, t.class_name) == (self._path, name)), None
            )
            symbol, renamed = tool_symbol(tool) if tool else None, None
        elif role in _SORTS:
            symbol = Symbol(_SORTS[role], name)
        elif role in _SORTS_WITHIN_A_TRAIL:
            symbol = Symbol(_SORTS_WITHIN_A_TRAIL[role], name, self._path)
        elif role == Names.TARGET and (target := self._snapshot.named_target(name)):
            symbol = Symbol(Sort.TRAILMAP, target.id)
        elif (path := self._file(role, name)) and self._project.files.is_file(path):
            symbol = Symbol(Sort.FILE, os.path.basename(path), path)
        return (
            Use(symbol, Span(start, end), is_definition, is_call, tool, renamed) if symbol else None
        )

    def _catalogs(self, site: Site) -> tuple[Catalog, ...]:
        if self._kind is FileKind.TRAIL:
            return self._snapshot.targets(self._target, site.targets)[0]
        return (self._flat or self._own or self._snapshot.target(None).catalog,)

    @cached_property
    def _flat(self) -> Catalog | None:
        trailmaps = (
            self._snapshot.library.trailmaps.items() if self._kind is FileKind.FLAT_TARGET else ()
        )
        return next(
            (self._snapshot.catalog(n) for n, each in trailmaps if each.path == self._path), None
        )

    def _file(self, role: str, name: str) -> str | None:
        folder = None
        if role == Names.PATH_IN_CONFIG and self._workspace:
            return referenced_path(self._workspace, name)
        if role == Names.PATH_BESIDE and "://" not in name:
            folder = os.path.dirname(self._path)
        elif role == Names.PATH_IN_TRAILMAP and self._own:
            folder = self._own.trailmap.folder
        elif role == Names.PATH_IN_ROOT and self._workspace:
            folder = self._workspace.root
        return os.path.normpath(os.path.join(folder, name)) if folder else None


def _resolve(name: str, catalogs: tuple[Catalog, ...]) -> Tool | None:
    """A tool that is out of reach is still the one meant, if no other can be."""
    for catalog in catalogs:
        if tool := catalog.resolve(name):
            return tool
    absence = catalogs[0].absence(name)
    return absence.tool if absence and (not absence.is_foreign or absence.is_sole) else None
