"""Works out which TypeScript expressions are the tool context or a part of it.

It follows declarations, not spelling: the second parameter of a handler is the context whatever
it is called, and a local `ctx` that holds something else is not.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache

from trailblaze_lsp.model.context_types import (
    field_type,
    is_context_type,
    path_from_context,
    property_type,
)
from trailblaze_lsp.model.script import is_tool_call
from trailblaze_lsp.syntax.typescript import (
    FUNCTIONS,
    TsNode,
    ancestors,
    children,
    field,
    key_name,
    member,
    text_of,
    unwrap,
)


class Role(Enum):
    # `ctx`, or the legacy `client`.
    CONTEXT = auto()
    TOOLS = auto()
    HOST = auto()
    OS = auto()
    ARCH = auto()
    SESSION = auto()


_MEMBERS = {
    (Role.CONTEXT, "tools"): Role.TOOLS,
    (Role.CONTEXT, "host"): Role.HOST,
    (Role.CONTEXT, "session"): Role.SESSION,
    (Role.HOST, "os"): Role.OS,
    (Role.HOST, "arch"): Role.ARCH,
}
# With no declaration to go by, these names are taken at their word.
_USUAL_NAMES = ("ctx", "client")
_COMPARISONS = ("===", "!==", "==", "!=")
_BLOCKS = ("statement_block", "program", "for_statement", "switch_case", "ERROR")
_DANGLING_DOT = re.compile(r"\.[ \t]*[\r\n]")
_MAX_HOPS = 20


def role_of(node: TsNode, hops: int = 0) -> Role | None:
    if hops > _MAX_HOPS:
        return None
    node = unwrap(node)
    if node.type == "identifier":
        return _follow(*_origin(text_of(node), node, hops + 1))
    if (access := member(node)) is None:
        return None
    owner, name = access
    if owner.type == "this" and is_context_type(field_type(name, node)):
        return Role.CONTEXT
    role = _follow(role_of(owner, hops + 1), (name,))
    if role is None and _DANGLING_DOT.match(text_of(node), len(text_of(owner))):
        # An unfinished line above has swallowed this line's first word.
        return _follow(*_origin(name, node, hops + 1))
    return role


def called_tool(call: TsNode) -> str | None:
    """The name in `ctx.tools.name(…)`, or in a call of a tool that was destructured."""
    callee = field(call, "function") if call.type == "call_expression" else None
    if access := member(callee):
        return access[1] if role_of(access[0]) is Role.TOOLS else None
    return tool_bound_to(text_of(callee), callee) if callee else None


def tool_bound_to(name: str, use: TsNode) -> str | None:
    """The tool that a local name was destructured from."""
    role, path = _origin(name, use, 0)
    return path[-1] if path and _follow(role, path[:-1]) is Role.TOOLS else None


def binding_scope(name: str, use: TsNode) -> TsNode | None:
    """The nearest scope with a variable, parameter, function or class of that name."""
    for scope in ancestors(use):
        declared = (field(field(s, "declaration") or s, "name") for s in scope.named_children)
        if any(_path_to(name, pattern) is not None for _, pattern, _ in _bindings(scope)) or (
            scope.type in _BLOCKS and name in map(text_of, declared)
        ):
            return scope
    return None


def compared_with(node: TsNode) -> TsNode | None:
    """The other side of an equality, or the subject of the `switch` that `node` is a case of."""
    parent = node.parent
    if parent is None:
        return None
    if parent.type == "binary_expression" and text_of(field(parent, "operator")) in _COMPARISONS:
        return field(parent, "right" if field(parent, "left") == node else "left")
    if parent.type == "switch_case" and field(parent, "value") == node:
        switch = parent.parent and parent.parent.parent
        return field(switch, "value") if switch else None
    return None


def _follow(role: Role | None, path: tuple[str, ...]) -> Role | None:
    for key in path:
        role = Role.CONTEXT if key == "ctx" else _MEMBERS.get((role, key)) if role else None
    return role


def _origin(name: str, use: TsNode, hops: int) -> tuple[Role | None, tuple[str, ...]]:
    """The role of the value that a name was taken from, and the keys that lead from there to it."""
    by_name = Role.CONTEXT if name in _USUAL_NAMES else None
    for scope in ancestors(use):
        for holder, pattern, index in _bindings(scope):
            path = _path_to(name, pattern)
            if path is None:
                continue
            annotation = field(holder, "type")
            if path and is_context_type(property_type(annotation, path[0])):
                return Role.CONTEXT, path[1:]
            is_undescribed = index is not None and text_of(annotation).lstrip(": ") in ("", "any")
            role = _role_of_holder(holder, scope, index, hops)
            return role or (by_name if is_undescribed and not path else None), path
    return by_name, ()


def _bindings(scope: TsNode) -> Iterator[tuple[TsNode, TsNode, int | None]]:
    """The declarators and parameters of a scope, with their patterns and parameter positions."""
    if scope.type in FUNCTIONS:
        only = field(scope, "parameter")
        for index, parameter in enumerate([only] if only else children(field(scope, "parameters"))):
            yield parameter, field(parameter, "pattern") or parameter, index
    elif scope.type in ("for_in_statement", "catch_clause"):
        if pattern := field(scope, "left") or field(scope, "parameter"):
            yield pattern, pattern, None
    elif scope.type in _BLOCKS:
        for statement in scope.named_children:
            while statement.type in ("export_statement", "ambient_declaration") and children(
                statement
            ):
                statement = children(statement)[0]
            if statement.type in ("lexical_declaration", "variable_declaration"):
                for declarator in children(statement):
                    yield declarator, field(declarator, "name") or declarator, None


def _path_to(name: str, pattern: TsNode) -> tuple[str, ...] | None:
    """The keys that lead to `name` in a destructuring pattern; None if it binds no such name."""
    if pattern.type == "identifier":
        return () if text_of(pattern) == name else None
    if pattern.type == "shorthand_property_identifier_pattern":
        return (name,) if text_of(pattern) == name else None
    if inner := field(pattern, "left"):
        return _path_to(name, inner)
    key, value = field(pattern, "key"), field(pattern, "value")
    step = (key_name(key) or "",) if key else ("",) if pattern.type == "array_pattern" else ()
    for part in [value] if value else children(pattern):
        if (path := _path_to(name, part)) is not None:
            return (*step, *path)
    return None


def _role_of_holder(holder: TsNode, scope: TsNode, index: int | None, hops: int) -> Role | None:
    annotation = field(holder, "type")
    if (path := path_from_context(annotation)) is not None:
        return _follow(Role.CONTEXT, path)
    if index is None:
        value = field(holder, "value")
        return role_of(value, hops) if value else None
    arguments = scope.parent
    call = arguments.parent if arguments and arguments.type == "arguments" else None
    callee = member(field(call, "function")) if call else None
    if callee and callee[1] == "addCleanup" and role_of(callee[0], hops) is Role.SESSION:
        return Role.TOOLS if index == 0 else None
    if index in (1, 2) and not annotation and _is_handler(scope, call):
        return Role.CONTEXT
    return None


def _is_handler(function: TsNode, call: TsNode | None) -> bool:
    """Passed to `trailblaze.tool`, directly or by name, or exported in the legacy form."""
    if call:
        return is_tool_call(call)
    parent = function.parent
    if parent is None:
        return False
    if parent.type == "export_statement" and len(children(field(function, "parameters"))) == 3:
        return True
    name = text_of(field(function, "name") or field(parent, "name"))
    *_, root = ancestors(function)
    return bool(name) and _passes_handler(name).search(text_of(root)) is not None


@cache
def _passes_handler(name: str) -> re.Pattern[str]:
    call = r"\.(?:tool|trailhead)\s*(?:<[^()]*>)?\s*\("
    return re.compile(rf"{call}\s*(?:\{{[^;]*?\}}\s*,\s*)?{re.escape(name)}\s*,?\s*\)")
