"""What a Kotlin file declares: classes, their properties, aliases and constants."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Language, Parser
from tree_sitter import Node as KtNode

from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.syntax.typescript import text_of
from trailblaze_lsp.text.findings import Span

__all__ = [
    "UNKNOWN",
    "Arguments",
    "Declaration",
    "KotlinFile",
    "KtNode",
    "Type",
    "dotted",
    "evaluate",
    "package_of",
]

# The value of an expression that it takes a compiler to know.
UNKNOWN = object()

# An annotation's arguments, by name or by position.
Arguments = dict[str | int, KtNode]

_PACKAGE = re.compile(r"^[ \t]*package[ \t]+([\w.`]+)", re.M)
_CLASSES = ("class_declaration", "object_declaration", "companion_object")
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_TEMPLATE = r"\$(?P<name>[^\W\d]\w*)|\$\{(?P<braced>[^}]*)\}"
_ESCAPE = r"\\u(?P<code>[0-9a-fA-F]{4})|\\(?P<escaped>.)"
_ESCAPED = dict(zip("bnrt", "\b\n\r\t", strict=True))
_KEYWORDS: dict[str, Json] = {"true": True, "false": False, "null": None}
_EMPTY: dict[str, Json] = {"emptyList()": [], "listOf()": [], "emptySet()": [], "emptyMap()": {}}
_TRIMS: dict[str, Callable[[str], str]] = {
    "trimIndent": lambda text: textwrap.dedent(text).strip("\n"),
    "trimMargin": lambda text: re.sub(r"(?m)^[ \t]*\|", "", text).strip(),
}


class Type(NamedTuple):
    # Empty for a type that has no name, such as a function's or `*`.
    name: str = ""
    arguments: tuple["Type", ...] = ()
    nullable: bool = False
    annotated: bool = False


class KotlinFile:
    def __init__(self, text: str) -> None:
        self.text = text
        self.data = text.encode(errors="replace")
        self.package = package_of(text)
        # Each local name with its qualified one, and the packages imported with `*`.
        self.imports: dict[str, str] = {}
        self.star_imports: list[str] = []
        self.file_annotations = ""
        # By qualified name. A companion's members are also there under the name of its class.
        self.declarations: dict[str, Declaration] = {}
        root = Parser(_language()).parse(self.data).root_node
        for node in root.named_children:
            if node.type == "import":
                self._read_import(node)
            elif node.type == "file_annotation":
                self.file_annotations += text_of(node)
        self._declare(root, self.package)

    def _read_import(self, node: KtNode) -> None:
        name = dotted(_child(node, "qualified_identifier", "identifier"))
        if _child(node, "*"):
            self.star_imports.append(name)
        else:
            alias = dotted(_parts(node)[-1]) if _child(node, "as") else name.rpartition(".")[2]
            self.imports[alias] = name

    def _declare(self, body: KtNode | None, scope: str) -> None:
        for node in _parts(body):
            if node.type in (*_CLASSES, "type_alias", "property_declaration"):
                declaration = Declaration(self, node, scope)
                self.declarations[declaration.qualified_name] = declaration
                self._declare(declaration.body, declaration.qualified_name)
                if node.type == "companion_object":
                    self._declare(declaration.body, scope)


@dataclass(frozen=True, eq=False)
class Declaration:
    """A class, object, alias, property, constructor parameter or enum entry."""

    file: KotlinFile
    node: KtNode
    # The qualified name of the class or package that holds it.
    scope: str

    @property
    def name(self) -> str:
        return dotted(self._name_node) or "Companion"

    @property
    def qualified_name(self) -> str:
        return f"{self.scope}.{self.name}".lstrip(".")

    @property
    def span(self) -> Span:
        node = self._name_node or self.node
        start = len(self.file.data[: node.start_byte].decode())
        return Span(start, start + len(text_of(node)))

    @property
    def keywords(self) -> set[str]:
        """Its modifiers, and words such as `object`, `typealias` and `val`."""
        modifiers = {text_of(node) for node in self._modifiers if node.type != "annotation"}
        return modifiers | {token.type for token in self.node.children if not token.is_named}

    @property
    def is_broken(self) -> bool:
        """Whether the tree may lack a part of it."""
        before = _previous(self._pieces[0])
        is_cut = before is not None and (before.is_error or before.type.endswith("expression"))
        return is_cut or any(piece.has_error for piece in self._pieces)

    @cached_property
    def annotations(self) -> dict[str, Arguments]:
        """By simple name, whatever name they were imported under."""
        strays = [node for piece in self._pieces[:-1] for node in _unchained(piece)]
        found: dict[str, Arguments] = {}
        name = ""
        for node in (*strays, *self._modifiers):
            if node.type == "parenthesized_expression":
                found[name] = dict(enumerate(_parts(node)))
            for use in _parts(node) if node.type == "annotation" else ():
                name = _type(_child(use, "user_type") or use).name
                name = self.file.imports.get(name, name).rpartition(".")[2]
                found[name] = _arguments(_child(use, "value_arguments"))
        return found

    @property
    def doc(self) -> str:
        """Its KDoc, up to the first tag."""
        if not (comment := text_of(self._pieces[0].prev_named_sibling)).startswith("/**"):
            return ""
        text = re.sub(r"(?m)^[ \t]*(?:\* ?)?|\r", "", comment[3:-2])
        return re.split(r"(?m)^@", text)[0].strip()

    @property
    def type(self) -> Type:
        return _type(_child(_child(self.node, "variable_declaration") or self.node, *_TYPES))

    @property
    def value(self) -> KtNode | None:
        """What follows its `=`."""
        sign = _child(self.node, "=")
        after = (n for n in _parts(self.node) if sign and n.start_byte >= sign.end_byte)
        return next(after, None)

    @property
    def body(self) -> KtNode | None:
        return _child(self.node, "class_body", "enum_class_body")

    @property
    def type_parameters(self) -> list[str]:
        parameters = _parts(_child(self.node, "type_parameters"))
        return [dotted(_child(parameter, "identifier")) for parameter in parameters]

    @property
    def superclass(self) -> str | None:
        specifiers = _parts(_child(self.node, "delegation_specifiers"))
        calls = filter(None, (_child(each, "constructor_invocation") for each in specifiers))
        return next((_type(_child(call, "user_type")).name for call in calls), None)

    @property
    def entries(self) -> list["Declaration"]:
        return self._members(self.body, "enum_entry")

    @property
    def fields(self) -> list["Declaration"]:
        """The properties that hold a value, in the constructor and in the body."""
        constructor = _child(_child(self.node, "primary_constructor"), "class_parameters")
        parameters = self._members(constructor, "class_parameter")
        return [each for each in parameters if each.keywords & {"val", "var"}] + [
            each
            for each in self._members(self.body, "property_declaration")
            if each.value or not _child(each.node, "getter", "property_delegate")
            if "abstract" not in each.keywords
        ]

    def _members(self, holder: KtNode | None, kind: str) -> list["Declaration"]:
        nodes = (node for node in _parts(holder) if node.type == kind)
        return [Declaration(self.file, node, self.qualified_name) for node in nodes]

    @cached_property
    def _pieces(self) -> list[KtNode]:
        """The grammar may take `@A("x")` for `@A` and an expression, apart from what it marks."""
        pieces = [self.node]
        while (before := _previous(pieces[0])) and before.type == "annotated_expression":
            if _unchained(before)[-1].type != "parenthesized_expression":
                break
            pieces.insert(0, before)
        return pieces

    @property
    def _name_node(self) -> KtNode | None:
        return _child(_child(self.node, "variable_declaration") or self.node, "identifier")

    @property
    def _modifiers(self) -> list[KtNode]:
        return _parts(_child(self.node, "modifiers"))


def package_of(text: str) -> str:
    return line[1].replace("`", "") if (line := _PACKAGE.search(text)) else ""


def dotted(node: KtNode | None) -> str:
    """A name such as `a.b.C`, also when it is written `a.b.C::class`."""
    return re.sub(r"[`\s]", "", text_of(node)).removesuffix("::class")


def evaluate(node: KtNode | None, constant: Callable[[str], Json]) -> Json:
    """The value of a constant expression, or `UNKNOWN`. `constant` gives the value of a name."""
    if node is None or node.has_error:
        return UNKNOWN
    text, parts = text_of(node), _parts(node)
    match node.type:
        case "identifier" | "navigation_expression":
            return _KEYWORDS[text] if text in _KEYWORDS else constant(dotted(node))
        case "string_literal":
            return _string(text[1:-1], f"{_ESCAPE}|{_TEMPLATE}", constant)
        case "multiline_string_literal":
            return _string(text[3:-3].replace("\r\n", "\n"), _TEMPLATE, constant)
        case "number_literal" | "float_literal" | "unary_expression":
            return _number(text)
        case "parenthesized_expression":
            return evaluate(parts[0], constant)
        case "binary_expression":
            return _sum(node, constant)
        case "call_expression" if (callee := _parts(parts[0])) and text.endswith("()"):
            trim, receiver = _TRIMS.get(text_of(callee[-1])), evaluate(callee[0], constant)
            return trim(receiver) if trim and isinstance(receiver, str) else UNKNOWN
    return _EMPTY.get(text, UNKNOWN)


def _sum(node: KtNode, constant: Callable[[str], Json]) -> Json:
    """`"a" + "b" + "c"`, which the grammar nests to the left."""
    terms = []
    while node.type == "binary_expression":
        if not _child(node, "+"):
            return UNKNOWN
        node, right = _parts(node)
        terms.append(evaluate(right, constant))
    terms.append(evaluate(node, constant))
    return "".join(reversed(terms)) if all(isinstance(term, str) for term in terms) else UNKNOWN


def _string(text: str, pattern: str, constant: Callable[[str], Json]) -> Json:
    values = []

    def fill(match: re.Match[str]) -> str:
        piece = match[match.lastgroup or 0]
        if match.lastgroup == "code":
            return chr(int(piece, 16))
        if match.lastgroup == "escaped":
            return _ESCAPED.get(piece, piece)
        values.append("$" if piece == "'$'" else constant(piece.strip()))
        return str(values[-1])

    # The round trip joins escaped surrogate pairs.
    filled = re.sub(pattern, fill, text).encode("utf-16", "surrogatepass")
    is_known = all(type(value) in (str, int) for value in values)
    return filled.decode("utf-16", "replace") if is_known else UNKNOWN


def _number(text: str) -> Json:
    number = re.fullmatch(r"(-?[0-9]{1,20})(\.[0-9]+)?[uU]?[LfF]?", text.replace("_", ""))
    if number is None:
        return UNKNOWN
    return float(number[1] + number[2]) if number[2] else int(number[1])


def _type(node: KtNode | None) -> Type:
    if node is None:
        return Type()
    annotated = _child(node, "type_modifiers") is not None
    if node.type in ("nullable_type", "parenthesized_type", "type_projection"):
        inner = _type(_child(node, *_TYPES))
        nullable = inner.nullable or node.type == "nullable_type"
        return inner._replace(nullable=nullable, annotated=annotated or inner.annotated)
    if node.type != "user_type":
        return Type()
    name = ".".join(dotted(part) for part in _parts(node) if part.type == "identifier")
    return Type(name, tuple(map(_type, _parts(_child(node, "type_arguments")))), False, annotated)


def _arguments(node: KtNode | None) -> Arguments:
    return {
        text_of(parts[0]) if _child(argument, "=") else position: parts[-1]
        for position, argument in enumerate(_parts(node))
        if (parts := _parts(argument))
    }


def _unchained(node: KtNode) -> list[KtNode]:
    """The annotations of an annotated expression, then the expression."""
    found = []
    while node.type == "annotated_expression":
        *annotations, node = _parts(node)
        found += annotations
    return [*found, node]


def _previous(node: KtNode) -> KtNode | None:
    before = node.prev_named_sibling
    while before and "comment" in before.type:
        before = before.prev_named_sibling
    return before


def _parts(node: KtNode | None) -> list[KtNode]:
    return [child for child in _children(node) if child.is_named]


def _child(node: KtNode | None, *types: str) -> KtNode | None:
    return next((child for child in _children(node) if child.type in types), None)


def _children(node: KtNode | None) -> Iterator[KtNode]:
    return (child for child in (node.children if node else ()) if "comment" not in child.type)


@cache
def _language() -> Language:
    # Most workspaces have no Kotlin.
    import tree_sitter_kotlin

    return Language(tree_sitter_kotlin.language())
