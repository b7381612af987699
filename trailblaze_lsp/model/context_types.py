"""Recognises the type of the tool context in annotations, within one file."""

import re

from trailblaze_lsp.model.script import imported_names
from trailblaze_lsp.syntax.typescript import (
    TsNode,
    ancestors,
    children,
    field,
    string_value,
    text_of,
)

_SDK_TYPES = ("ToolContext", "TrailblazeClient", "TrailblazeContext")
# A type from another of the author's files is taken at its name.
_OWN_NAME = re.compile(r"(?:Ctx|Context|Client)$")
_WRAPPERS = ("Pick", "Omit", "Readonly", "Partial", "NonNullable")
_MAX_HOPS = 20


def is_context_type(node: TsNode | None) -> bool:
    return path_from_context(node) == ()


def path_from_context(node: TsNode | None, hops: int = 0) -> tuple[str, ...] | None:
    """Empty for the context's type, `("tools",)` for `ToolContext["tools"]`, else None."""
    if node is None or hops > _MAX_HOPS:
        return None
    parts = children(node)
    if node.type == "lookup_type":
        path, key = path_from_context(parts[0], hops + 1), children(parts[-1])
        return (*path, string_value(key[0]) or "") if path is not None and key else None
    if node.type == "generic_type" and text_of(parts[0]) in _WRAPPERS:
        parts = children(parts[-1])[:1]
    elif node.type in ("type_identifier", "nested_type_identifier"):
        name = text_of(node).rpartition(".")[2]
        if name in _SDK_TYPES or _is_imported_context(name, node):
            return ()
        parts = _definition(name, node)
    elif node.type in ("object_type", "array_type", "function_type", "type_arguments"):
        return None
    paths = (path_from_context(part, hops + 1) for part in parts)
    return next((path for path in paths if path is not None), None)


def property_type(annotation: TsNode | None, name: str) -> TsNode | None:
    """The type of one property of an inline object type."""
    return _type_of(
        name, [entry for written in children(annotation) for entry in children(written)]
    )


def field_type(name: str, use: TsNode) -> TsNode | None:
    """The type of `this.name`, as a field or a constructor's parameter declares it."""
    members = children(next((node for node in ancestors(use) if node.type == "class_body"), None))
    constructors = [entry for entry in members if text_of(field(entry, "name")) == "constructor"]
    return _type_of(
        name, members + [p for c in constructors for p in children(field(c, "parameters"))]
    )


def _type_of(name: str, entries: list[TsNode]) -> TsNode | None:
    named = (e for e in entries if text_of(field(e, "name") or field(e, "pattern")) == name)
    return next((field(entry, "type") for entry in named), None)


def _is_imported_context(name: str, use: TsNode) -> bool:
    *_, root = ancestors(use)
    statements = (node for node in children(root) if node.type == "import_statement")
    return any(
        link.name in _SDK_TYPES
        or ((link.specifier or "").startswith(".") and _OWN_NAME.search(link.name))
        for statement in statements
        for local, link in imported_names(statement)
        if local == name
    )


def _definition(name: str, use: TsNode) -> list[TsNode]:
    """What an alias stands for, or what an interface or a type parameter extends."""
    for scope in ancestors(use):
        statements = children(scope) if scope.type == "program" else []
        for node in children(field(scope, "type_parameters")) + [
            field(s, "declaration") or s for s in statements
        ]:
            if text_of(field(node, "name")) == name:
                bases = [
                    p for p in children(node) if p.type in ("extends_type_clause", "constraint")
                ]
                return bases or list(filter(None, [field(node, "value")]))
    return []
