"""The reference index: where a file names things, before any catalog says which things they are.

It depends on the file's text alone, so it outlives every change elsewhere.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from sys import intern
from typing import NamedTuple

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.members import stretches_of
from trailblaze_lsp.model.arguments import read_arguments
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.documents import Document
from trailblaze_lsp.model.roles import Mention, Names
from trailblaze_lsp.model.script import Script
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.model.tokens import arg_tokens, memory_tokens
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.syntax.nodes import Mapping, Scalar
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.kinds import FileKind

_NAMED_BY_ARGUMENTS = (Names.TOOL, Names.WAYPOINT, Names.MEMORY_KEY, Names.MEMBER)
_DEFINED_BY_ID = {
    FileKind.MANIFEST: Names.TRAILMAP,
    FileKind.FLAT_TARGET: Names.TARGET,
    FileKind.TOOLSET: Names.TOOLSET,
    FileKind.WAYPOINT: Names.WAYPOINT,
    FileKind.TOOL_FILE: Names.TOOL,
}


class Site(NamedTuple):
    role: str
    name: str
    # Of the name alone, without quotes.
    start: int
    end: int
    is_definition: bool = False
    is_call: bool = False
    # What a rename writes there, with `{}` for the new name; None leaves the place as it is.
    renamed: str | None = "{}"
    # In a trail, the targets that may be in force; None stands for the trail's own.
    targets: tuple[str | None, ...] = (None,)


class Sites(NamedTuple):
    sites: list[Site]
    # A trail's `config.target`.
    target: str | None = None
    # Where the YAML does not parse, and so may name anything.
    broken: tuple[Span, ...] = ()


def trail_sites(trail: Trail, text: str, near: int | None = None) -> Sites:
    """Given `near`, it may leave out those far from that offset."""
    config, base = trail.config_node, trail.config_base
    sites = list(_mentions(trail.mentions, text, base))
    for key, _ in config.entries_at("args"):
        sites.append(_site(Names.ARG, key, text, base)._replace(is_definition=True))
    for key, _ in (
        member for _, entry in config.maps_at("devices") for member in entry.entries_at("devices")
    ):
        sites.append(_site(Names.MEMBER, key, text, base)._replace(is_definition=True))
    sites += [Site(Names.ARG, token.name, *token.name_span) for token in arg_tokens(text)]
    sites += [Site(Names.MEMORY_KEY, token.name, *token.name_span) for token in memory_tokens(text)]
    for base, (_, calls, targets, _) in stretches_of(trail, near):
        sites += _calls(calls, text, base, _shared(targets))
    broken = [placed.span for placed in trail.steps if not placed.step.parses]
    return Sites(
        sites, trail.config.get("target"), tuple(broken) if trail.parses else (Span(0, len(text)),)
    )


def script_sites(script: Script) -> Sites:
    text, sites = script.source.text, list[Site]()
    for call, node, is_called, names_it in read_tool_uses(script.source).uses:
        first, *rest = _calls([call], text, 0, (None,))
        is_shorthand = node.type.startswith("shorthand")
        renamed = f"{{}}: {call.name}" if is_shorthand else "{}" if names_it else None
        sites += [first._replace(is_call=is_called, renamed=renamed), *rest]
    return Sites(sites)


def document_sites(document: Document, kind: FileKind, text: str) -> Sites:
    sites = list(_mentions(document.mentions, text, 0))
    if kind in _DEFINED_BY_ID and (name := document.root.text_at("id")):
        is_marker = kind is FileKind.TOOL_FILE and not document.values.get("class")
        sites.append(
            _site(_DEFINED_BY_ID[kind], name, text, 0)._replace(is_definition=not is_marker)
        )
    return Sites(sites, broken=() if document.parses else (Span(0, len(text)),))


def _calls(
    calls: list[Call], text: str, base: int, targets: tuple[str | None, ...]
) -> Iterator[Site]:
    for call in walk(calls):
        yield _site(Names.TOOL, call.key, text, base)._replace(is_call=True, targets=targets)
        if not isinstance(call.arguments, Mapping):
            continue
        if call.name in _tools_that_name_things():
            mentions = read_arguments(call, framework.tools()[call.name], dispatched=True).mentions
            yield from _mentions((m for m in mentions if m.role in _NAMED_BY_ARGUMENTS), text, base)
        elif call.name == "web_navigate" and (url := call.arguments.text_at("url")):
            yield _site(Names.PATH_BESIDE, url, text, base)


def _mentions(mentions: Iterable[Mention], text: str, base: int) -> Iterator[Site]:
    for role, node in mentions:
        yield _site(role, node, text, base)._replace(is_definition=role == Names.MEMORY_KEY)


def _site(role: str, node: Scalar, text: str, base: int) -> Site:
    start, end = node.start + base, node.end + base
    quoted = end - start > 1 and text[start] in "'\"`"
    return Site(role, intern(node.text), start + quoted, end - quoted)


@cache
def _shared(targets: tuple[str | None, ...]) -> tuple[str | None, ...]:
    """One tuple for the many steps that have the same."""
    return targets


@cache
def _tools_that_name_things() -> frozenset[str]:
    return frozenset(
        name
        for name, tool in framework.tools().items()
        if any(known.shape.role in _NAMED_BY_ARGUMENTS for known in tool.input.properties.values())
    )
