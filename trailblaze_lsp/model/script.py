"""What a TypeScript module declares at its top level: tools, types, imports and exports."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, is_opaque, to_json
from trailblaze_lsp.syntax.typescript import (
    FUNCTIONS,
    Source,
    TsNode,
    children,
    doc_comment,
    field,
    member,
    string_value,
    text_of,
    unwrap,
)
from trailblaze_lsp.text.findings import Span

SDK = "@trailblaze/scripting"
# As an imported name, the whole module.
NAMESPACE = "*"

# Trailblaze finds tools by this textual test, before any parser sees the file.
_TOOL_LINE = re.compile(
    r"(?:^|[\r\ufeff])[ \t]*export\s+const\s+([\w$]+)\s*="
    r"\s*trailblaze\s*\.\s*(?:tool|trailhead)\s*[<(]",
    re.M,
)
_TYPES = ("interface_declaration", "type_alias_declaration", "enum_declaration")


class Link(NamedTuple):
    """A name in another module, or in this one if `specifier` is None."""

    specifier: str | None
    name: str


class Declaration(NamedTuple):
    """`export const name = trailblaze.tool<Input, Result>(spec, handler)`."""

    doc: str
    # None for one that is not an object literal.
    spec: dict[str, Json] | None
    type_arguments: list[TsNode]
    call: TsNode
    spec_node: TsNode | None


class Script:
    def __init__(self, text: str) -> None:
        self.source = Source(text)
        self.declarations: dict[str, Declaration] = {}
        # An interface may be declared in several parts.
        self.types: dict[str, list[TsNode]] = {}
        self.constants: dict[str, TsNode] = {}
        self.imports: dict[str, Link] = {}
        self.exports: dict[str, Link] = {}
        self.star_exports: list[str] = []
        self._functions: list[TsNode] = []
        for statement in _statements(self.source.root):
            if statement.type == "import_statement":
                self.imports.update(imported_names(statement))
            elif statement.type == "export_statement":
                self._read_export(statement)
            else:
                self._read_declaration(statement)

    @cached_property
    def tool_names(self) -> list[str]:
        """The tools that register with no descriptor, including any too broken to read."""
        return [
            line[1]
            for line in tool_lines(self.source.text)
            if line[1] in self.declarations
            or (self.source.root.has_error and self.source.node_at(*line.span(1)).type != "comment")
        ]

    @cached_property
    def outline(self) -> tuple[bytes, tuple[str, ...]]:
        """Equal for two versions of a file that differ only inside function bodies."""
        kept, position = [], 0
        for function in self._functions:
            if body := field(function, "body"):
                kept.append(self.source.data[position : body.start_byte])
                position = body.end_byte
        return b"".join([*kept, self.source.data[position:]]), tuple(self.tool_names)

    def span_of(self, name: str) -> Span | None:
        """Where a top-level constant or function has its name."""
        return _name_spans(self.source).get(name)

    def statement_at(self, offset: int) -> Span:
        """The top-level statement that holds an offset."""
        spans = _statement_spans(self.source)
        index = bisect_right(spans, offset, key=lambda span: span.start) - 1
        return spans[index] if index >= 0 and offset < spans[index].end else Span(offset, offset)

    def _read_export(self, statement: TsNode) -> None:
        if declaration := field(statement, "declaration"):
            names = self._read_declaration(declaration, exported_by=statement)
            is_default = any(token.type == "default" for token in statement.children)
            self.exports |= {"default" if is_default else n: Link(None, n) for n in names}
            return
        links = dict(exported_names(statement))
        self.exports |= links
        if not links and (specifier := specifier_of(statement)):
            self.star_exports.append(specifier)

    def _read_declaration(self, node: TsNode, exported_by: TsNode | None = None) -> list[str]:
        if node.type in _TYPES:
            self.types.setdefault(text_of(field(node, "name")), []).append(node)
        elif node.type in FUNCTIONS:
            self._functions.append(node)
        elif node.type == "lexical_declaration":
            return [self._read_constant(declarator, exported_by) for declarator in children(node)]
        else:
            return []
        return [text_of(field(node, "name"))]

    def _read_constant(self, declarator: TsNode, exported_by: TsNode | None) -> str:
        name, value = text_of(field(declarator, "name")), field(declarator, "value")
        if value is None:
            return name
        self.constants[name] = value = unwrap(value)
        if value.type in FUNCTIONS:
            self._functions.append(value)
        elif exported_by and is_tool_call(value):
            arguments = children(field(value, "arguments"))
            self._functions += [argument for argument in arguments if argument.type in FUNCTIONS]
            written = arguments[0] if len(arguments) > 1 else None
            spec = _spec(self.source.literal(written)) if written else {}
            types = children(field(value, "type_arguments"))
            self.declarations[name] = Declaration(
                doc_comment(exported_by), spec, types, value, written
            )
        return name


def tool_lines(text: str) -> Iterator[re.Match[str]]:
    """Group 1 of each is a name that the text may declare as a tool."""
    return _TOOL_LINE.finditer(text)


def is_tool_call(node: TsNode) -> bool:
    """`trailblaze.tool(…)` or `trailblaze.trailhead(…)`, under any import name."""
    callee = member(field(node, "function")) if node.type == "call_expression" else None
    return callee is not None and callee[1] in ("tool", "trailhead")


def specifier_of(statement: TsNode) -> str | None:
    source = field(statement, "source")
    return string_value(source) if source else None


def imported_names(statement: TsNode) -> Iterator[tuple[str, Link]]:
    """Each local name of an import statement, with what it stands for."""
    specifier = specifier_of(statement)
    clauses = [child for child in children(statement) if child.type == "import_clause"]
    for part in children(clauses[0]) if clauses else ():
        if part.type == "identifier":
            yield text_of(part), Link(specifier, "default")
        elif part.type == "namespace_import":
            yield text_of(part.named_child(0)), Link(specifier, NAMESPACE)
        else:
            yield from _specifiers(part, specifier)


def exported_names(statement: TsNode) -> Iterator[tuple[str, Link]]:
    """Each name of an `export {…}` or `export * as name` statement."""
    specifier = specifier_of(statement)
    for part in children(statement):
        if part.type == "namespace_export":
            yield text_of(part.named_child(0)), Link(specifier, NAMESPACE)
        elif part.type == "export_clause":
            yield from _specifiers(part, specifier)


def _specifiers(clause: TsNode, specifier: str | None) -> Iterator[tuple[str, Link]]:
    for entry in children(clause):
        name = text_of(field(entry, "name"))
        yield text_of(field(entry, "alias")) or name, Link(specifier, name)


@lru_cache(maxsize=4)
def _name_spans(source: Source) -> dict[str, Span]:
    spans: dict[str, Span] = {}
    for statement in _statements(source.root):
        declaration = field(statement, "declaration") or statement
        for node in (declaration, *declaration.named_children):
            if key := field(node, "name"):
                spans.setdefault(text_of(key), source.span(key))
    return spans


@lru_cache(maxsize=4)
def _statement_spans(source: Source) -> list[Span]:
    return list(map(source.span, _statements(source.root)))


def _statements(root: TsNode) -> Iterator[TsNode]:
    """The top-level statements, including whole ones that an error has swallowed."""
    for node in root.named_children:
        yield from node.named_children if node.is_error else (node,)


def _spec(node: Node) -> dict[str, Json] | None:
    """Trailblaze drops the fields of a spec that are not literals; they read as None here."""
    if not isinstance(node, Mapping):
        return None
    return {k: None if is_opaque(v) else to_json(v) for k, (_, v) in node.entries.items()}
