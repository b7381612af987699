"""Hover and signature help."""

from typing import NamedTuple

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.framework import PLATFORM_OF_DRIVER
from trailblaze_lsp.ide import signatures
from trailblaze_lsp.ide.argument_completion import expected_of
from trailblaze_lsp.ide.expected import Expected, expected_in
from trailblaze_lsp.ide.known_names import memory_keys
from trailblaze_lsp.ide.symbols import Sort, Use
from trailblaze_lsp.ide.uses import use_at
from trailblaze_lsp.model.formats.runner_settings import runner_id
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax import ts_cursor, yaml_cursor
from trailblaze_lsp.syntax.typescript import TsNode, ancestors, field
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.wording import listed
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.snapshot import Snapshot


class Hover(NamedTuple):
    span: Span
    markdown: str


class Signature(NamedTuple):
    label: str
    documentation: str
    # Each parameter's place in the label, and its documentation.
    parameters: list[tuple[Span, str]]
    active: int | None


def hover(project: Project, path: str, offset: int) -> Hover | None:
    if (use := use_at(project, path, offset)) and (about := _describe(project, path, use)):
        return Hover(use.span, about)
    span, expected = _key_at(project, path, offset)
    if expected is None or expected.known is None:
        return None
    name = project.files.read(path)[span.start : span.end]
    about = signatures.property_documentation(expected.known)
    shape = expected.shape
    heading = signatures.type_text(shape) if expected.tool or shape.enum else ""
    return Hover(span, _paragraphs(heading and _code(f"{name}: {heading}"), about))


def signature_help(project: Project, path: str, offset: int) -> Signature | None:
    expected = next(filter(None, _enclosing(project, path, offset)), None)
    if expected is None or (tool := expected.tool) is None:
        return None
    label, parameters = f"{tool.name}(", list[tuple[Span, str]]()
    fields = signatures.current_properties(tool.input)
    for name, known in fields.items():
        label += ", " * bool(parameters)
        written = (
            f"{name}{'?' * (name not in tool.input.required)}: {signatures.type_text(known.shape)}"
        )
        span = Span(len(label), len(label) + len(written))
        parameters.append((span, signatures.property_documentation(known)))
        label += written
    active = list(fields).index(expected.argument) if expected.argument in fields else None
    return Signature(label + ")", tool.description, parameters, active)


def _enclosing(project: Project, path: str, offset: int) -> list[Expected | None]:
    """What is expected at the cursor, and further and further out from it."""
    text = project.files.read(path)
    if catalog := project.script_catalog(path):
        typed = ts_cursor.cursor_at(text, offset)
        return (
            [expected_of(_value_of(n), catalog) for n in (typed.node, *ancestors(typed.node))]
            if typed
            else []
        )
    spot = yaml_cursor.spot_at(text, offset)
    if not spot or not spot.is_key:
        cursor = yaml_cursor.cursor_at(text, offset)
        spot = cursor.spot if cursor else spot
    links = spot.path if spot else []
    return [expected_in(project, path, links[:end]) for end in range(len(links), 0, -1)]


def _key_at(project: Project, path: str, offset: int) -> tuple[Span, Expected | None]:
    if catalog := project.script_catalog(path):
        source = project.sources.script(path).source
        node = source.node_at(offset, offset)
        value = _value_of(node)
        return source.span(node), expected_of(value, catalog) if value != node else None
    spot = yaml_cursor.spot_at(project.files.read(path), offset) if path.endswith(".yaml") else None
    if spot is None or not spot.is_key:
        return Span(offset, offset), None
    return spot.node.span.shifted(spot.base), expected_in(project, path, spot.path)


def _value_of(node: TsNode) -> TsNode:
    """For the key of a pair, its value."""
    pair = node.parent
    return (pair and field(pair, "key") == node and field(pair, "value")) or node


def _describe(project: Project, path: str, use: Use) -> str | None:
    workspace, kind, _ = project.locate(path)
    snapshot, (sort, name, _) = project.snapshot(workspace), use.symbol
    library = snapshot.library
    if use.tool:
        return _describe_tool(use.tool, snapshot)
    if sort is Sort.TOOLSET and (toolset := library.toolsets.get(name)):
        return _paragraphs(f"Toolset `{name}`", toolset.description, listed(toolset.tools, "and"))
    if sort is Sort.TRAILMAP and (trailmap := library.trailmaps.get(name)):
        manifest, what = trailmap.manifest, "Library" if trailmap.is_library else "Target"
        platforms = manifest.platforms and f"Platforms: {listed(manifest.platforms, 'and')}"
        exports = manifest.exports and f"Exports: {listed(manifest.exports, 'and')}"
        return _paragraphs(f"{what} `{name}`", manifest.description, platforms, exports)
    if sort is Sort.WAYPOINT and (waypoint := library.waypoints.get(name)):
        return _paragraphs(f"Waypoint `{name}`", waypoint.values.get("description"))
    if sort is Sort.MEMORY_KEY and kind is FileKind.TRAIL:
        return _paragraphs(f"Memory key `{name}`", memory_keys(project, path).get(name))
    if (
        sort is Sort.ARG
        and (arg := (project.sources.trail(path).config.get("args") or {}).get(name)) is not None
    ):
        arg = arg if isinstance(arg, dict) else {"type": arg}
        need = "It has a default." if "default" in arg else "A run must give it."
        return _paragraphs(
            _code(f"args.{name}: {arg.get('type', 'string')}"), arg.get("description"), need
        )
    return None


def _describe_tool(tool: Tool, snapshot: Snapshot) -> str:
    fitting = {PLATFORM_OF_DRIVER[d] for d in drivers.ALL_DRIVERS if drivers.fits(tool, d)}
    kind = (
        "Framework"
        if tool.bundled or tool.from_typings
        else "Scripted"
        if tool.scripted
        else "Kotlin"
    )
    facts = [
        f"{kind} tool" + (f" of `{tool.owner}`" if tool.owner else ""),
        ", ".join(sorted(fitting)),
        "" if tool.surfaced else "hidden from the agent",
        "gone from newer releases" * tool.removed,
    ]
    if tool.bundled and tool.name == "exec":
        facts.append(f"runner `{runner_id(snapshot.settings.values)}`")
    return _paragraphs(
        _code(tool.name + signatures.signature(tool)),
        signatures.documentation(tool),
        " · ".join(filter(None, facts)),
    )


def _code(text: str) -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}typescript\n{text}\n{fence}"


def _paragraphs(*parts: object) -> str:
    return "\n\n".join(str(part) for part in parts if part)
