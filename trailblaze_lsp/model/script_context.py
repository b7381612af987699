"""Works out which TypeScript expressions are the tool context or a part of it.

It follows declarations, not spelling: the second parameter of a handler is the context whatever
it is called, and a local `ctx` that holds something else is not.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache

from trailblaze_lsp.model.calls import RUN_IF, Call, named_call
from trailblaze_lsp.model.script import imported_names, is_tool_call
from trailblaze_lsp.syntax.nodes import Kind, Mapping, Scalar
from trailblaze_lsp.syntax.typescript import (
    FUNCTIONS,
    Source,
    TsNode,
    ancestors,
    children,
    field,
    key_name,
    member,
    text_of,
    unwrap,
)
from trailblaze_lsp.text.findings import Finding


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
_CONTEXT_TYPES = frozenset(("ToolContext", "TrailblazeClient", "TrailblazeContext"))
# With no declaration to go by, these names are taken at their word.
_USUAL_NAMES = ("ctx", "client")
_TYPE_NAME = re.compile(
    r"""(?:(?:Pick|Omit|Readonly|Partial|NonNullable)<\s*)*(?:[\w$]+\.)?([\w$]+)(?:\[["'](\w+)["']\])?"""
)
_DANGLING_DOT = re.compile(r"\.[ \t]*[\r\n]")
_MAX_HOPS = 20


def role_of(node: TsNode, hops: int = 0) -> Role | None:
    if hops > _MAX_HOPS:
        return None
    node = unwrap(node)
    if access := member(node):
        owner, name = access
        if _DANGLING_DOT.match(text_of(node), len(text_of(owner))):
            # An unfinished line above has swallowed this line's first word.
            return _member_role(role_of(owner, hops + 1), name) or _role_of_name(
                name, node, hops + 1
            )
        return Role.CONTEXT if name == "ctx" else _member_role(role_of(owner, hops + 1), name)
    return _role_of_name(text_of(node), node, hops + 1) if node.type == "identifier" else None


def called_tool(call: TsNode) -> str | None:
    """The name in `ctx.tools.name(…)`."""
    callee = member(field(call, "function")) if call.type == "call_expression" else None
    return callee[1] if callee and role_of(callee[0]) is Role.TOOLS else None


def literal_run_ifs(source: Source, findings: list[Finding]) -> Iterator[Call]:
    """Each `ctx.tools.runIf({…})` whose argument is an object literal."""
    for mention in re.finditer(rb"\brunIf\b", source.data):
        name = source.root.named_descendant_for_byte_range(*mention.span())
        callee = next((a for a in ancestors(name) if member(a)), None) if name else None
        call = callee.parent if callee else None
        if not name or not callee or not call or field(call, "function") != callee:
            continue
        if callee.end_byte - mention.end() > len('"]') or called_tool(call) != RUN_IF:
            continue
        arguments = children(field(call, "arguments"))
        value = source.literal(arguments[0]) if arguments and not call.has_error else None
        if isinstance(value, Mapping):
            yield named_call(Scalar(*source.span(name), RUN_IF, Kind.STRING), value, findings)


def _member_role(owner: Role | None, name: str) -> Role | None:
    return _MEMBERS.get((owner, name)) if owner else None


def _role_of_name(name: str, use: TsNode, hops: int) -> Role | None:
    for scope in ancestors(use):
        for holder, pattern, index in _bindings(scope):
            path = _path_to(name, pattern)
            if path is None:
                continue
            role = _role_of_holder(holder, scope, index, hops)
            if role is None and not path and _is_undescribed(holder, index):
                return _usual_role(name)
            for key in path:
                role = Role.CONTEXT if key == "ctx" else _member_role(role, key)
            return role
    return _usual_role(name)


def _usual_role(name: str) -> Role | None:
    return Role.CONTEXT if name in _USUAL_NAMES else None


def _is_undescribed(holder: TsNode, index: int | None) -> bool:
    return index is not None and text_of(field(holder, "type")).lstrip(": ") in ("", "any")


def _bindings(scope: TsNode) -> Iterator[tuple[TsNode, TsNode, int | None]]:
    """The declarators and parameters of a scope, with their patterns and parameter positions."""
    if scope.type in FUNCTIONS:
        only = field(scope, "parameter")
        for index, parameter in enumerate([only] if only else children(field(scope, "parameters"))):
            yield parameter, field(parameter, "pattern") or parameter, index
    elif scope.type in ("for_in_statement", "catch_clause"):
        if pattern := field(scope, "left") or field(scope, "parameter"):
            yield pattern, pattern, None
    elif scope.type in ("statement_block", "program", "for_statement", "switch_case", "ERROR"):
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
    if (annotation := field(holder, "type")) and (role := _role_of_type(annotation, hops)):
        return role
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


def _role_of_type(annotation: TsNode, hops: int) -> Role | None:
    written = _TYPE_NAME.search(text_of(annotation))
    if written is None or hops > _MAX_HOPS or text_of(annotation).lstrip(": ").startswith("{"):
        return None
    name, key = written.groups()
    role = Role.CONTEXT if name in _CONTEXT_TYPES else _role_of_alias(name, annotation, hops + 1)
    return _member_role(role, key) if key else role


def _role_of_alias(name: str, use: TsNode, hops: int) -> Role | None:
    """A context type imported under another name, aliased or extended in this file."""
    *_, root = ancestors(use)
    for statement in children(root):
        node = field(statement, "declaration") or statement
        if node.type == "import_statement":
            link = dict(imported_names(node)).get(name)
            if link and link.name in _CONTEXT_TYPES:
                return Role.CONTEXT
        elif text_of(field(node, "name")) == name:
            bases = [
                c
                for part in children(node)
                if part.type == "extends_type_clause"
                for c in children(part)
            ]
            if written := field(node, "value") or next(iter(bases), None):
                return _role_of_type(written, hops)
    return None
