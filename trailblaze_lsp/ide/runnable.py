"""What an editor offers to run, and on which devices."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.model.calls import walk
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project

_DECLARED = re.compile(r"""\b(?:const\s+|function\s+|tool\(\s*["'])([\w$.-]+)""")


class PlacedCall(NamedTuple):
    """Its spans count from the start of the file."""

    tool: str
    slot: str
    # How many `runIf`s enclose it.
    depth: int
    name_span: Span
    span: Span


class PlacedTool(NamedTuple):
    tool: Tool
    name_span: Span


def recorded_steps(trail: Trail) -> list[PlacedStep]:
    return [placed for placed in trail.steps if placed.step.slots]


def step_at(trail: Trail, line: Span) -> PlacedStep | None:
    """The step that a line is part of."""
    return next((placed for placed in trail.steps if placed.span.touches(line)), None)


def calls_of(placed: PlacedStep) -> Iterator[PlacedCall]:
    for slot, calls in placed.step.slots.items():
        for call in walk(calls):
            name = call.key.span.shifted(placed.base)
            end = max(name.end, call.arguments.end + placed.base)
            yield PlacedCall(call.name, slot, call.depth, name, Span(name.start, end))


def call_at(placed: PlacedStep, line: Span, offset: int) -> PlacedCall | None:
    """The innermost call at the offset, else the first that starts on its line."""
    calls = [call for call in calls_of(placed) if call.span.touches(line)]
    started = [call for call in calls if line.start <= call.span.start]
    around = [call for call in started or calls if call.span.touches(Span(offset, offset))]
    return around[-1] if around else next(iter(started or calls[::-1]), None)


def devices_for(trail: Trail, chosen: list[PlacedStep], current: str | None) -> list[str]:
    """More than one only if the author has to choose. A session's device is kept if it will do."""
    choices = devices.device_choices(trail, chosen)
    if current and len(choices) == 1 and _slots(current, chosen) == _slots(choices[0], chosen):
        return [current]
    return choices


def device_of_call(trail: Trail, placed: PlacedStep, slot: str, current: str | None) -> str:
    candidates = filter(None, (current, *devices_for(trail, [placed], None), slot))
    return next(device for device in candidates if _slots(device, [placed]) == [slot])


def tools_in(project: Project, path: str) -> list[PlacedTool]:
    """The scripted tools that a script declares, in its order."""
    catalog = project.script_catalog(path)
    if catalog is None:
        return []
    declared = _DECLARED.finditer(project.files.read(path))
    spans = {name[1]: Span(*name.span(1)) for name in reversed(list(declared))}
    tools = catalog.trailmap.tools_in(path)
    found = [PlacedTool(tool, spans.get(tool.name, Span(0, 0))) for tool in tools]
    return sorted(found, key=lambda placed: placed.name_span)


def _slots(device: str, chosen: list[PlacedStep]) -> list[str | None]:
    classifier = device.partition("/")[0]
    return [devices.closest_key(classifier, placed.step.slots) for placed in chosen]
