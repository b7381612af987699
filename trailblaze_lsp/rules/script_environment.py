"""What a script expects of its surroundings: globals, modules, `ctx.env` and `ctx.host`."""

import re
from collections.abc import Iterator

from trailblaze_lsp.catalog.framework import HOST_VALUES
from trailblaze_lsp.model.script import Script, specifier_of
from trailblaze_lsp.model.script_context import (
    Role,
    binding_scope,
    called_tool,
    compared_with,
    role_of,
)
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.rules.scope import File, error_if
from trailblaze_lsp.syntax.typescript import (
    TsNode,
    ancestors,
    children,
    descendants,
    field,
    member,
    string_value,
    text_of,
)
from trailblaze_lsp.text.findings import Code, Finding, warning
from trailblaze_lsp.text.remedies import Respell
from trailblaze_lsp.text.wording import listed
from trailblaze_lsp.workspace.files import UnreadableError

_SUBPROCESS = 'set `runtime: "subprocess"` in the spec'
_ROUTES = (
    "read `ctx.memory`, which `--memory` and `config.memory` fill, take an argument that the "
    f"trail gives as `{{{{NAME}}}}`, or {_SUBPROCESS} and use `process.env`"
)
_GLOBALS = {
    **dict.fromkeys(("setTimeout", "setInterval"), "wait with `ctx.tools.sleep`"),
    "process": _ROUTES,
    **dict.fromkeys(
        [
            "URL",
            "URLSearchParams",
            "AbortController",
            "Headers",
            "Buffer",
            "Bun",
            "TextEncoder",
            "TextDecoder",
            "Intl",
            "require",
            "structuredClone",
            "crypto",
            "__dirname",
        ],
        _SUBPROCESS,
    ),
}
_NODE_MODULES = "fs|path|os|child_process|crypto|http|https|net|url|util|stream|process|bun"
_SUSPECTS = re.compile(
    rf"""\b(?:{"|".join(_GLOBALS)})\b|(?<=console\.)debug\b"""
    rf"""|(?<=["'])(?:node:|(?:{_NODE_MODULES})(?=["':/]))""".encode()
)
_ENV = re.compile(rb"\benv\b")
_HOST_ROLES = {Role.OS: "os", Role.ARCH: "arch"}
_HOST_SPELLINGS = {
    **dict.fromkeys(("darwin", "mac", "osx", "macos"), "macos"),
    **dict.fromkeys(("win32", "win", "windows"), "windows"),
    **dict.fromkeys(("aarch64", "arm64"), "arm64"),
    **dict.fromkeys(("x86_64", "amd64", "x64"), "x64"),
    "linux": "linux",
}


def check_environment(script: Script, tools: list[Tool], file: File) -> Iterator[Finding]:
    source = script.source
    for name in (source.node_at_bytes(*found.span()) for found in _ENV.finditer(source.data)):
        if _taken_from(name) in (Role.CONTEXT, Role.HOST):
            message = f"a tool's context has no `env`; {_ROUTES}"
            yield warning(source.span(name), Code.NO_ENVIRONMENT, message)
    if b"host" in source.data:
        yield from _check_host_values(script)
    suspects = [source.node_at_bytes(*found.span()) for found in _SUSPECTS.finditer(source.data)]
    findings = [f for node in suspects for f in _check_in_process(node, script, len(tools) == 1)]
    if findings and _runs_in_process(tools, file):
        yield from findings


def _taken_from(name: TsNode) -> Role | None:
    """The role of what a property is read from, by `.`, `[…]` or destructuring."""
    holder = name.parent.parent if name.parent and name.type == "string_fragment" else name.parent
    if name.type != "identifier" and (access := member(holder)):
        return role_of(access[0])
    declarator = holder.parent if holder and holder.type == "object_pattern" else None
    value = field(declarator, "value") if declarator else None
    return role_of(value) if value else None


def _check_host_values(script: Script) -> Iterator[Finding]:
    for node in descendants(script.source.root):
        other = compared_with(node) if node.type in ("string", "template_string") else None
        role, value = other and role_of(other), other and string_value(node)
        if role in _HOST_ROLES and isinstance(value, str):
            name = _HOST_ROLES[role]
            if value not in (possible := HOST_VALUES[name]):
                message = f"`ctx.host.{name}` is never `{value}`; it is {listed(possible)}"
                meant = _HOST_SPELLINGS.get(value.lower())
                remedies = [Respell(value, meant)] if meant and meant in possible else []
                yield warning(script.source.span(node), Code.IMPOSSIBLE_HOST, message, *remedies)


def _check_in_process(node: TsNode, script: Script, is_tool: bool) -> Iterator[Finding]:
    """`is_tool` is for a file of one tool: older releases skip a file of several."""
    name, parent, span = text_of(node), node.parent, script.source.span(node)
    statement = parent.parent if parent else None
    if node.type == "string_fragment" and statement:
        is_static = bool(specifier_of(statement)) and not _imports_only_types(statement)
        if is_static or text_of(statement.prev_sibling) == "import":
            message = f"an in-process tool cannot import `{name}`; {_SUBPROCESS}"
            # A package may stand in for a module that lacks the prefix.
            is_certain = is_tool and is_static and name.startswith("node:")
            yield error_if(is_certain, warning(span, Code.UNAVAILABLE_API, message))
    elif node.type == "property_identifier" and name == "debug":
        message = "an in-process tool has no `console.debug`; use `console.log`"
        yield warning(span, Code.UNAVAILABLE_API, message, Respell(name, "log"))
    elif name in _GLOBALS and _is_unguarded_global(node, script):
        message = f"an in-process tool has no `{name}`; {_GLOBALS[name]}"
        yield warning(span, Code.UNAVAILABLE_API, message)


def _imports_only_types(statement: TsNode) -> bool:
    names = [n for n in descendants(statement) if n.type.endswith("port_specifier")]
    return any(token.type == "type" for token in statement.children) or (
        bool(names) and all(name.children[0].type == "type" for name in names)
    )


def _is_used_at_once(access: TsNode | None) -> bool:
    after = access.next_sibling if access else None
    return after is not None and after.type in (".", "[", "arguments")


def _is_unguarded_global(node: TsNode, script: Script) -> bool:
    name, access = text_of(node), member(node.parent)
    is_of_global = access and text_of(access[0]) == "globalThis" and _is_used_at_once(node.parent)
    if node.type != "identifier" and not (node.type == "property_identifier" and is_of_global):
        return False
    if (
        name in script.imports
        or binding_scope(name, node)
        or f"typeof {name}" in script.source.text
    ):
        return False
    # A function given to `web_evaluate` runs in the page.
    return not any(
        outer.type == "nested_type_identifier" or called_tool(outer) == "web_evaluate"
        for outer in ancestors(node)
    )


def _runs_in_process(tools: list[Tool], file: File) -> bool:
    """For a shared module: whether an in-process tool of its trailmap imports it."""
    tools = tools or list(file.trailmap.contents.tools.values() if file.trailmap else ())
    reached = [
        t.implementation.path for t in tools if t.implementation and not t.implementation.subprocess
    ]
    sources = file.project.sources
    for path in reached:
        if path == file.path:
            return True
        try:
            statements = children(sources.script(path).source.root)
        except UnreadableError:
            continue
        for statement in (s for s in statements if field(s, "source")):
            imported = sources.resolve_import(path, specifier_of(statement) or "")
            if imported and imported not in reached and not _imports_only_types(statement):
                reached.append(imported)
    return False
