"""Collects a tool's modules, each as a JavaScript expression that the runtime can link."""

import json
import os
from typing import NamedTuple

from trailblaze_lsp.executor.outcome import DispatchError
from trailblaze_lsp.executor.scripting.transpile import TranspileError, transpile
from trailblaze_lsp.model.script import NAMESPACE, SDK
from trailblaze_lsp.syntax.typescript import FUNCTIONS, TsNode
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.sources import Sources

_ONLY_A_SUBPROCESS = "which needs `runtime: subprocess`"


class NeedsBunError(Exception):
    """Trailblaze's bundler can take the tool to QuickJS, and ours cannot. The message says why."""


class BundledModule(NamedTuple):
    path: str
    # As stack traces show it.
    name: str
    text: str
    code: str


def bundle(entry: str, sources: Sources, root: str) -> list[BundledModule]:
    """The entry comes first. Names are relative to `root`."""
    paths, modules = [entry], []
    for path in paths:
        name = os.path.relpath(path, root).replace(os.sep, "/")
        try:
            text = sources.files.read(path)
        except UnreadableError as problem:
            raise DispatchError(f"{name}: {problem}") from None
        code, imported = (
            _json_module(text) if path.endswith(".json") else _module(path, name, sources)
        )
        paths += [other for other in dict.fromkeys(imported) if other not in (*paths, SDK)]
        modules.append(BundledModule(path, name, text, code))
    return modules


def _json_module(text: str) -> tuple[str, list[str]]:
    return f"({{json:{json.dumps(text)}}})", []


def _module(path: str, name: str, sources: Sources) -> tuple[str, list[str]]:
    if _awaits_at_top_level(sources.script(path).source.root):
        raise DispatchError(f"{name} has a top-level `await`, {_ONLY_A_SUBPROCESS}")
    try:
        body, specifiers, imports, exports, stars = transpile(sources.script(path).source)
    except TranspileError as problem:
        raise NeedsBunError(f"{name}:{problem.line} has {problem}") from None
    resolved = {specifier: _resolve(path, name, specifier, sources) for specifier in specifiers}
    for specifier, imported in imports.values():
        if (specifier, imported) == (SDK, "z"):
            raise NeedsBunError(f"{name} uses zod")
        if specifier and not _exports(resolved[specifier], imported, sources, set()):
            raise DispatchError(f"{name} imports `{imported}`, which {specifier} does not export")
    links = {
        "loads": list(resolved.values()),
        "imports": {local: (resolved[s], n) for local, (s, n) in imports.items() if s},
        "reexports": {outer: (resolved[s], n) for outer, (s, n) in exports.items() if s},
        "stars": [resolved[specifier] for specifier in stars],
    }
    getters = ",".join(f"{json.dumps(outer)}:()=>{n}" for outer, (s, n) in exports.items() if not s)
    # `with` keeps imports live without rewriting their uses. The generator pauses once its exports
    # are declared, so that modules which import each other can see each other's functions.
    generator = f'function*(){{"use strict";yield{{{getters}}};{body}\n}}'
    code = f"({{...{json.dumps(links)},body(__imports){{with(__imports)return({generator})()}}}})"
    return code, list(resolved.values())


def _awaits_at_top_level(root: TsNode) -> bool:
    nodes = [] if root.has_error else [root]
    for node in nodes:
        nodes += () if node.type in FUNCTIONS else node.named_children
    return any(node.type == "await_expression" for node in nodes)


def _exports(path: str, name: str, sources: Sources, seen: set[str]) -> bool:
    """False only when it is certain. Types count, since they may be imported like values."""
    if name in (NAMESPACE, "default") or not path.endswith((".ts", ".js", ".mjs")):
        return True
    try:
        script = sources.script(path)
        if name in script.exports or name in transpile(script.source).exports:
            return True
    except (TranspileError, UnreadableError):
        return True
    seen.add(path)
    others = [sources.resolve_import(path, specifier) or SDK for specifier in script.star_exports]
    return any(_exports(other, name, sources, seen) for other in others if other not in seen)


def _resolve(path: str, name: str, specifier: str, sources: Sources) -> str:
    if specifier == SDK or specifier.startswith(SDK + "/"):
        return SDK
    if specifier.startswith("node:"):
        raise DispatchError(f"{name} imports {specifier}, {_ONLY_A_SUBPROCESS}")
    if not specifier.startswith("."):
        raise NeedsBunError(f"{name} imports the package {specifier}")
    if found := sources.resolve_import(path, specifier):
        return found
    raise DispatchError(f"{name} imports {specifier}, and there is no such file")
