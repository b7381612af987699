"""Document and workspace symbols, folding, and the hint on each step."""

import os
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.syntax.nodes import Mapping, Node, Sequence
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
from trailblaze_lsp.text.edits import line_end
from trailblaze_lsp.text.findings import Place, Span
from trailblaze_lsp.workspace.discovery import Workspace
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.places import name_place, tool_place
from trailblaze_lsp.workspace.project import Project

_MAX_FOUND = 200


class Part(Enum):
    STEP = auto()
    SLOT = auto()
    TOOL = auto()
    KEY = auto()
    TRAILMAP = auto()
    TOOLSET = auto()
    WAYPOINT = auto()
    TRAIL = auto()


class Entry(NamedTuple):
    name: str
    part: Part
    span: Span
    heading: Span
    detail: str = ""
    children: tuple["Entry", ...] = ()


class Found(NamedTuple):
    name: str
    part: Part
    place: Place
    container: str


def outline(project: Project, path: str) -> list[Entry]:
    kind = project.locate(path).kind
    if kind is FileKind.TRAIL:
        trail = project.sources.trail(path)
        config = trail.config_node.span.shifted(trail.config_base)
        keys = tuple(_keys(trail.config_node, trail.config_base))
        entries = [Entry("config", Part.KEY, config, keys[0].heading, "", keys)] if keys else []
        return sorted([*entries, *map(_step, trail.steps)], key=lambda entry: entry.span)
    if kind is not FileKind.SCRIPT:
        return list(_keys(project.sources.document(path, kind).root, 0)) if kind else []
    script, catalog = project.sources.script(path), project.script_catalog(path)
    return [
        Entry(tool.name, Part.TOOL, script.statement_at(span.start), span, "tool")
        for tool in (catalog.trailmap.tools_in(path) if catalog else ())
        if (span := script.span_of(tool.name))
    ]


def search(project: Project, workspace: Workspace, query: str) -> Iterator[Found]:
    """What has the query's letters in its name, in their order."""

    def fits(name: str) -> bool:
        letters = iter(name.casefold())
        return all(letter in letters for letter in query.casefold())

    library = project.snapshot(workspace).library
    named: list[tuple[str, Callable[[str], Tool | None]]] = [
        *((name, library.shared_tools.get) for name in library.shared_tools),
        *((name, each.find) for name, owners in library.likely_owners.items() for each in owners),
    ]
    fitting = sorted((each for each in named if fits(each[0])), key=lambda e: (len(e[0]), e[0]))
    for name, find in fitting[:_MAX_FOUND]:
        if (tool := find(name)) and (place := tool_place(project, tool)):
            yield Found(tool.name, Part.TOOL, place, tool.owner)
    files = [
        *((Part.TRAILMAP, name, each.path) for name, each in library.trailmaps.items()),
        *((Part.TOOLSET, name, each.path) for name, each in library.toolsets.items()),
        *((Part.WAYPOINT, name, each.path) for name, each in library.waypoints.items()),
        *(
            (Part.TRAIL, path.removeprefix(workspace.root + os.sep).replace(os.sep, "/"), path)
            for path, kind in project.members(workspace).items()
            if kind is FileKind.TRAIL
        ),
    ]
    for part, name, path in [file for file in files if fits(file[1])][:_MAX_FOUND]:
        if place := name_place(project, path, name):
            yield Found(name, part, place, os.path.basename(workspace.root))


def folds(text: str) -> list[Span] | None:
    """Every entry and item of a YAML file; None if it does not parse."""
    root = parse_yaml(text, tokens=True).root
    found, pending = list[Span](), [root] if root else []
    for node in pending:
        pairs = node.entries.values() if isinstance(node, Mapping) else ()
        items = [(item, item) for item in node.items] if isinstance(node, Sequence) else ()
        for head, value in (*pairs, *items):
            found.append(
                Span(head.start, max(head.start, value.end - text.endswith("\n", 0, value.end)))
            )
            pending.append(value)
    return found if root else None


def step_hints(trail: Trail, text: str, within: Span) -> Iterator[tuple[int, str]]:
    """At the end of each step's first line: the devices that replay it, and those that cannot."""
    configurations = dict(devices.declared_devices(trail.config).configurations)
    names = dict.fromkeys([*devices.recorded_devices(trail), *configurations])
    for _, base, step in trail.steps:
        if not step.parses or not within.start <= step.heading.start + base <= within.end:
            continue
        replaying = [
            name
            for name in names
            if name in step.slots
            or devices.closest_key(
                configurations[name][0].classifier if name in configurations else name, step.slots
            )
        ]
        others = ", ".join(name for name in names if name not in replaying)
        parts = [
            f"replays: {', '.join(replaying) or 'all'}" if replaying or step.slots else "",
            f"LLM: {others}" if others else "" if step.slots else "LLM",
        ]
        yield line_end(text, step.heading.start + base), " · ".join(filter(None, parts))


def _step(placed: PlacedStep) -> Entry:
    number, base, step = placed
    keys = {key.text: key.span for key in step.slot_keys}
    slots = tuple(
        _around(name, Part.SLOT, keys.get(name, step.heading).shifted(base), _calls(calls, base))
        for name, calls in step.slots.items()
    )
    detail = f"step {number}" if number else "trailhead"
    title = " ".join(step.title.split()) or detail
    heading = step.heading.shifted(base)
    return Entry(
        title,
        Part.STEP,
        Span(placed.span.start, max(placed.span.end, heading.end)),
        heading,
        detail,
        slots,
    )


def _calls(calls: list[Call], base: int) -> tuple[Entry, ...]:
    entries = []
    for call in calls:
        inner = call.conditional
        nested = [*filter(None, [inner.probe]), *inner.then, *inner.otherwise] if inner else []
        span = Span(call.key.start, max(call.key.end, call.arguments.end)).shifted(base)
        entries.append(
            Entry(call.name, Part.TOOL, span, call.key.span.shifted(base), "", _calls(nested, base))
        )
    return tuple(entries)


def _around(name: str, part: Part, heading: Span, children: tuple[Entry, ...]) -> Entry:
    end = max((child.span.end for child in children), default=heading.end)
    return Entry(name, part, Span(heading.start, end), heading, "", children)


def _keys(node: Node, base: int) -> Iterator[Entry]:
    for name, (key, value) in node.entries.items() if isinstance(node, Mapping) else ():
        span = Span(key.start, max(key.end, value.end)).shifted(base)
        yield Entry(name, Part.KEY, span, key.span.shifted(base), "", tuple(_keys(value, base)))
