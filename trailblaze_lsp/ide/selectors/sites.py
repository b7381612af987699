"""The places in a file that say which element is meant. Spans count from the start of the file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.model.calls import RUN_IF, Call, walk
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.screen.engines import Engine, engine_of, selector_arguments
from trailblaze_lsp.screen.written import is_fixed, selector_value
from trailblaze_lsp.syntax.nodes import Json, Kind, Mapping, Node, Scalar, Sequence, is_null
from trailblaze_lsp.syntax.yaml_cursor import Link
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

REF, DROP_REF = "ref", "dropRef"

_N = TypeVar("_N", bound=Node)


class Site(NamedTuple):
    """One search for an element. What is not written is None."""

    # The call's name and arguments. In a waypoint, the condition's `selector` entry.
    owner: Link
    engine: Engine
    # The argument that takes a selector, if there is one.
    argument: str | None
    selector: Link | None
    ref: Link | None = None
    # The slot or the variant that it is in.
    classifier: str = ""
    # The waypoint that the call before it asserts.
    waypoint: str | None = None

    @property
    def anchor(self) -> int:
        return _span(self.owner).start

    @property
    def span(self) -> Span:
        return _span(self.owner)

    @property
    def parts(self) -> list[Link]:
        return [link for link in (self.selector, self.ref) if link and not is_null(link.value)]

    def part_at(self, offset: int) -> Link | None:
        links = (link for link in (self.selector, self.ref) if link)
        return next((link for link in links if _holds(_span(link), offset)), None)

    def value_of(self, link: Link | None) -> Json:
        """None unless it is known without a run."""
        if link is None or is_null(link.value):
            return None
        if link is not self.ref:
            return selector_value(link.key or Scalar(*link.value.span, "", Kind.STRING), link.value)
        node = link.value
        return (
            node.text if isinstance(node, Scalar) and is_fixed(node) and node.text.strip() else None
        )


def sites_in(project: Project, path: str, within: Span) -> list[Site]:
    """Those whose calls touch the span, outermost first."""
    kind = project.locate(path).kind
    if kind is FileKind.TRAIL:
        sites = [
            site
            for placed in project.sources.trail(path).steps
            if placed.span.touches(within)
            for slot, calls in placed.step.slots.items()
            for site in _of_calls(calls, placed.base, slot)
        ]
    elif kind is FileKind.SCRIPT:
        uses = read_tool_uses(project.sources.script(path).source).uses
        sites = [site for use in uses if use.is_called for site in _of_calls([use.call], 0, "")]
    elif kind is FileKind.WAYPOINT:
        sites = list(_of_waypoint(project.sources.document(path, kind).root))
    else:
        sites = []
    return [site for site in sites if site.span.touches(within)]


def site_at(project: Project, path: str, offset: int) -> Site | None:
    """The one whose selector holds the offset, else the first of the call that does."""
    sites = sites_in(project, path, Span(offset, offset))
    exact = [site for site in sites if site.part_at(offset)]
    # The branches of a `runIf` are within it, and no part of its condition.
    loose = [s for s in sites if s.owner.key and s.owner.key.text != RUN_IF]
    return next(iter(exact or loose), None)


def _of_calls(calls: Iterable[Call], base: int, slot: str) -> Iterator[Site]:
    waypoint = None
    for call in walk(calls):
        if tool := framework.tools().get(call.name):
            key, arguments = moved(call.key, base), moved(call.arguments, base)
            owner = Link(Mapping(key.start, arguments.end, {}), key, arguments)
            for site in _of_call(owner, tool):
                yield site._replace(classifier=slot, waypoint=waypoint)
        named = _entry(call.arguments, "waypoint") if call.name == "assertWaypoint" else None
        waypoint = named.value.text if named and isinstance(named.value, Scalar) else None


def _of_call(owner: Link, tool: Tool) -> Iterator[Site]:
    engine, arguments = engine_of(tool.name), owner.value
    if tool.name == RUN_IF:
        condition = arguments.get("condition") if isinstance(arguments, Mapping) else None
        if selector := _entry(condition, "selector"):
            yield Site(owner, engine, None, selector)
        return
    names = selector_arguments(tool)
    if engine is Engine.LOCATOR and REF in tool.input.properties:
        name = next(iter(names), None)
        yield Site(owner, engine, name, _entry(arguments, name), _entry(arguments, REF))
        if drop := _entry(arguments, DROP_REF):
            yield Site(owner, engine, None, None, drop)
        return
    for name in names:
        link = _entry(arguments, name)
        if tool.input.properties[name].shape.items is None:
            yield Site(owner, engine, name, link)
        elif link and isinstance(items := link.value, Sequence):
            yield from (Site(owner, engine, None, Link(items, None, item)) for item in items.items)


def _of_waypoint(root: Mapping) -> Iterator[Site]:
    for key, variant in root.maps_at():
        for condition in (*variant.maps_in("required"), *variant.maps_in("forbidden")):
            if link := _entry(condition, "selector"):
                yield Site(link, Engine.QUERY, None, link, classifier=key.text)


def _entry(node: Node | None, name: str | None) -> Link | None:
    if isinstance(node, Mapping) and name in node.entries:
        return Link(node, *node.entries[name])
    return None


def moved(node: _N, by: int) -> _N:
    copy = replace(node, start=node.start + by, end=node.end + by)
    if isinstance(copy, Mapping):
        copy.entries = {n: (moved(k, by), moved(v, by)) for n, (k, v) in copy.entries.items()}
    elif isinstance(copy, Sequence):
        copy.items = [moved(item, by) for item in copy.items]
    return copy


def _span(link: Link) -> Span:
    first = link.key or link.value
    return Span(first.start, max(first.end, link.value.end))


def _holds(span: Span, offset: int) -> bool:
    return span.start <= offset <= span.end
