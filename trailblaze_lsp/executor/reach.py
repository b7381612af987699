"""What recorded calls may go on to use, judged from the text of their scripts."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.memory import APP_ID_TOKEN, TOKEN_FORMS
from trailblaze_lsp.model.arguments import read_arguments
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.script import Script
from trailblaze_lsp.syntax.nodes import scalars_in
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.sources import Sources

_KEY = r"""(?:["'`]([^"'`$]+)["'`]|memoryKeys\.\w+\.(\w+))"""
_TOOL = re.compile(r"\btools\s*\.\s*(\w+)\s*\(")
_READ = re.compile(rf"\bmemory\s*\.\s*get(?:Json)?(?:<.*?>)?\(\s*{_KEY}|\{{\{{([\w.]+)\}}\}}")
_WRITE = re.compile(rf"(?:\bmemory\s*\.\s*set(?:Json)?(?:<.*?>)?\(|\bvariable\s*:)\s*{_KEY}")
_COMMENT = re.compile(r"^\s*(?://.*|/\*[\s\S]*?\*/)", re.M)


class Reach(NamedTuple):
    """Tool names and memory keys, each once and in order."""

    names: list[str]
    reads: list[str]
    writes: list[str]


def reachable(names: Iterable[str], catalog: Catalog, sources: Sources) -> Reach:
    """Follows scripted tools into their imports, and into the tools that those name."""
    reach, seen = Reach(list(dict.fromkeys(names)), [], []), set[str]()

    def follow(path: str | None) -> None:
        if path is None or path in seen or path.endswith(".json"):
            return
        seen.add(path)
        with suppress(UnreadableError):
            script = sources.script(path)
            for known, found in zip(reach, _written_in(script), strict=True):
                _extend(known, found)
            for specifier in (*(link[0] for link in script.imports.values()), *script.star_exports):
                follow(sources.resolve_import(path, specifier or ""))

    for name in reach.names:
        if (tool := catalog.resolve(name)) and tool.implementation:
            follow(tool.implementation.path)
    return reach


def reach_of(calls: list[Call], catalog: Catalog, sources: Sources) -> Reach:
    """`calls` include those inside `runIf`."""
    reach = reachable((call.name for call in calls), catalog, sources)
    for call in calls:
        texts = (scalar.text for scalar in scalars_in(call.arguments) if "{" in scalar.text)
        _extend(reach.reads, token_keys(texts))
        if tool := catalog.resolve(call.name):
            mentions = read_arguments(call, tool, dispatched=bool(call.depth)).mentions
            _extend(reach.writes, (key.text for role, key in mentions if role == Names.MEMORY_KEY))
    return reach


def token_keys(texts: Iterable[str]) -> list[str]:
    """The memory keys that the tokens in the texts read."""
    return _keys(m["name"] for text in texts for form in TOKEN_FORMS for m in form.finditer(text))


@lru_cache(maxsize=256)
def _written_in(script: Script) -> Reach:
    text = _COMMENT.sub("", script.source.text)
    reads, writes = (_keys(map("".join, pattern.findall(text))) for pattern in (_READ, _WRITE))
    return Reach(_TOOL.findall(text), reads, writes)


def _keys(names: Iterable[str]) -> list[str]:
    return [
        name.removeprefix("memory.")
        for name in map(str.strip, names)
        if not name.startswith("args.") and name != APP_ID_TOKEN
    ]


def _extend(known: list[str], found: Iterable[str]) -> None:
    known += [name for name in dict.fromkeys(found) if name not in known]
