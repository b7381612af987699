"""Renames a scripted tool, or a trail's arg."""

import os
import re
from collections.abc import Iterator

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide.navigation import files_in_reach, highlights, references
from trailblaze_lsp.ide.rename_script import identifier_edits, specifier_edits, uses_identifier
from trailblaze_lsp.ide.symbols import Sort, Use, tool_symbol
from trailblaze_lsp.ide.uses import uses_in
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.trail_config import ARG_NAME
from trailblaze_lsp.text.edits import Change, Edit
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.files import UnreadableError, is_within
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

_COMPANIONS = (".ts", ".js", ".test.ts", ".yaml", ".trailhead.yaml")
_RESERVED_WORDS = """
await break case catch class const constructor continue debugger default delete do else enum export
extends false finally for function if import in instanceof let new null return static super switch
then this throw toJSON toString trailblaze true try typeof valueOf var void while with yield
"""
RESERVED = frozenset(_RESERVED_WORDS.split())


class RenameError(Exception):
    """The message says why not, for the user."""


def require_renamable(use: Use | None) -> Use:
    if use is None or use.symbol.sort not in (Sort.TOOL, Sort.ARG):
        raise RenameError("Only scripted tools and a trail's args can be renamed.")
    if use.symbol.sort is Sort.TOOL and not (use.tool and use.tool.implementation):
        what = "is not a scripted tool of this workspace" if use.tool else "is no known tool"
        raise RenameError(f"`{use.symbol.name}` {what}, so it cannot be renamed here.")
    return use


def rename(project: Project, path: str, use: Use, new: str, *, moves_files: bool) -> Change:
    change = Change(f"Rename `{use.symbol.name}` to `{new}`")
    if new == use.symbol.name:
        return change
    if not ARG_NAME.fullmatch(new):
        raise RenameError("A name has only letters, digits and `_`, and starts with no digit.")
    if new == "null":
        raise RenameError("YAML would read `null` as no name at all.")
    if use.tool:
        _ToolRename(project, path, use.tool, new, change).fill(moves_files)
    elif any(
        each.is_definition for each in highlights(project, path, use.symbol._replace(name=new))
    ):
        raise RenameError(f"This trail already has an arg `{new}`.")
    else:
        change.edits[path] = [Edit(u.span, new) for u in highlights(project, path, use.symbol)]
    return change


class _ToolRename:
    def __init__(self, project: Project, path: str, tool: Tool, new: str, change: Change) -> None:
        self._project = project
        self._tool = tool
        self._symbol = tool_symbol(tool)
        self._old, self._new = tool.name, new
        # A pattern that starts with its literal is searched for many times faster.
        self._word = re.compile(r"{0}(?<![\w$]{0})(?![\w$])".format(re.escape(tool.name)))
        self._change = change
        self._path = path
        self._workspace = project.locate(path).workspace
        self._snapshot = project.snapshot(self._workspace)
        self._paths = sorted({self._symbol.home, *files_in_reach(project, path, self._symbol)})

    def fill(self, moves_files: bool) -> None:
        self._refuse_clashes()
        self._change.moves = dict(self._moves()) if moves_files else {}
        found: dict[str, list[Edit]] = {}
        for path, use in references(self._project, self._path, self._symbol):
            if use.renamed:
                found.setdefault(path, []).append(Edit(use.span, use.renamed.format(self._new)))
        for path in [*self._paths, *self._prose_files()]:
            if self._old in (text := self._read(path)):
                self._refuse_if_broken(path, text)
                edits = {e.span.start: e for e in (*self._code_edits(path), *found.get(path, ()))}
                edits = dict(self._prose_edits(path, text, list(edits.values()))) | edits
                self._change.edits |= {path: sorted(edits.values())} if edits else {}

    def _refuse_clashes(self) -> None:
        if self._new in RESERVED:
            raise RenameError(f"`{self._new}` is a reserved word in a script.")
        owner = self._snapshot.library.trailmaps[self._tool.owner]
        if self._old in (owner.contents.repeated or ()):
            raise RenameError(f"`{self._old}` is defined more than once; remove one first.")
        for catalog in self._catalogs_reaching_it():
            if catalog.resolve(self._new):
                raise RenameError(f"`{catalog.id}` already has a tool `{self._new}`.")
        for path in self._paths:
            if self._project.locate(path).kind is FileKind.SCRIPT and self._old in self._read(path):
                edits = identifier_edits(self._project, path, self._symbol, self._new)
                if next(edits, None) and uses_identifier(self._project, path, self._new):
                    raise RenameError(
                        f"{os.path.basename(path)} already uses the name `{self._new}`."
                    )

    def _refuse_if_broken(self, path: str, text: str) -> None:
        """A call that cannot be read would keep the old name."""
        kind = self._project.locate(path).kind
        broken = self._project.sources.sites(path, kind).broken if kind else ()
        is_broken = any(text.find(self._old, *span) >= 0 for span in broken)
        if is_broken:
            raise RenameError(
                f"Mend the YAML of {os.path.basename(path)} first; it names this tool."
            )

    def _catalogs_reaching_it(self) -> list[Catalog]:
        catalogs = filter(None, map(self._snapshot.catalog, self._snapshot.library.trailmaps))
        return [catalog for catalog in catalogs if self._is_meant_in(catalog)]

    def _is_meant_in(self, catalog: Catalog) -> bool:
        owners = [catalog.trailmap, *catalog.library.closure(catalog.id)[0]]
        is_near = any(owner.manifest.id == self._tool.owner for owner in owners)
        tool = catalog.resolve(self._old) if is_near or self._tool.declared_in else None
        return tool is not None and tool_symbol(tool) == self._symbol

    def _moves(self) -> Iterator[tuple[str, str]]:
        folder = self._snapshot.library.trailmaps[self._tool.owner].folder
        for path in self._paths:
            directory, name = os.path.split(path)
            ending = name.removeprefix(self._old)
            is_other_script = ending in (".ts", ".js") and path != self._symbol.home
            if ending in _COMPANIONS and is_within(path, folder) and not is_other_script:
                target = os.path.join(directory, self._new + ending)
                if self._project.files.is_file(target) and target.lower() != path.lower():
                    raise RenameError(f"There is already a file {self._new}{ending}.")
                yield path, target

    def _code_edits(self, path: str) -> Iterator[Edit]:
        kind, moves = self._project.locate(path).kind, self._change.moves
        if kind is FileKind.SCRIPT:
            yield from identifier_edits(self._project, path, self._symbol, self._new)
            yield from specifier_edits(self._project, path, moves, self._old, self._new)
        elif kind and kind is not FileKind.TRAIL:
            text = self._read(path)
            for use in uses_in(self._project, path):
                if use.symbol.sort is Sort.FILE and use.symbol.home in moves:
                    start = text.rfind(self._old, *use.span)
                    yield Edit(Span(start, start + len(self._old)), self._new)

    def _prose_files(self) -> list[str]:
        prompts = {
            os.path.normpath(os.path.join(catalog.trailmap.folder, prompt))
            for catalog in self._catalogs_reaching_it()
            if (prompt := catalog.trailmap.manifest.system_prompt_file)
        }
        found = self._project.trees.files_under(self._workspace.root) if self._workspace else []
        pages = (
            p
            for p in found
            if p.endswith(".md") and self._project.locate(p).workspace == self._workspace
        )
        return sorted(prompts.union(pages))

    def _prose_edits(self, path: str, text: str, code: list[Edit]) -> Iterator[tuple[int, Edit]]:
        """The other mentions, in files that do not mean a namesake."""
        edited = {edit.span.start for edit in code}
        mentions = [found for found in self._word.finditer(text) if found.start() not in edited]
        if not mentions or self._means_a_namesake(path):
            return
        kept = {use.span.start for use in uses_in(self._project, path, self._old)}
        is_script = self._project.locate(path).kind is FileKind.SCRIPT
        for found in mentions:
            start, end = found.span()
            if start in kept:
                continue
            if not is_script or self._is_script_prose(path, Span(start, end)):
                yield start, Edit(Span(start, end), self._new, needs_confirming=True)

    def _is_script_prose(self, path: str, span: Span) -> bool:
        node = self._project.sources.script(path).source.node_at(*span)
        statement = node.parent and node.parent.parent
        is_specifier = statement is not None and statement.child_by_field_name("source") is not None
        # A property of this name may be a call that we could not follow.
        return (
            node.type in ("comment", "string_fragment", "property_identifier") and not is_specifier
        )

    def _means_a_namesake(self, path: str) -> bool:
        _, kind, trailmap_id = self._project.locate(path)
        catalog = self._snapshot.catalog(trailmap_id or "")
        if kind is FileKind.TRAIL:
            catalog = self._snapshot.target(self._project.sources.sites(path, kind).target).catalog
        tool = catalog and catalog.resolve(self._old)
        return bool(tool and tool_symbol(tool) != self._symbol)

    def _read(self, path: str) -> str:
        try:
            return self._project.files.read(path)
        except UnreadableError:
            return ""
