"""Kotlin types as the shapes that kotlinx.serialization decodes. What is unsure takes any value."""

import json
from collections.abc import Callable
from dataclasses import replace

from trailblaze_lsp.model.kotlin_names import KotlinNames, meanings
from trailblaze_lsp.model.shape import ANY, OPEN_OBJECT, Property, Shape
from trailblaze_lsp.syntax.kotlin import UNKNOWN, Arguments, Declaration, Type, dotted

_MAX_DEPTH = 40
_LISTS = ("List", "MutableList", "ArrayList", "Set", "MutableSet", "Collection", "Array")
_MAPS = ("Map", "MutableMap", "HashMap", "LinkedHashMap")
_SCALARS = {
    **dict.fromkeys(("String", "Char"), Shape(("string",))),
    **dict.fromkeys(("Float", "Double"), Shape(("number",))),
    "Boolean": Shape(("boolean",)),
    "Long": Shape(("integer",)),
    **{
        name: Shape(("integer",), limits={"minimum": -(2**bits), "maximum": 2**bits - 1})
        for name, bits in (("Byte", 7), ("Short", 15), ("Int", 31))
    },
}
_FRAMEWORK_API = "xyz.block.trailblaze.api."
# The framework's base class for tools. It has no properties.
_PLAIN_BASE = "xyz.block.trailblaze.toolcalls.MapsToMaestroCommands"
_LENIENT_BASE = "xyz.block.trailblaze.yaml.serializers.CaseInsensitiveEnumSerializer"
_TRANSIENT = "kotlinx.serialization.Transient"
_POLYMORPHIC = frozenset(("interface", "sealed", "abstract", "expect"))
_OPAQUE_PROPERTY = frozenset(("Contextual", "Polymorphic"))


class KotlinTypes:
    """`framework_type` gives the shape of a class of Trailblaze's API by its name, or `ANY`."""

    def __init__(self, names: KotlinNames, framework_type: Callable[[str], Shape]) -> None:
        self._names = names
        self._framework_type = framework_type
        self._classes: dict[Declaration, Shape] = {}

    def input_of(self, tool: Declaration) -> Shape:
        shape = self._declared(tool, 0)
        return shape if shape.types == ("object",) else OPEN_OBJECT

    def _type(self, written: Type, user: Declaration, depth: int) -> Shape:
        if not written.name or written.annotated or depth > _MAX_DEPTH:
            return ANY
        return _or_null(self._named(written, user, depth + 1), written.nullable)

    def _named(self, written: Type, user: Declaration, depth: int) -> Shape:
        name, candidates = written.name, list(meanings(written.name, user))
        holder = user.file.declarations.get(user.scope)
        if name in (*user.type_parameters, *(holder.type_parameters if holder else ())):
            return ANY
        for qualified in candidates:
            known = self._framework_type(qualified.removeprefix(_FRAMEWORK_API))
            if qualified.startswith(_FRAMEWORK_API) and known is not ANY:
                return replace(known, types=("object",))
        if name not in user.file.imports and candidates[0] not in user.file.declarations:
            name = name.removeprefix("kotlin.").removeprefix("collections.")
            arguments = [self._type(argument, user, depth) for argument in written.arguments]
            if name in _SCALARS:
                return _SCALARS[name]
            if name in _LISTS and len(arguments) == 1:
                return Shape(("array",), items=arguments[0])
            if name in _MAPS and len(arguments) == 2:
                return Shape(("object",), others=arguments[1])
        found = self._names.find(written.name, user)
        return self._declared(found, depth) if found else ANY

    def _declared(self, declaration: Declaration, depth: int) -> Shape:
        keywords, serializable = declaration.keywords, declaration.annotations.get("Serializable")
        if declaration.is_broken or keywords & _POLYMORPHIC:
            return ANY
        if "typealias" in keywords:
            return self._type(declaration.type, declaration, depth)
        if serializable:
            return self._lenient_enum(declaration, serializable, declaration)
        if "enum" in keywords:
            return self._enum(declaration)
        if serializable is None:
            return ANY
        if "value" in keywords:
            return next((self._field(field, depth) for field in declaration.fields), ANY)
        return self._classes.get(declaration) or self._class(declaration, depth)

    def _class(self, declaration: Declaration, depth: int) -> Shape:
        fields = [] if "object" in declaration.keywords else _serialized(declaration)
        keyed = [(self._serial_name(field), field) for field in fields]
        is_open = (
            any(key is None or "JsonNames" in field.annotations for key, field in keyed)
            or "JsonIgnoreUnknownKeys" in declaration.annotations
            or self._may_inherit_keys(declaration)
        )
        # Registered before it is filled in, so that a recursive class finds itself.
        shape = Shape(("object",), name=declaration.name, others=ANY if is_open else None)
        self._classes[declaration] = shape
        for key, field in keyed:
            if key is not None:
                value = self._field(field, depth)
                default = self._default(field, value)
                shape.properties[key] = Property(value, self._names.doc(field), default)
                if _is_required(field):
                    shape.required.append(key)
        return shape

    def _field(self, field: Declaration, depth: int) -> Shape:
        annotations = field.annotations
        if annotations.keys() & _OPAQUE_PROPERTY or "Use" in field.file.file_annotations:
            # `@file:UseSerializers` and `@file:UseContextualSerialization` may cover any type.
            return ANY
        if serializable := annotations.get("Serializable"):
            enum = self._names.find(field.type.name, field)
            shape = self._lenient_enum(enum, serializable, field) if enum else ANY
            return _or_null(shape, field.type.nullable)
        return self._type(field.type, field, depth)

    def _enum(self, enum: Declaration) -> Shape:
        members = tuple(map(self._serial_name, enum.entries))
        if None in members or any("JsonNames" in entry.annotations for entry in enum.entries):
            return ANY
        return Shape(("string",), name=enum.name, enum=members)

    def _lenient_enum(self, enum: Declaration, serializable: Arguments, user: Declaration) -> Shape:
        """The framework's serializer for enums is the one custom serializer that we know."""
        name = dotted(serializable.get("with", serializable.get(0)))
        serializer = self._names.find(name, user)
        if (
            serializer is None
            or serializer.body
            or _LENIENT_BASE not in meanings(serializer.superclass or "", serializer)
            or "enum" not in enum.keywords
            or enum.is_broken
        ):
            return ANY
        members = tuple(entry.name for entry in enum.entries)
        return Shape(("string",), name=enum.name, enum=members, ignores_case=True)

    def _serial_name(self, declaration: Declaration) -> str | None:
        if (arguments := declaration.annotations.get("SerialName")) is None:
            return declaration.name
        return self._names.text(arguments, "value", declaration)

    def _default(self, field: Declaration, shape: Shape) -> str | None:
        entry = dotted(field.value).rpartition(".")[2]
        value = entry if entry in (shape.enum or ()) else self._names.value(field.value, field)
        return None if value is UNKNOWN or value is None else json.dumps(value)

    def _may_inherit_keys(self, declaration: Declaration) -> bool:
        for _ in range(_MAX_DEPTH):
            name = declaration.superclass
            if name is None or _PLAIN_BASE in meanings(name, declaration):
                return False
            base = self._names.find(name, declaration)
            if base is None or base.is_broken or "typealias" in base.keywords:
                return True
            if "Serializable" in base.annotations and _serialized(base):
                return True
            declaration = base
        return True


def _serialized(declaration: Declaration) -> list[Declaration]:
    # Unless it is imported, `@Transient` is the JVM's, which serialization ignores.
    return [
        field
        for field in declaration.fields
        if "Transient" not in field.annotations
        or not (_TRANSIENT in meanings("Transient", field) or f"@{_TRANSIENT}" in field.file.text)
    ]


def _is_required(field: Declaration) -> bool:
    annotations = field.annotations
    is_parameter = field.node.type == "class_parameter"
    needed = "Required" in annotations or (is_parameter and field.value is None)
    return needed and "JsonNames" not in annotations


def _or_null(shape: Shape, nullable: bool) -> Shape:
    if not nullable or not shape.types or "null" in shape.types:
        return shape
    # The copy shares its properties, which may still be filling, with the original.
    return replace(shape, types=(*shape.types, "null"))
