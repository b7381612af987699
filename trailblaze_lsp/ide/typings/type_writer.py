"""Shapes as types for a compiler: complete, where `ide.signatures` abbreviates for a reader."""

import json
import re
import textwrap

from trailblaze_lsp.catalog.framework import selector_shape
from trailblaze_lsp.ide.signatures import is_identifier, property_documentation
from trailblaze_lsp.model.shape import ANY, Property, Shape
from trailblaze_lsp.text.wording import unused_name

SELECTOR = "TrailblazeNodeSelector"

_MAX_DEPTH = 30
_NAMESPACE = "Types"
_SCALARS = {"string": "string", "boolean": "boolean", "number": "number", "integer": "number"}
_ANY_CASE = "type AnyCase<T extends string> = T | Lowercase<T> | Capitalize<Lowercase<T>>;"
# What the declarations use, and so no author's type may hide.
_RESERVED = (SELECTOR, _NAMESPACE, "AnyCase", "Record")


class TypeWriter:
    """The types of one file. Named structures go in a namespace, so they can be recursive."""

    def __init__(self) -> None:
        self._names: dict[object, str] = {}
        self._pending: list[tuple[str, Shape, bool]] = []
        self._taken = set(_RESERVED)
        self._open: list[Shape] = []

    def type(self, shape: Shape, *, is_input: bool) -> str:
        """What we cannot read is `any`: `unknown` would make correct uses of it errors."""
        if shape.properties is selector_shape().properties:
            text = SELECTOR
        elif shape.name and (shape.properties or shape.options or shape.items or shape.others):
            text = self._named(shape, is_input)
        else:
            text = self.expanded(shape, is_input=is_input)
        return f"{text} | null" if "null" in shape.types and text != "null" else text

    def expanded(self, shape: Shape, *, is_input: bool) -> str:
        """The type written out even if it has a name, and without its `null`."""
        if shape in self._open or len(self._open) > _MAX_DEPTH:
            return "any"
        self._open.append(shape)
        if shape.options:
            members = [self.type(option, is_input=is_input) for option in shape.options]
        elif literals := [json.dumps(member) for member in shape.enum or () if member is not None]:
            is_lenient = shape.ignores_case and is_input
            members = [f"AnyCase<{' | '.join(literals)}>"] if is_lenient else literals
        else:
            members = [self._kind(kind, shape, is_input) for kind in shape.types if kind != "null"]
        self._open.pop()
        return " | ".join(dict.fromkeys(members)) or ("null" if shape.types else "any")

    def definitions(self) -> str:
        """What the types written so far refer to."""
        # Writing one may add more.
        aliases = [
            f"type {name} = {self.expanded(shape, is_input=is_input)};"
            for name, shape, is_input in self._pending
        ]
        return f"{_ANY_CASE}\n\ndeclare namespace {_NAMESPACE} {block(aliases)}"

    def _named(self, shape: Shape, is_input: bool) -> str:
        # A nullable copy of a shape shares its properties.
        key = shape.name, id(shape.properties), tuple(shape.required), is_input
        if key not in self._names:
            stem = re.sub(r"^[^A-Z]", r"T\g<0>", re.sub(r"\W", "_", shape.name, flags=re.A))
            self._names[key] = name = unused_name(stem, self._taken.__contains__)
            self._taken.add(name)
            self._pending.append((name, shape, is_input))
        return f"{_NAMESPACE}.{self._names[key]}"

    def _kind(self, kind: str, shape: Shape, is_input: bool) -> str:
        if kind == "array":
            items = self.type(shape.items or ANY, is_input=is_input)
            items = items if is_identifier(items.replace(".", "")) else f"({items})"
            return f"{'readonly ' * is_input}{items}[]"
        if kind == "object":
            return self._object(shape, is_input)
        return _SCALARS.get(kind, "any")

    def _object(self, shape: Shape, is_input: bool) -> str:
        members = [
            self._property(name, known, name in shape.required, is_input)
            for name, known in shape.properties.items()
        ]
        if shape.others:
            # An index signature also binds the declared properties.
            others = "any" if members else self.type(shape.others, is_input=is_input)
            # JSON drops an undefined value on the way to a tool.
            absent = " | undefined" * (is_input and others != "any")
            members.append(f"[key: string]: {others}{absent};")
        return block(members) if members else "Record<string, never>"

    def _property(self, name: str, known: Property, is_required: bool, is_input: bool) -> str:
        removed = "@deprecated Newer Trailblaze releases have removed it." * known.removed
        written = self.type(known.shape, is_input=is_input)
        return member(
            name, written, property_documentation(known), removed, optional=not is_required
        )


def member(name: str, written: str, *docs: str, optional: bool = False) -> str:
    """A property with its comment. Whatever the name and the docs hold, they stay text."""
    key = name if name.isascii() and is_identifier(name) else json.dumps(name)
    lines = "\n\n".join(filter(None, docs)).replace("*/", "*\\/").splitlines()
    if len(lines) > 1:
        comment = "/**\n" + "".join(f" * {line}".rstrip() + "\n" for line in lines) + " */\n"
    else:
        comment = "".join(f"/** {line} */\n" for line in lines)
    return f"{comment}{key}{'?' * optional}: {written};"


def block(statements: list[str]) -> str:
    return "{\n" + textwrap.indent("".join(f"{each}\n" for each in statements), "  ") + "}"
