"""Findings on a tool that a trailmap cannot reach, with the manifest edit that would let it."""

import os
from collections.abc import Iterator

from trailblaze_lsp.catalog.absence import Absence
from trailblaze_lsp.catalog.resolver import Catalog, applies
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.manifest import Toolset
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.rules.scope import CallScope, error_if
from trailblaze_lsp.text.findings import Code, Finding, error, hint, warning
from trailblaze_lsp.text.remedies import AddName, CreateTool, ListNames, Remedy, respelling
from trailblaze_lsp.text.wording import closest
from trailblaze_lsp.workspace.discovery import Workspace


def unknown_tool(call: Call, scope: CallScope) -> Finding:
    catalog, name = scope.catalogs[0], call.name
    doubt = scope.doubt or _doubt(catalog, name, scope)
    message = catalog.explain_missing(name) + (f" ({doubt})" if doubt else "")
    finding = error_if(not doubt, error(call.key.span, Code.UNKNOWN_TOOL, message))
    if absence := catalog.absence(name):
        remedies = () if scope.doubt else tuple(_reach(absence, catalog, scope))
        return scope.file.pointing_at(finding, absence.tool)._replace(remedies=remedies)
    return finding._replace(remedies=tuple(_supply(name, catalog, is_certain=not doubt)))


def namesake(name: str, scope: CallScope) -> tuple[Workspace, Tool] | None:
    """A trail may be run against another workspace that has a trailmap of the same id."""
    project, workspace = scope.file.project, scope.file.snapshot.workspace
    return project.namesake_with(workspace, scope.catalogs[0], name) if workspace else None


def outside_toolsets(call: Call, tool: Tool, scope: CallScope) -> Iterator[Finding]:
    """A framework tool that replays or is typed only where one of its toolsets is declared."""
    catalog = scope.catalogs[0]
    if scope.doubt or any(each.declares(tool.name) for each in scope.catalogs):
        return
    for toolset, remedy in _declare(catalog.library.toolsets_with(tool.name), catalog, scope):
        advice = f"add `{toolset.id}` to the `tool_sets` of `{catalog.id}`"
        if tool.scripted:
            message = f"newer releases run `{tool.name}` only from a declared toolset; {advice}"
            yield warning(call.key.span, Code.UNDECLARED_TOOLSET, message, remedy)
        else:
            message = f"`{tool.name}` runs, but `trailblaze check` has no type for it; {advice}"
            yield hint(call.key.span, Code.UNTYPED_TOOL, message, remedy)
        return


def _doubt(catalog: Catalog, name: str, scope: CallScope) -> str | None:
    if catalog.gap:
        return catalog.gap
    if catalog.trailmap.manifest.exempt and not scope.scripted:
        return "the trailmap is exempt from trail validation"
    if name in catalog.trailmap.typed and not catalog.absence(name):
        return "the generated typings list it, so your Trailblaze build may have it"
    if other := namesake(name, scope):
        return f"`{catalog.id}` in the workspace {os.path.basename(other[0].root)} has it"
    return None


def _supply(name: str, catalog: Catalog, is_certain: bool) -> Iterator[Remedy]:
    match = closest(name, known := catalog.current_names)
    meant = catalog.resolve(match or "")
    for remedy in respelling(name, match, known, is_own=not (meant and meant.bundled)):
        yield remedy._replace(safe=remedy.safe and is_certain)
    trailmap = catalog.trailmap
    if trailmap.path and not trailmap.is_flat and name.isidentifier() and name.isascii():
        yield CreateTool(os.path.join(trailmap.folder, "tools", f"{name}.ts"))


def _reach(absence: Absence, catalog: Catalog, scope: CallScope) -> Iterator[Remedy]:
    for _, remedy in _declare(absence.toolsets, catalog, scope):
        yield remedy
    owner, own, name = absence.owner, catalog.trailmap, absence.tool.name
    would_loop = own in catalog.library.closure(owner.manifest.id)[0]
    if not owner.path or not own.path or own.is_flat or (absence.is_foreign and would_loop):
        return
    edits: dict[str, AddName] = {}
    if absence.is_private:
        edits[f"export `{name}` from `{owner.manifest.id}`"] = AddName(
            owner.path, ("exports",), name
        )
    if absence.is_foreign:
        title = f"add `{owner.manifest.id}` to the dependencies of `{catalog.id}`"
        edits[title] = AddName(own.path, ("dependencies",), owner.manifest.id)
    title = " and ".join(edits)
    yield ListNames(title[:1].upper() + title[1:], tuple(edits.values()))


def _declare(
    toolsets: tuple[Toolset, ...], catalog: Catalog, scope: CallScope
) -> Iterator[tuple[Toolset, Remedy]]:
    """Each toolset that the trailmap could declare where the call runs, with that edit."""
    trailmap = catalog.trailmap
    top = ("platforms",) if trailmap.is_library or trailmap.is_flat else ("target", "platforms")
    for toolset in toolsets if trailmap.path else ():
        additions = tuple(
            # A list of its own replaces the inherited one, which therefore has to be written out.
            AddName(trailmap.path or "", (*top, s.key, "tool_sets"), toolset.id, tuple(s.tool_sets))
            for s in catalog.sections
            if any(applies(toolset, driver) for driver in s.drivers & scope.drivers)
        )
        if additions:
            yield toolset, ListNames(f"Add the toolset `{toolset.id}` to `{catalog.id}`", additions)
