"""What Trailblaze's analyzer refuses or drops in a tool's type arguments and spec."""

from collections.abc import Iterator

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.model.decoder import Decoder, item_owner
from trailblaze_lsp.model.formats.tools import SPEC
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.scalars import Reader
from trailblaze_lsp.model.script import SDK, Declaration, Script
from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.type_reader import FUNCTION
from trailblaze_lsp.rules.descriptors import check_tool_name
from trailblaze_lsp.rules.scope import File
from trailblaze_lsp.syntax.nodes import Mapping, is_opaque
from trailblaze_lsp.syntax.typescript import TsNode, field, text_of
from trailblaze_lsp.text.findings import Code, Finding, Span, error, hint, misspelt, warning
from trailblaze_lsp.workspace.kinds import FileKind

_SPEC_VALUES = {
    Names.PLATFORM: tuple(drivers.DEFAULT_DRIVERS),
    Names.DRIVER_KEY: tuple(sorted(drivers.ALL_DRIVERS)),
}


def check_declarations(script: Script, tools: list[Tool], file: File) -> Iterator[Finding]:
    by_name = {tool.name: tool for tool in tools}
    for name, declaration in script.declarations.items():
        span, tool = script.span_of(name) or Span(0, 0), by_name.get(name)
        if tool is None:
            yield from _check_unregistered(name, span, script, tools, file)
            continue
        if tool.declared_in is None:
            yield from check_tool_name(name, span, file, is_described=False)
        # A descriptor stands in for the analyzer, and half-typed text is not yet wrong.
        if tool.declared_in is None and not declaration.call.has_error:
            yield from _check_types(declaration, tool, script)
            yield from _check_spec(declaration, script)


def _check_unregistered(
    name: str, span: Span, script: Script, tools: list[Tool], file: File
) -> Iterator[Finding]:
    link = script.imports.get(text_of(script.declarations[name].call).partition(".")[0].strip())
    if not link or link.specifier != SDK or any(tool.declared_in for tool in tools):
        return
    if file.snapshot.kinds.get(file.path) is FileKind.SCRIPT:
        message = (
            f"Trailblaze does not find `{name}`: without a descriptor, a .ts file under tools/ "
            f"must have the line `export const {name} = trailblaze.tool`"
        )
        yield warning(span, Code.TOOL_DECLARATION, message)


def _check_types(declaration: Declaration, tool: Tool, script: Script) -> Iterator[Finding]:
    for index, node in enumerate(declaration.type_arguments):
        shape = tool.result if index else tool.input
        if index > 1:
            problem: str | None = "a tool has at most two type arguments, its input and its result"
        else:
            problem = _type_problem(node, script) or _function_problem(shape)
        if problem:
            yield error(script.source.span(node), Code.TOOL_DECLARATION, problem)
        elif shape and shape.is_cut_short:
            message = "this type expands past our limits, so the deeper part of it is not checked"
            yield warning(script.source.span(node), Code.TOOL_DECLARATION, message)


def _type_problem(node: TsNode, script: Script) -> str | None:
    name = text_of(node)
    advice = "declare an interface or a type alias, and put its name here"
    if node.type != "type_identifier":
        return f"Trailblaze's analyzer takes only a plain type name; {advice}"
    if (link := script.imports.get(name)) and link.name not in (name, "default"):
        return f"Trailblaze's analyzer cannot follow a renamed import; use `{link.name}` itself"
    if any(field(part, "type_parameters") for part in script.types.get(name, ())):
        return f"Trailblaze's analyzer cannot read a generic type; {advice}"
    return None


def _function_problem(shape: Shape | None) -> str | None:
    pending, seen = [("", shape)] if shape else [], set[Shape]()
    for name, each in pending:
        if each.role == FUNCTION.role:
            return f"`{name}` is a function, which Trailblaze cannot pass as JSON; remove it"
        if each not in seen:
            seen.add(each)
            pending += [(key, known.shape) for key, known in each.properties.items()]
            pending += [(name, part) for part in (*each.options, each.items, each.others) if part]
    return None


def _check_spec(declaration: Declaration, script: Script) -> Iterator[Finding]:
    if declaration.spec_node is None:
        return
    spec = script.source.literal(declaration.spec_node)
    if not isinstance(spec, Mapping):
        message = "Trailblaze reads a spec without running it; write the object literal here"
        yield error(spec.span, Code.TOOL_DECLARATION, message)
        return
    if spec.partial:
        message = "Trailblaze reads a spec without running it, and ignores what is spread into it"
        yield warning(Span(spec.start, spec.start + 1), Code.TOOL_DECLARATION, message)
    decoder = Decoder(Reader.JSON)
    decoder.decode(spec, SPEC, item_owner(spec, "a tool's spec"), "field")
    for mismatch in decoder.mismatches:
        if script.source.text[slice(*mismatch.span)] in SPEC.retired:
            yield hint(mismatch.span, Code.DEPRECATED, mismatch.message)
        else:
            yield warning(mismatch.span, Code.TOOL_DECLARATION, mismatch.message, *mismatch.remedy)
    for name, (_, value) in spec.entries.items():
        is_read = name in SPEC.properties and SPEC.properties[name].shape.types
        if is_read and any(map(is_opaque, [value, *spec.items_at(name)])):
            message = (
                f"Trailblaze reads `{name}` without running it, and ignores this; use a literal"
            )
            yield warning(value.span, Code.TOOL_DECLARATION, message)
    for role, node in decoder.mentions:
        known = _SPEC_VALUES[Names(role)]
        if (node.text.lower() if role == Names.PLATFORM else node.text) not in known:
            finding = warning(node.span, Code.UNKNOWN_DRIVER, f"no device is `{node.text}`")
            yield misspelt(finding, node.text, known, f"use one of {', '.join(known)}")
