"""Reads TypeScript types as shapes, following relative imports."""

import re
from collections.abc import Callable
from dataclasses import fields, replace
from typing import NamedTuple

from trailblaze_lsp.model import type_algebra as algebra
from trailblaze_lsp.model.script import NAMESPACE, SDK, Link, Script
from trailblaze_lsp.model.shape import ANY, NO_PARAMETERS, OPEN_OBJECT, Property, Shape
from trailblaze_lsp.model.type_algebra import ABSENT
from trailblaze_lsp.syntax.nodes import Mapping, Node, Sequence, is_opaque, to_json
from trailblaze_lsp.syntax.typescript import (
    TsNode,
    children,
    doc_comment,
    field,
    key_name,
    text_of,
)

# Past these a type takes any value, which ends recursive generics.
MAX_DEPTH = 60
MAX_STEPS = 20_000

# It takes any value, but Trailblaze's analyzer refuses it.
FUNCTION = Shape(role="function")

_PREDEFINED = {
    "string": Shape(("string",)),
    "boolean": Shape(("boolean",)),
    "number": Shape(("number",)),
    "bigint": Shape(("number",)),
    "object": OPEN_OBJECT,
    **dict.fromkeys(("undefined", "void", "never"), ABSENT),
}
_TRANSPARENT = frozenset(
    ("type_annotation", "opting_type_annotation", "parenthesized_type", "readonly_type")
)
_TAG = re.compile(r"(?:^|\s)@([A-Za-z]+)(?=\s|$)")


class Module(NamedTuple):
    path: str
    script: Script


class _Scope(NamedTuple):
    module: Module
    # The type arguments in force.
    bound: dict[str, Shape]


class TypeReader:
    """`load` takes an importing file's path and a specifier; `sdk_type` takes a type's name."""

    def __init__(
        self, load: Callable[[str, str], Module | None], sdk_type: Callable[[str], Shape]
    ) -> None:
        self._load = load
        self._sdk_type = sdk_type
        self._named: dict[tuple[str, str], Shape] = {}
        self._depth = self._steps = 0
        self._is_cut_short = False

    def read(self, node: TsNode, module: Module) -> Shape:
        shape = self._type(node, _Scope(module, {}))
        return replace(shape, is_cut_short=True) if self._is_cut_short else shape

    def _type(self, node: TsNode | None, scope: _Scope) -> Shape:
        self._steps += 1
        if node is None:
            return ANY
        if self._depth > MAX_DEPTH or self._steps > MAX_STEPS:
            self._is_cut_short = True
            return ANY
        self._depth += 1
        try:
            return self._evaluate(node, scope)
        finally:
            self._depth -= 1

    def _evaluate(self, node: TsNode, scope: _Scope) -> Shape:
        kind, parts = node.type, children(node)
        if kind == "predefined_type" or (kind == "literal_type" and text_of(node) == "undefined"):
            return _PREDEFINED.get(text_of(node), ANY)
        if kind in ("type_identifier", "nested_type_identifier"):
            return self._reference(text_of(node), [], scope)
        if kind == "object_type":
            return self._members(Shape(("object",)), node, scope)
        if kind == "function_type":
            return FUNCTION
        if kind == "template_literal_type":
            return _PREDEFINED["string"]
        if kind == "tuple_type":
            return algebra.array(algebra.union([self._element(part, scope) for part in parts]))
        if not parts:
            return ANY
        if kind in _TRANSPARENT:
            return self._type(parts[0], scope)
        match kind:
            case "literal_type":
                return _constant(scope.module.script.source.literal(parts[0]))
            case "array_type":
                return algebra.array(self._type(parts[0], scope))
            case "union_type":
                return algebra.union([self._type(part, scope) for part in _operands(node)])
            case "intersection_type":
                return algebra.intersection([self._type(part, scope) for part in _operands(node)])
            case "generic_type":
                arguments = [self._type(a, scope) for a in children(field(node, "type_arguments"))]
                return self._reference(text_of(parts[0]), arguments, scope)
            case "index_type_query":
                return algebra.keys(self._type(parts[0], scope))
            case "lookup_type":
                return algebra.lookup(self._type(parts[0], scope), self._type(parts[-1], scope))
            case "type_query":
                return self._type_of(text_of(parts[0]), scope.module)
        return ANY

    def _element(self, node: TsNode, scope: _Scope) -> Shape:
        return self._type(field(node, "type") or node, scope)

    def _reference(self, name: str, arguments: list[Shape], scope: _Scope) -> Shape:
        if name in scope.bound:
            return scope.bound[name]
        script = scope.module.script
        link = script.imports.get(name.partition(".")[0])
        if link and link.specifier == SDK:
            name = name.partition(".")[2] or link.name
            return NO_PARAMETERS if name == "EmptyInput" else self._sdk_type(name)
        if found := self._find(name, scope.module, set()):
            return self._declared(*found, arguments)
        return ANY if link else _PREDEFINED.get(name) or algebra.built_in(name, arguments)

    def _find(self, name: str, module: Module, seen: set[Link]) -> tuple[Module, str] | None:
        """The module that declares what `name` means in `module`, and its name there."""
        script = module.script
        if name in script.types or name in script.constants:
            return module, name
        first, _, rest = name.partition(".")
        link = script.imports.get(first)
        if link is None or bool(rest) != (link.name == NAMESPACE):
            return None
        return self._follow(Link(link.specifier, rest or link.name), module, seen)

    def _follow(self, link: Link, module: Module, seen: set[Link]) -> tuple[Module, str] | None:
        if link.specifier is None:
            return self._find(link.name, module, seen)
        other = self._load(module.path, link.specifier)
        if other is None or Link(other.path, link.name) in seen:
            return None
        seen.add(Link(other.path, link.name))
        exported = other.script.exports.get(link.name)
        links = [exported] if exported else [Link(s, link.name) for s in other.script.star_exports]
        return next(filter(None, (self._follow(each, other, seen) for each in links)), None)

    def _declared(self, module: Module, name: str, arguments: list[Shape]) -> Shape:
        parts = module.script.types.get(name)
        if not parts:
            return ANY
        if not arguments and (known := self._named.get((module.path, name))):
            return known
        scope = _Scope(module, {})
        for index, parameter in enumerate(children(field(parts[0], "type_parameters"))):
            default = children(field(parameter, "value"))
            given = arguments[index : index + 1] or [self._type(d, scope) for d in default]
            scope.bound[text_of(field(parameter, "name"))] = given[0] if given else ANY
        # Registered before it is filled in, so that a recursive type finds itself.
        shape = Shape(name=name)
        if not arguments:
            self._named[module.path, name] = shape
        if parts[0].type == "interface_declaration":
            return self._interface(shape, parts, scope)
        if parts[0].type == "enum_declaration":
            value = _enum(parts[0], module.script)
        else:
            value = self._type(field(parts[0], "value"), scope)
        for attribute in fields(Shape):
            setattr(shape, attribute.name, getattr(value, attribute.name))
        shape.name = name
        return value if value is ANY or value is ABSENT else shape

    def _interface(self, shape: Shape, parts: list[TsNode], scope: _Scope) -> Shape:
        shape.types = ("object",)
        for part in parts:
            for clause in children(part):
                for base in children(clause) if clause.type == "extends_type_clause" else ():
                    algebra.extend(shape, self._type(base, scope))
            self._members(shape, field(part, "body") or part, scope)
            if part.has_error:
                shape.others = ANY
        return shape

    def _members(self, shape: Shape, body: TsNode, scope: _Scope) -> Shape:
        for entry in children(body):
            key = field(entry, "name")
            if entry.type == "property_signature" and key and (name := key_name(key)) is not None:
                self._property(shape, name, entry, scope)
            elif entry.type == "index_signature" and key:
                value = self._type(field(entry, "type"), scope)
                shape.others = None if value is ABSENT else value
            elif entry.type != "method_signature":
                # A mapped type, a computed key or broken text may add any key.
                shape.others = ANY
        if body.has_error:
            shape.others, shape.required = ANY, []
        return shape

    def _property(self, shape: Shape, name: str, entry: TsNode, scope: _Scope) -> None:
        doc, *tagged = _TAG.split(doc_comment(entry))
        tags = {tag: text.strip() for tag, text in zip(tagged[::2], tagged[1::2], strict=True)}
        value = self._type(field(entry, "type"), scope)
        if "hidden" in tags or value is ABSENT:
            return
        if tags.get("asType") == "integer":
            value = replace(value, types=("integer",))
        shape.properties[name] = Property(value, doc.strip(), tags.get("default"))
        optional = value.may_be_absent or any(token.type == "?" for token in entry.children)
        if name in shape.required:
            shape.required.remove(name)
        if not optional:
            shape.required.append(name)

    def _type_of(self, name: str, module: Module) -> Shape:
        """`typeof NAME`, for a constant declared `as const`."""
        found = self._find(name, module, set())
        value = found[0].script.constants.get(found[1]) if found else None
        if (
            not found
            or not value
            or not value.parent
            or not text_of(value.parent).endswith("const")
        ):
            return ANY
        return _constant(found[0].script.source.literal(value))


def _operands(node: TsNode) -> list[TsNode]:
    """The members of `A | B | C`, which the grammar nests to the left, without recursion."""
    kind, found = node.type, list[TsNode]()
    while (
        node.type == kind and kind in ("union_type", "intersection_type") and node.named_child_count
    ):
        node, *rest = children(node)
        found += reversed(rest)
    return [node, *reversed(found)]


def _constant(node: Node) -> Shape:
    return algebra.literal(to_json(node)) if _is_constant(node) else ANY


def _is_constant(node: Node) -> bool:
    if isinstance(node, Mapping):
        return not node.partial and all(_is_constant(v) for _, v in node.entries.values())
    return all(map(_is_constant, node.items)) if isinstance(node, Sequence) else not is_opaque(node)


def _enum(node: TsNode, script: Script) -> Shape:
    members: list[Shape] = []
    value: object = -1
    for entry in children(field(node, "body")):
        if written := field(entry, "value"):
            value = to_json(script.source.literal(written))
        else:
            value = value + 1 if isinstance(value, int) else None
        members.append(ANY if value is None else algebra.literal(value))
    return algebra.union(members)
