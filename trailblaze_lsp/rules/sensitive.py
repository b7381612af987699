"""The parts of a file that may hold a secret, which no report may quote."""

from collections.abc import Iterator

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.steps import Step
from trailblaze_lsp.syntax.nodes import Mapping, scalars_in
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.wording import closest
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project


def sensitive_spans(project: Project, path: str, within: Span) -> Iterator[Span]:
    """It may leave out those that do not touch `within`."""
    workspace, kind, _ = project.locate(path)
    if catalog := project.script_catalog(path):
        uses = read_tool_uses(project.sources.script(path).source).uses
        yield from _in_calls([use.call for use in uses], catalog, within)
    elif kind is FileKind.TRAIL:
        trail, text = project.sources.trail(path), project.files.read(path)
        catalog = project.snapshot(workspace).target(trail.config.get("target")).catalog
        near = [p for p in trail.steps if _touch(p.span, within)]
        for _, base, step in near:
            calls = [call for recorded in step.slots.values() for call in recorded]
            yield from (s.shifted(base) for s in _in_calls(calls, catalog, within.shifted(-base)))
        # Where the YAML is at fault, any value may be the argument of such a tool.
        unclear = (
            [p.span for p in near if _is_unclear(p.step)] if trail.parses else [Span(0, len(text))]
        )
        for span in unclear:
            names = (name for name in catalog.current_names if text.find(name, *span) >= 0)
            yield from [span] if any(_takes_secrets(name, catalog) for name in names) else ()


def _touch(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end


def _in_calls(calls: list[Call], catalog: Catalog, within: Span) -> Iterator[Span]:
    for call in walk(calls):
        if not isinstance(call.arguments, Mapping) or not _touch(call.arguments.span, within):
            continue
        name = (
            call.name if catalog.resolve(call.name) else closest(call.name, catalog.current_names)
        )
        if (tool := catalog.resolve(name or "")) and tool.sensitive:
            # A misspelt name is not among the harmless ones either.
            harmless = (
                ()
                if EVERY_ARGUMENT in tool.sensitive
                else tool.input.properties.keys() - tool.sensitive
            )
            for key, value in call.arguments.entries.values():
                if key.text not in harmless:
                    yield from (scalar.span for scalar in scalars_in(value))


def _is_unclear(step: Step) -> bool:
    calls = walk(call for calls in step.slots.values() for call in calls)
    return bool(step.findings) or any(call.extra_keys for call in calls)


def _takes_secrets(name: str, catalog: Catalog) -> bool:
    tool = catalog.resolve(name)
    return bool(tool and tool.sensitive)
