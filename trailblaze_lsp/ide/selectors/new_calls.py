"""Adds a call at the cursor, in a recording or in a script."""

from collections.abc import Callable

from trailblaze_lsp.ide.expected import expected_in
from trailblaze_lsp.ide.selectors.rewriting import as_block, on_one_line
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.model.shape import TOOL_CALL
from trailblaze_lsp.syntax.nodes import Json, Node, Sequence, is_null
from trailblaze_lsp.syntax.typescript import FUNCTIONS, Source, ancestors, children, field, text_of
from trailblaze_lsp.syntax.yaml_cursor import Link, spot_at
from trailblaze_lsp.syntax.yaml_edits import as_yaml, fill_null
from trailblaze_lsp.text.edits import (
    Edit,
    apply_edits,
    column_of,
    insertion,
    line_end,
    line_start,
    newline_of,
)
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

Writer = Callable[[str, dict[str, Json]], Edit]


def call_writer(project: Project, path: str, offset: int) -> Writer | None:
    """None where no call can go."""
    kind = project.locate(path).kind
    if kind is FileKind.SCRIPT:
        return _in_script(project.sources.script(path).source, offset)
    return _in_trail(project, path, offset) if kind is FileKind.TRAIL else None


def _in_trail(project: Project, path: str, offset: int) -> Writer | None:
    text = project.files.read(path)
    start, end = line_start(text, offset), line_end(text, offset)
    line = text[start:end]
    if line.strip() == "-":
        at = start + line.index("-")
    else:
        at = min(max(offset, end - len(line.lstrip(" -"))), len(text[:end].rstrip()))
    if (spot := spot_at(text, at)) is None:
        return None
    links, base = spot.path, spot.base
    lists = [n for n in range(len(links)) if _takes_calls(project, path, links[: n + 1])]
    if not line.strip():
        # The indent says whether it follows a `runIf`, or the last call in it.
        outer = [n for n in lists if column_of(text, _start(links[n]) + base) <= offset - start]
        lists = outer or lists[:1]
    if not lists:
        return None
    holder, item = links[lists[-1]], next((k.value for k in links[lists[-1] + 1 :]), None)
    return lambda tool, arguments: _add(text, base, holder, item, {tool: arguments})


def _takes_calls(project: Project, path: str, links: list[Link]) -> bool:
    value, expected = links[-1].value, expected_in(project, path, links)
    item = expected and expected.inside(None)
    is_list = isinstance(value, Sequence) or is_null(value)
    return bool(is_list and item and item.shape.role == TOOL_CALL)


def _start(link: Link) -> int:
    return (link.key or link.value).start


def _add(text: str, base: int, holder: Link, item: Node | None, call: Json) -> Edit:
    """After the item, or with none as the first."""
    calls, newline = holder.value, newline_of(text)

    def entry(column: int) -> str:
        return f"- {as_block(call, column + 2, newline)}"

    if not isinstance(calls, Sequence):
        if holder.parent.is_flow or calls.end > calls.start:
            return fill_null(text, Node(*calls.span.shifted(base)), as_yaml([call]))
        column = column_of(text, _start(holder) + base) + 2
        return insertion(line_end(text, calls.end + base), newline + " " * column + entry(column))
    if calls.is_flow:
        if item:
            return insertion(item.end + base, f", {as_yaml(call)}")
        return insertion(calls.start + base + 1, as_yaml(call) + ", " * bool(calls.items))
    dash = text.rfind("-", 0, (item or calls.items[0]).start + base + 1)
    column = column_of(text, dash)
    if item is None:
        return insertion(dash, entry(column) + newline + " " * column)
    end = line_end(text, len(text[: item.end + base].rstrip()))
    if is_null(item):
        return Edit(Span(dash, end), entry(column))
    return insertion(end, newline + " " * column + entry(column))


def _in_script(source: Source, offset: int) -> Writer | None:
    """On a blank line, or on a new one after the statement at the cursor."""
    text, node = source.text, source.node_at(offset, offset)
    around = [node, *ancestors(node)]
    block = next((n for n, each in enumerate(around) if each.type == "statement_block"), None)
    if block is None:
        return None
    start, end = line_start(text, offset), line_end(text, offset)
    if text[start:end].strip():
        statement = source.span(around[block - 1]) if block else Span(start, end)
        first = text[line_start(text, statement.start) : line_end(text, statement.start)]
        span = Span(statement.end, statement.end)
        lead = newline_of(text) + first[: len(first) - len(first.lstrip())]
    else:
        span, lead = Span(end, end), ""

    def writer(context: str) -> Writer:
        return lambda tool, arguments: Edit(
            span, f"{lead}await {context}.tools.{tool}({on_one_line(arguments, False)});"
        )

    # The context is whichever parameter makes this a call of a tool.
    functions = (each for each in around if each.type in FUNCTIONS)
    parameters = (p for each in functions for p in children(field(each, "parameters")))
    before = len(read_tool_uses(source).uses)
    for write in (writer(text_of(field(each, "pattern"))) for each in parameters):
        changed = Source(apply_edits(text, [write("probe", {})]))
        if len(read_tool_uses(changed).uses) > before:
            return write
    return None
