"""Scripted tools, from their TypeScript declarations and from legacy YAML descriptors."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from trailblaze_lsp.model.script import Declaration
from trailblaze_lsp.model.shape import (
    NO_PARAMETERS,
    OPEN_OBJECT,
    SchemaReader,
    Shape,
    read_foreign_schema,
)
from trailblaze_lsp.model.tool import Implementation, Tool
from trailblaze_lsp.model.type_reader import Module, TypeReader
from trailblaze_lsp.syntax.nodes import Json

# In `Tool.sensitive`, every argument.
EVERY_ARGUMENT = "*"

_META_FLAGS = (
    "surfaceToLlm",
    "supportedPlatforms",
    "supportedDrivers",
    "requiredClassifiers",
    "sensitiveArgNames",
)
_JSON_TYPES = ("string", "number", "integer", "boolean", "array", "object")

Types = Callable[[], TypeReader]


def declared_tools(module: Module, owner: str, types: Types) -> list[Tool]:
    """The tools of a file that no descriptor names."""
    return [_tool(name, {}, module, owner, types) for name in module.script.tool_names]


def described_tools(
    descriptor: dict[str, Json], module: Module, owner: str, types: Types
) -> list[Tool]:
    """The tools of a descriptor, whose values win over the script's own."""
    shared = _with_meta(descriptor)
    entries = [shared | _with_meta(entry) for entry in descriptor.get("tools") or ()]
    if not entries:
        names = [shared["name"]] if "name" in shared else module.script.declarations
        entries = [shared | {"name": name} for name in names]
    return [_tool(entry["name"], entry, module, owner, types) for entry in entries]


def flat_tool(entry: dict[str, Json], module: Module, owner: str, types: Types) -> Tool:
    """A flat target's tool, whose `inputSchema` is real JSON Schema."""
    tool = _tool(entry["name"], _with_meta(entry), module, owner, types)
    # A `pattern` is JavaScript's, so Python may refuse it or never finish with it.
    read = partial(read_foreign_schema, entry.get("inputSchema"), limits=False)
    return replace(tool, read_shapes=lambda: (read(), None))


def _with_meta(values: dict[str, Json]) -> dict[str, Json]:
    """A descriptor's flags may also be written as `_meta` keys."""
    meta = values.get("_meta") or {}
    flags = {flag: meta[key] for flag in _META_FLAGS if (key := f"trailblaze/{flag}") in meta}
    return flags | {key: value for key, value in values.items() if value is not None}


def _tool(name: str, described: dict[str, Json], module: Module, owner: str, types: Types) -> Tool:
    declaration = module.script.declarations.get(name)
    spec = (declaration.spec if declaration else None) or {}
    settings = spec | described
    doc = declaration.doc if declaration else ""
    return Tool(
        name=name,
        description=str(settings.get("description") or doc),
        owner=owner,
        read_shapes=lambda: _shapes(declaration, described, module, types),
        scripted=True,
        implementation=Implementation(
            module.path,
            name,
            fault=_fault(declaration, described) if declaration else None,
            subprocess=settings.get("runtime") == "subprocess",
        ),
        platforms=frozenset(p.lower() for p in _names(settings.get("supportedPlatforms"))),
        drivers=_names(settings.get("supportedDrivers")),
        classifiers=_names(settings.get("requiredClassifiers")),
        surfaced=settings.get("surfaceToLlm") is not False,
        recordable=settings.get("isRecordable") is not False,
        sensitive=_sensitive(spec) | _sensitive(described),
    )


def _fault(declaration: Declaration, described: dict[str, Json]) -> str | None:
    """What Trailblaze's analyzer refuses, where no descriptor stands in for it."""
    if declaration.spec is None and not described:
        return "its spec must be written as an object literal"
    is_named = all(node.type == "type_identifier" for node in declaration.type_arguments)
    if not is_named and "inputSchema" not in described:
        return "each of its type arguments must be the name of an interface or type alias"
    return None


def _names(value: Json) -> frozenset[str]:
    return (
        frozenset(v for v in value if isinstance(v, str))
        if isinstance(value, list)
        else frozenset()
    )


def _sensitive(settings: dict[str, Json]) -> frozenset[str]:
    """A list that we cannot read in full masks every argument."""
    names = settings.get("sensitiveArgNames", [])
    readable = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return frozenset(names if readable else (EVERY_ARGUMENT,))


def _shapes(
    declaration: Declaration | None, described: dict[str, Json], module: Module, types: Types
) -> tuple[Shape, Shape | None]:
    reader = types()
    written = (
        [reader.read(node, module) for node in declaration.type_arguments] if declaration else []
    )
    result = written[1] if len(written) > 1 else None
    if described.get("inputSchema"):
        return _flat_schema(described["inputSchema"]), result
    if written:
        return written[0] if written[0].types or written[0].options else OPEN_OBJECT, result
    # Input that we cannot see, as in a half-typed file or a zod schema, is not input that is wrong.
    unseen = (
        "inputSchema" in (declaration.spec or ()) if declaration else "description" not in described
    )
    return OPEN_OBJECT if unseen else NO_PARAMETERS, result


def _flat_schema(parameters: dict[str, Json]) -> Shape:
    """A descriptor's parameters, which are required unless they say otherwise."""
    properties = {
        name: {"description": entry.get("description") or ""}
        | ({"type": entry["type"]} if entry.get("type") in _JSON_TYPES else {})
        | ({"enum": entry["enum"]} if entry.get("enum") and entry.get("type") == "string" else {})
        for name, entry in parameters.items()
    }
    required = [name for name, entry in parameters.items() if entry.get("required", True)]
    schema = {"type": "object", "properties": properties, "required": required}
    return SchemaReader({}).read(schema | {"additionalProperties": False})
