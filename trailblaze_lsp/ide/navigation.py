"""Definition, references, highlights, links and the call hierarchy."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from trailblaze_lsp.catalog.library import Trailmap
from trailblaze_lsp.ide.symbols import Sort, Symbol, Use
from trailblaze_lsp.ide.uses import use_at, uses_in
from trailblaze_lsp.model.manifest import Toolset
from trailblaze_lsp.text.findings import Place, Span
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.places import name_place, tool_place
from trailblaze_lsp.workspace.project import Project

_TOP = Span(0, 0)
_WITHIN_ONE_TRAIL = (Sort.ARG, Sort.MEMBER)


class Caller(NamedTuple):
    """A node of the call hierarchy: a tool, or else a trail or a shared module."""

    name: str
    place: Place
    symbol: Symbol | None = None


def definitions(project: Project, path: str, use: Use) -> list[Place]:
    sort, name, home = use.symbol
    snapshot = project.snapshot(project.locate(path).workspace)
    library = snapshot.library
    if use.tool:
        place = tool_place(project, use.tool)
    elif sort is Sort.FILE:
        place = Place(home, _TOP)
    elif sort is Sort.TOOL:
        place = name_place(project, library.retired.get(name), name)
    elif sort in (Sort.TRAILMAP, Sort.TOOLSET, Sort.WAYPOINT):
        pools: dict[Sort, Mapping[str, Trailmap | Toolset]] = {
            Sort.TRAILMAP: library.trailmaps,
            Sort.TOOLSET: library.toolsets,
        }
        found = pools[sort].get(name) if sort in pools else library.waypoints.get(name)
        place = name_place(project, found.path if found else None, name)
    else:
        here = [
            Place(path, u.span) for u in highlights(project, path, use.symbol) if u.is_definition
        ]
        if here or sort in _WITHIN_ONE_TRAIL:
            return here
        documented = (p for p, kind in snapshot.kinds.items() if kind is not FileKind.SCRIPT)
        return [Place(p, u.span) for p, u in _uses_of(project, documented, use.symbol)]
    return [place] if place else []


def references(project: Project, path: str, symbol: Symbol) -> list[tuple[str, Use]]:
    return list(_uses_of(project, files_in_reach(project, path, symbol), symbol))


def files_in_reach(project: Project, path: str, symbol: Symbol) -> list[str]:
    workspace = project.locate(path).workspace
    if workspace is None or symbol.sort in _WITHIN_ONE_TRAIL:
        return [path]
    return sorted({path, *project.members(workspace)})


def highlights(project: Project, path: str, symbol: Symbol) -> list[Use]:
    return [use for use in uses_in(project, path, symbol.name) if use.symbol == symbol]


def links(project: Project, path: str) -> list[tuple[Span, str]]:
    return [(u.span, u.symbol.home) for u in uses_in(project, path) if u.symbol.sort is Sort.FILE]


def caller_at(project: Project, path: str, offset: int) -> Caller | None:
    """The tool under the cursor; anywhere else in a trail, the trail."""
    if (use := use_at(project, path, offset)) and use.tool:
        return _callee(project, path, use)
    return _file_caller(path) if project.locate(path).kind is FileKind.TRAIL else None


def incoming_calls(project: Project, callee: Caller) -> dict[Caller, list[Span]]:
    calls = defaultdict(list)
    for path, use in references(project, callee.place.path, callee.symbol) if callee.symbol else ():
        if use.is_call:
            calls[_enclosing(project, path, use.span)].append(use.span)
    return calls


def outgoing_calls(project: Project, caller: Caller) -> dict[Caller, list[Span]]:
    path, calls = caller.place.path, defaultdict[Caller, list[Span]](list)
    first_uses: dict[Symbol, Caller] = {}
    for use in uses_in(project, path):
        if use.is_call and use.tool and _enclosing(project, path, use.span).symbol == caller.symbol:
            calls[first_uses.setdefault(use.symbol, _callee(project, path, use))].append(use.span)
    return calls


def _uses_of(project: Project, paths: Iterable[str], symbol: Symbol) -> Iterator[tuple[str, Use]]:
    # A target may be named in another case, or by an id of its own.
    clue = "" if symbol.sort is Sort.TRAILMAP else symbol.name
    for path in paths:
        try:
            if clue not in project.files.read(path):
                continue
        except UnreadableError:
            continue
        yield from ((path, use) for use in highlights(project, path, symbol))
        if path not in project.files.unsaved:
            project.sources.forget_trail(path)


def _callee(project: Project, path: str, use: Use) -> Caller:
    """A framework tool has no file, so it stands where it was met."""
    place = use.tool and tool_place(project, use.tool)
    return Caller(use.symbol.name, place or Place(path, use.span), use.symbol)


def _enclosing(project: Project, path: str, span: Span) -> Caller:
    """A helper function counts as part of its file's tool, if that is the only one."""
    if project.locate(path).kind is not FileKind.SCRIPT:
        return _file_caller(path)
    script = project.sources.script(path)
    tools = [use for use in uses_in(project, path) if use.is_definition and use.tool]
    for use in tools:
        statement = script.statement_at(use.span.start)
        if len(tools) == 1 or statement.start <= span.start < statement.end:
            return Caller(use.symbol.name, Place(path, use.span), use.symbol)
    return _file_caller(path)


def _file_caller(path: str) -> Caller:
    folder, name = os.path.split(path)
    is_generic = name in ("trail.yaml", "blaze.yaml")
    return Caller(f"{os.path.basename(folder)}/{name}" if is_generic else name, Place(path, _TOP))
