"""The parts of a file that may hold a secret, which no report may quote."""

import re
from collections.abc import Iterator

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.syntax.nodes import Mapping, is_null
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.wording import closest
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

_WORD = re.compile(r"[\w.-]+")


def sensitive_spans(project: Project, path: str, within: Span) -> Iterator[Span]:
    """It may leave out those that do not touch `within`."""
    workspace, kind, _ = project.locate(path)
    if catalog := project.script_catalog(path):
        uses = read_tool_uses(project.sources.script(path).source).uses
        yield from _in_calls([use.call for use in uses], catalog, within)
    elif kind is FileKind.TRAIL:
        trail, text = project.sources.trail(path), project.files.read(path)
        catalog = project.snapshot(workspace).target(trail.config.get("target")).catalog
        near = trail.steps_touching(within)
        for _, base, step in near:
            calls = [call for recorded in step.slots.values() for call in recorded]
            yield from (s.shifted(base) for s in _in_calls(calls, catalog, within.shifted(-base)))
        # Where the YAML is at fault, any value may be the argument of such a tool.
        unclear = (
            [p.span for p in near if _is_unclear(p, trail)]
            if trail.parses
            else [Span(0, len(text))]
        )
        for span in unclear:
            if any(_tool_with_secrets(word, catalog) for word in set(_WORD.findall(text, *span))):
                yield span


def _in_calls(calls: list[Call], catalog: Catalog, within: Span) -> Iterator[Span]:
    for call in walk(calls):
        if not isinstance(call.arguments, Mapping) or not call.arguments.span.touches(within):
            continue
        is_known = catalog.resolve(call.name) or catalog.absence(call.name)
        name = call.name if is_known else closest(call.name, catalog.current_names)
        if tool := _tool_with_secrets(name or "", catalog):
            fields = tool.input.properties.keys()
            harmless = () if EVERY_ARGUMENT in tool.sensitive else fields - tool.sensitive
            for key, value in call.arguments.entries.values():
                if key.text not in harmless:
                    # An unknown key with no value may be a piece of a value.
                    is_stray = key.text not in fields and is_null(value)
                    yield key.span if is_stray else value.span


def _is_unclear(placed: PlacedStep, trail: Trail) -> bool:
    calls = walk(call for calls in placed.step.slots.values() for call in calls)
    has_fault = placed.step.findings or any(f.span.touches(placed.span) for f in trail.findings)
    return bool(has_fault) or any(call.extra_keys for call in calls)


def _tool_with_secrets(name: str, catalog: Catalog) -> Tool | None:
    """Also one that is out of this trailmap's reach."""
    absence = None if (tool := catalog.resolve(name)) else catalog.absence(name)
    tool = absence.tool if absence else tool
    return tool if tool and tool.sensitive else None
