"""TypeScript syntax trees, and the literals in them as nodes."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Parser
from tree_sitter import Node as TsNode

from trailblaze_lsp.syntax.nodes import Kind, Mapping, Node, Scalar, Sequence, from_json
from trailblaze_lsp.text.findings import Span

__all__ = [
    "FUNCTIONS",
    "Source",
    "TsNode",
    "ancestors",
    "children",
    "descendants",
    "doc_comment",
    "field",
    "key_name",
    "member",
    "string_value",
    "text_of",
    "unwrap",
]

FUNCTIONS = frozenset(
    (
        "arrow_function",
        "function_declaration",
        "function_expression",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    )
)

_MAX_LITERAL_DEPTH = 100
_WRAPPERS = frozenset(
    ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
)
_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))", re.S
)
_ESCAPED = dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True)) | {"\n": "", "\r\n": ""}


class Source:
    """A parsed file. The grammar lacks some valid syntax, so its errors are never reported."""

    def __init__(self, text: str) -> None:
        self.text = text
        # The grammar does not end a `//` comment at a lone CR, as TypeScript does.
        self.data = re.sub(rb"\r(?!\n)", b"\n", text.encode(errors="replace"))
        # Nor does it know `export type *`.
        self.data = re.sub(rb"\bexport type \*", b"export      *", self.data)
        self._tree = Parser(_language()).parse(self.data)

    @property
    def root(self) -> TsNode:
        """A node keeps every child that it was asked for, so this one is not kept."""
        return self._tree.root_node

    def span(self, node: TsNode) -> Span:
        if len(self.data) == len(self.text):
            return Span(node.start_byte, node.end_byte)
        start = len(self.data[: node.start_byte].decode(errors="ignore"))
        return Span(start, start + len(text_of(node)))

    def node_at(self, start: int, end: int) -> TsNode:
        """The smallest named node that covers those offsets."""
        return self.node_at_bytes(
            *(len(self.text[:at].encode(errors="replace")) for at in (start, end))
        )

    def node_at_bytes(self, first: int, last: int) -> TsNode:
        """The same for offsets into `data`."""
        return self.root.named_descendant_for_byte_range(first, last) or self.root

    def literal(self, node: TsNode, depth: int = 0) -> Node:
        """The value of an expression, with an opaque node wherever it takes running to know."""
        span, node = self.span(node), unwrap(node)
        if node.has_error or depth > _MAX_LITERAL_DEPTH:
            return Node(*span)
        if node.type == "object":
            return self._object(node, depth)
        if dialect := _selector_dialect(node):
            key = Scalar(*self.span(dialect), text_of(dialect), Kind.STRING)
            match = self.literal(children(field(node, "arguments"))[0], depth + 1)
            return Mapping(*span, {key.text: (key, match)})
        if node.type == "array":
            return Sequence(*span, [self.literal(item, depth + 1) for item in children(node)])
        if (text := string_value(node)) is not None:
            return Scalar(*span, text, Kind.STRING)
        if node.type in ("true", "false", "null"):
            return Scalar(*span, node.type, Kind.NULL if node.type == "null" else Kind.BOOLEAN)
        if (number := _number(node)) is not None:
            return from_json(number, span)
        return Node(*span)

    def _object(self, node: TsNode, depth: int) -> Mapping:
        mapping = Mapping(*self.span(node), {}, is_flow=True)
        for entry in children(node):
            key, value = field(entry, "key") or entry, field(entry, "value")
            name = key_name(key)
            if name is None:
                mapping.partial = True
            elif value is None or value.type != "undefined":
                # An undefined value is left out, as JSON leaves it out on the way to a tool.
                read = self.literal(value, depth + 1) if value else Node(*self.span(entry))
                mapping.entries[name] = (Scalar(*self.span(key), name, Kind.STRING), read)
        return mapping


def text_of(node: TsNode | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: TsNode, name: str) -> TsNode | None:
    return node.child_by_field_name(name)


def children(node: TsNode | None) -> list[TsNode]:
    """The named children, without comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def ancestors(node: TsNode) -> Iterator[TsNode]:
    while parent := node.parent:
        yield parent
        node = parent


def descendants(node: TsNode) -> Iterator[TsNode]:
    """The node and every named one below it, in the order of the text."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def unwrap(node: TsNode) -> TsNode:
    """The expression inside parentheses, casts and `!`."""
    while node.type in _WRAPPERS and (inner := children(node)):
        node = inner[0]
    return node


def member(node: TsNode | None) -> tuple[TsNode, str] | None:
    """The object and name of `a.b`, `a?.b` or `a["b"]`."""
    if node is None or (owner := field(node := unwrap(node), "object")) is None:
        return None
    if node.type == "member_expression":
        return owner, text_of(field(node, "property"))
    name = string_value(index) if (index := field(node, "index")) else None
    return None if name is None else (owner, name)


def key_name(key: TsNode) -> str | None:
    """A property's name, unless it is computed."""
    if key.type == "number" or "property_identifier" in key.type:
        return text_of(key)
    return string_value(key)


def string_value(node: TsNode) -> str | None:
    if node.type not in ("string", "template_string"):
        return None
    if any(part.type == "template_substitution" for part in node.named_children):
        return None
    text = text_of(node)[1:-1]
    if "\\" not in text:
        return text
    # The round trip joins escaped surrogate pairs.
    return (
        _ESCAPE.sub(_unescape, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def doc_comment(node: TsNode) -> str:
    """The text of the last `/** */` block among the comments just before the node."""
    while (before := node.prev_sibling) and before.type == "comment":
        if (comment := text_of(before)).startswith("/**"):
            lines = re.split(r"\r\n?|\n", comment[3:-2])
            return "\n".join(re.sub(r"^\s*(?:\* ?)?", "", line).rstrip() for line in lines).strip()
        node = before
    return ""


def _selector_dialect(node: TsNode) -> TsNode | None:
    """The `web` of the SDK's `selectors.web(match)`, which stands for `{web: match}`."""
    callee = field(node, "function") if node.type == "call_expression" else None
    if (
        callee
        and text_of(field(callee, "object")) == "selectors"
        and children(field(node, "arguments"))
    ):
        return field(callee, "property")
    return None


def _unescape(escape: re.Match[str]) -> str:
    if escape[4] is not None:
        return _ESCAPED.get(escape[4], escape[4])
    return chr(int(escape[1] or escape[2] or escape[3], 16))


def _number(node: TsNode) -> int | float | None:
    if node.type not in ("number", "unary_expression"):
        return None
    text = text_of(node)
    try:
        number = int(text, 0) if text[:2].lower() in ("0x", "0o", "0b") else float(text)
    except ValueError:
        return None
    return int(number) if abs(number) < 1e21 and number == int(number) else number


@cache
def _language() -> Language:
    return Language(tree_sitter_typescript.language_typescript())
