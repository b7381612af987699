"""What renaming a tool changes in TypeScript, beyond `ctx.tools`: its export and its imports."""

import os
from collections.abc import Iterator

from trailblaze_lsp.ide.symbols import Symbol
from trailblaze_lsp.model.script import NAMESPACE, Script, specifier_of
from trailblaze_lsp.model.script_context import binding_scope
from trailblaze_lsp.syntax.typescript import (
    TsNode,
    ancestors,
    descendants,
    field,
    member,
    string_value,
    text_of,
)
from trailblaze_lsp.text.edits import Edit
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project


def identifier_edits(project: Project, path: str, symbol: Symbol, new: str) -> Iterator[Edit]:
    script, old = project.sources.script(path), symbol.name

    def is_from_home(specifier: str | None) -> bool:
        return _exports_it(project, project.sources.resolve_import(path, specifier or ""), symbol)

    link = script.imports.get(old)
    is_local = path == symbol.home or bool(
        link and link.name == old and is_from_home(link.specifier)
    )
    for node in _named(script, old):
        parent, span = node.parent, script.source.span(node)
        if parent is None:
            continue
        if parent.type in ("import_specifier", "export_specifier"):
            *_, statement, _ = ancestors(node)
            specifier = specifier_of(statement)
            if field(parent, "name") == node and (
                is_from_home(specifier) if specifier else is_local
            ):
                # A module that passes it on keeps its own exports as they are.
                is_passed_on = parent.type == "export_specifier" and path != symbol.home
                yield Edit(
                    span, f"{new} as {old}" if is_passed_on and not field(parent, "alias") else new
                )
        elif node.type == "property_identifier":
            owner = script.imports.get(text_of(access[0])) if (access := member(parent)) else None
            if owner and owner.name == NAMESPACE and is_from_home(owner.specifier):
                yield Edit(span, new)
        elif is_local and "pattern" not in node.type and _is_top_level(old, node):
            yield Edit(span, f"{old}: {new}" if node.type.startswith("shorthand") else new)


def uses_identifier(project: Project, path: str, name: str) -> bool:
    return any(
        node.type != "property_identifier" for node in _named(project.sources.script(path), name)
    )


def specifier_edits(
    project: Project, path: str, moves: dict[str, str], old: str, new: str
) -> Iterator[Edit]:
    """The `./old` of static and dynamic imports."""
    source = project.sources.script(path).source
    for node in descendants(source.root):
        specifier = string_value(node) if node.type == "string" else None
        if (
            specifier
            and old in specifier
            and project.sources.resolve_import(path, specifier) in moves
        ):
            start = source.text.rfind(old, *source.span(node))
            yield Edit(Span(start, start + len(old)), new)


def _exports_it(project: Project, path: str | None, symbol: Symbol, depth: int = 0) -> bool:
    """Itself, or through `export *`."""
    if path is None or path == symbol.home or depth > 20:
        return path == symbol.home
    module = project.sources.imported_module(path, f"./{os.path.basename(path)}")
    stars = (
        module.script.star_exports if module and symbol.name not in module.script.exports else ()
    )
    resolved = (project.sources.resolve_import(path, specifier) for specifier in stars)
    return any(_exports_it(project, each, symbol, depth + 1) for each in resolved)


def _named(script: Script, name: str) -> Iterator[TsNode]:
    nodes = descendants(script.source.root)
    return (node for node in nodes if "identifier" in node.type and text_of(node) == name)


def _is_top_level(name: str, use: TsNode) -> bool:
    scope = binding_scope(name, use)
    return scope is None or scope.parent is None or scope.type == "export_statement"
