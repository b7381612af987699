"""Turns a TypeScript module into a JavaScript function body with the same lines."""

import json
import re
from typing import NamedTuple

from trailblaze_lsp.model.script import Link, exported_names, imported_names, specifier_of
from trailblaze_lsp.syntax.typescript import (
    Source,
    TsNode,
    ancestors,
    children,
    field,
    key_name,
    text_of,
)

_DECLARATIONS = frozenset(
    (
        "abstract_method_signature",
        "ambient_declaration",
        "function_signature",
        "index_signature",
        "interface_declaration",
        "method_signature",
        "type_alias_declaration",
    )
)
_TYPE_SYNTAX = frozenset(
    (
        "asserts_annotation",
        "implements_clause",
        "override_modifier",
        "type_annotation",
        "type_arguments",
        "type_parameters",
        "type_predicate_annotation",
    )
)
# Tokens that are TypeScript's alone directly inside these nodes.
_MODIFIERS = {
    "abstract_class_declaration": ("abstract",),
    "method_definition": ("?",),
    "non_null_expression": ("!",),
    "optional_parameter": ("?", "readonly"),
    "public_field_definition": ("?", "!", "readonly"),
    "required_parameter": ("readonly",),
    "variable_declarator": ("!",),
}
_NOT_SUPPORTED = {
    "decorator": "a decorator",
    "import": "a dynamic `import()`",
    "import_alias": "`import … =`",
    "import_require_clause": "`import … = require()`",
    "internal_module": "a namespace",
    "module": "a namespace",
}
_ENDED_BY_NEWLINE = frozenset(
    (
        "expression_statement",
        "lexical_declaration",
        "variable_declaration",
        "return_statement",
        "throw_statement",
        "public_field_definition",
    )
)
_REFERENCES = ("identifier", "shorthand_property_identifier")
_COMMON_JS = re.compile(r"module\.exports\b|exports\.\w+\s*=")
_DEFAULT = "__default"


class TranspileError(Exception):
    """Valid TypeScript that we cannot turn into JavaScript, or text that does not parse."""

    def __init__(self, what: str, node: TsNode) -> None:
        super().__init__(what)
        self.line = node.start_point[0] + 1


class Transpiled(NamedTuple):
    body: str
    # The modules to load first, in order. One imported only for its types is not among them.
    specifiers: list[str]
    imports: dict[str, Link]
    exports: dict[str, Link]
    star_exports: list[str]


def transpile(source: Source) -> Transpiled:
    return _Transpiler(source).run()


class _Transpiler:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._edits: list[tuple[int, int, str]] = []
        self._used: set[str] = set()
        self._exports: dict[str, Link] = {}
        self._stars: list[str] = []
        # Each enum's block and name, and whether it is built at the top of that block.
        self._enums: dict[tuple[int, str], bool] = {}
        # Each statement that names a module, with the local names that would keep it alive.
        self._links: list[tuple[str, dict[str, Link] | None]] = []

    def run(self) -> Transpiled:
        if self._source.root.has_error:
            raise TranspileError("syntax that we cannot parse", _first_error(self._source.root))
        pending = [self._source.root]
        while pending:
            pending += reversed(self._visit(pending.pop()))
        imports = {
            n: link
            for _, names in self._links
            for n, link in (names or {}).items()
            if n in self._used
        }
        specifiers = [s for s, names in self._links if names is None or self._used & names.keys()]
        return Transpiled(self._apply(), specifiers, imports, self._exports, self._stars)

    def _visit(self, node: TsNode) -> list[TsNode]:
        """Records the node's edits, and returns the children that remain to visit."""
        kind = node.type
        if kind in _REFERENCES:
            self._used.add(text_of(node))
        elif kind == "accessibility_modifier":
            # On a class member it may be all that ends the line above.
            self._replace(node, "" if node.parent and "parameter" in node.parent.type else ";")
        elif kind == "type_assertion":
            cast, *value = children(node)
            self._replace(cast, "(")
            self._edit(node.end_byte, node.end_byte, ")")
            return value
        elif kind in _TYPE_SYNTAX:
            self._blank_type(node)
        elif _is_type_only(node) or kind == "hash_bang_line":
            # The semicolon keeps the statements on either side from running together.
            self._replace(node, ";")
        elif kind == "assignment_expression" and _COMMON_JS.match(text_of(node)):
            raise TranspileError("CommonJS exports", node)
        elif kind in _NOT_SUPPORTED:
            raise TranspileError(_NOT_SUPPORTED[kind], node)
        elif kind == "import_statement":
            self._import(node)
        elif kind == "export_statement":
            return self._export(node)
        elif kind == "enum_declaration":
            return self._enum(node)
        elif kind == "binary_expression" and _may_tag_a_template(node):
            return self._tagged_template(node)
        elif kind in ("as_expression", "satisfies_expression"):
            return self._cast(node)
        elif (
            kind in ("required_parameter", "optional_parameter")
            and text_of(field(node, "pattern")) == "this"
        ):
            comma = node.next_sibling
            self._edit(node.start_byte, (comma if comma and comma.type == "," else node).end_byte)
        else:
            for token in node.children if kind in _MODIFIERS else ():
                if token.type in _MODIFIERS[kind]:
                    self._replace(token)
            if kind == "method_definition" and text_of(field(node, "name")) == "constructor":
                self._parameter_properties(node)
            return node.named_children
        return []

    def _blank_type(self, node: TsNode) -> None:
        """JavaScript allows no line break before `=>`, nor after `return` or `async`."""
        before, parent = node.prev_sibling, node.parent
        if parent and parent.type == "arrow_function" and "\n" in text_of(node):
            if before and before.type == "formal_parameters":
                self._edit(before.end_byte - 1, node.end_byte, suffix=")")
                return
            if (after := node.next_sibling) and after.type == "formal_parameters":
                self._edit(node.start_byte, after.start_byte + 1, "(")
                return
        self._replace(node)

    def _cast(self, node: TsNode) -> list[TsNode]:
        value = children(node)[0]
        # Where the type ended a statement, a following `(` or `[` must not continue the value.
        owner = node
        while (
            owner.parent
            and owner.parent.end_byte == node.end_byte
            and owner.type not in _ENDED_BY_NEWLINE
        ):
            owner = owner.parent
        self._edit(value.end_byte, node.end_byte, ";" if owner.type in _ENDED_BY_NEWLINE else "")
        return [value]

    def _tagged_template(self, node: TsNode) -> list[TsNode]:
        """The grammar reads a tag with one type argument as two comparisons."""
        tag, template = field(node, "left") or node, field(node, "right") or node
        opening, closing = field(tag, "operator"), field(node, "operator") or node
        argument = text_of(field(tag, "right"))
        if opening is None or opening.type != "<" or not re.fullmatch(r"[\w$.]+", argument):
            raise TranspileError("a tagged template with type arguments", node)
        self._edit(opening.start_byte, closing.end_byte)
        return [field(tag, "left") or tag, template]

    def _import(self, node: TsNode) -> None:
        if clause := next((c for c in children(node) if c.type in _NOT_SUPPORTED), None):
            raise TranspileError(_NOT_SUPPORTED[clause.type], node)
        has_clause = any(child.type == "import_clause" for child in children(node))
        names = {n: link for n, link in imported_names(node) if n not in _type_specifiers(node)}
        self._links.append((specifier_of(node) or "", names if has_clause else None))
        self._replace(node, ";")

    def _export(self, node: TsNode) -> list[TsNode]:
        tokens = {token.type for token in node.children}
        if "=" in tokens:
            raise TranspileError("`export =`", node)
        inner = field(node, "declaration") or field(node, "value")
        if inner is None:
            links = {n: link for n, link in exported_names(node) if n not in _type_specifiers(node)}
            self._exports |= links
            specifier = specifier_of(node)
            self._used.update(link.name for link in links.values() if not specifier)
            if specifier and (links or "*" in tokens):
                self._links.append((specifier, None))
                self._stars += [specifier] * (not links)
            self._replace(node, ";")
            return []
        if field(node, "value") and inner.type == "identifier":
            # It may name a type, which is gone.
            self._exports["default"] = Link(None, text_of(inner))
            self._replace(node, ";")
            self._used.add(text_of(inner))
            return []
        if field(node, "value"):
            self._exports["default"] = Link(None, _DEFAULT)
            self._edit(node.start_byte, inner.start_byte, f"var {_DEFAULT}=")
            self._edit(node.end_byte, node.end_byte, ";")
        else:
            for name in _declared_names(inner):
                self._exports["default" if "default" in tokens else name] = Link(None, name)
            self._edit(node.start_byte, inner.start_byte, ";")
        return [inner, *(child for child in children(node) if child.type == "decorator")]

    def _enum(self, node: TsNode) -> list[TsNode]:
        """Each member becomes a statement on its own line, in a function that builds the enum."""
        name, body = text_of(field(node, "name")), field(node, "body") or node
        values = list(filter(None, (field(entry, "value") for entry in children(body))))
        mentioned = set().union(*map(_references, values))
        opening, closing = self._place_enum(node, name, mentioned)
        self._edit(node.start_byte, body.start_byte + 1, f"{opening}(__e){{var __v=-1;")
        for entry in children(body):
            key, value = field(entry, "name") or entry, field(entry, "value")
            quoted = json.dumps(key_name(key))
            local = f"var {text_of(key)}=" if text_of(key) in mentioned else ""
            assign = f"{local}__e[{quoted}]=__v="
            if value:
                self._edit(entry.start_byte, value.start_byte, assign)
            else:
                self._replace(entry, f"{assign}__v+1")
            self._edit(
                entry.end_byte, entry.end_byte, f';if(typeof __v==="number")__e[__v]={quoted};'
            )
        for comma in body.children:
            if comma.type == ",":
                self._replace(comma)
        self._edit(body.end_byte - 1, body.end_byte, f"return __e}}{closing}")
        return values

    def _place_enum(self, node: TsNode, name: str, mentioned: set[str]) -> tuple[str, str]:
        """What goes before and after the enum's function.

        Compilers write a constant member's value wherever it is used, even above the enum. So an
        enum that needs no variable is built at the top of its block.
        """
        block = next(a for a in ancestors(node) if a.type != "export_statement")
        if block.type not in ("program", "statement_block"):
            return f"var {name}=(function", f")({name}||={{}});"
        top = 0 if block.type == "program" else block.start_byte + 1
        if (block.id, name) not in self._enums:
            self._edit(top, top, f"let {name}={{}};")
        members = {key_name(field(e, "name") or e) for e in children(field(node, "body"))}
        built = {other for (_, other), is_early in self._enums.items() if is_early}
        is_early = mentioned <= {name, *members, *built}
        self._enums[block.id, name] = is_early
        if not is_early:
            return ";(function", f")({name});"
        self._edit(top, top, f"__enum{node.start_byte}({name});")
        return f";function __enum{node.start_byte}", ""

    def _parameter_properties(self, constructor: TsNode) -> None:
        names = [
            text_of(field(parameter, "pattern"))
            for parameter in children(field(constructor, "parameters"))
            if any(
                t.type in ("accessibility_modifier", "override_modifier", "readonly")
                for t in parameter.children
            )
        ]
        if names and (body := field(constructor, "body")):
            calls_super = (
                s.end_byte for s in children(body) if re.match(r"super\s*\(", text_of(s))
            )
            at = next(calls_super, body.start_byte + 1)
            self._edit(at, at, "".join(f";this.{name}={name};" for name in names))
            # They come before the other fields.
            top = (constructor.parent or constructor).start_byte + 1
            self._edit(top, top, "".join(f"{name};" for name in names))

    def _replace(self, node: TsNode, text: str = "") -> None:
        self._edit(node.start_byte, node.end_byte, text)

    def _edit(self, start: int, end: int, prefix: str = "", suffix: str = "") -> None:
        """Blanks a range but for its line breaks, writing over its first and last columns."""
        blank = re.sub(r"[^\r\n]", " ", self._source.data[start:end].decode())
        blank = re.sub(rf"^ {{0,{len(prefix)}}}", "", blank).removesuffix(" " * len(suffix))
        self._edits.append((start, end, prefix + blank + suffix))

    def _apply(self) -> str:
        parts, position = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            parts += [self._source.data[position:start].decode(), text]
            position = end
        return "".join([*parts, self._source.data[position:].decode()])


def _is_type_only(node: TsNode) -> bool:
    if node.type in ("import_statement", "export_statement"):
        declaration = field(node, "declaration")
        return (
            _is_type_only(declaration)
            if declaration
            else any(t.type == "type" for t in node.children)
        )
    if node.type == "public_field_definition":
        return any(token.type in ("declare", "abstract") for token in node.children)
    return node.type in _DECLARATIONS


def _may_tag_a_template(comparison: TsNode) -> bool:
    if text_of(field(comparison, "operator")) not in (">", ">>", ">>>"):
        return False
    line = next((a for a in ancestors(comparison) if a.type != "binary_expression"), comparison)
    before = (line.text or b"")[: comparison.end_byte - line.start_byte]
    return text_of(field(comparison, "right")).startswith("`") and b"<" in before


def _references(node: TsNode) -> set[str]:
    if node.type in _REFERENCES:
        return {text_of(node)}
    return set().union(*map(_references, node.named_children))


def _type_specifiers(statement: TsNode) -> set[str]:
    """The names that an import or export list marks with `type`."""
    pending, names = [statement], set()
    for node in pending:
        if node.type.endswith("_specifier") and node.children[0].type == "type":
            names.add(text_of(field(node, "alias") or field(node, "name")))
        pending += node.named_children
    return names


def _declared_names(node: TsNode) -> list[str]:
    if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
        return [text_of(node)]
    inner = field(node, "name") or field(node, "left") or field(node, "value")
    return [
        name for part in ([inner] if inner else children(node)) for name in _declared_names(part)
    ]


def _first_error(node: TsNode) -> TsNode:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node
