"""Shapes as JSON Schema (draft 7), loosened to what Trailblaze's YAML reader takes."""

import re
from typing import Any

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.ide.known_names import fixed_names
from trailblaze_lsp.model.shape import TOOL_CALL, Shape
from trailblaze_lsp.workspace.file_formats import format_of
from trailblaze_lsp.workspace.kinds import FileKind

Schema = dict[str, Any]

# Quotes do not change a value's type, and an environment variable may fill in any value.
_AS_TEXT = {
    "integer": r"[-+]?(\d+|0x[0-9a-fA-F]+|0o[0-7]+)",
    "number": r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?",
    "boolean": "true|True|TRUE|false|False|FALSE",
}
_TOKEN = r"\{\{.+\}\}|\$\{.+\}"


def json_schema(kind: FileKind, title: str) -> Schema:
    writer, shape = _Writer(), format_of(kind)
    root = writer.write(shape)
    if shape.types == ("object",) and not shape.required:
        # A blank file is valid.
        root["type"] = ["object", "null"]
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": title}
    return head | root | ({"definitions": writer.definitions} if writer.definitions else {})


class _Writer:
    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}

    def write(self, shape: Shape) -> Schema:
        if shape.role == TOOL_CALL:
            return self._defined("ToolCall", self._call)
        if shape.name and shape.properties:
            # Copies of a named shape differ only in whether they take null.
            return self._defined(shape.name, lambda: self._body(shape))
        return self._body(shape)

    def _defined(self, name: str, write: Any) -> Schema:
        if name not in self.definitions:
            self.definitions[name] = {}
            self.definitions[name] = write()
        return {"$ref": f"#/definitions/{name}"}

    def _call(self) -> Schema:
        """A workspace's own tools are beyond a schema, so any other name passes."""
        tools = {
            name: _described(self._arguments(name, tool.input), tool.description)
            for name, tool in framework.tools().items()
        }
        others = {"type": ["object", "null"]}
        return {
            "type": "object",
            "maxProperties": 1,
            "properties": tools,
            "additionalProperties": others,
        }

    def _arguments(self, name: str, shape: Shape) -> Schema:
        nulls = [] if shape.required else ["null"]
        return self._defined(
            f"tool.{name}", lambda: self._body(shape) | {"type": ["object", *nulls]}
        )

    def _body(self, shape: Shape) -> Schema:
        if shape.options:
            return {"anyOf": [self.write(option) for option in shape.options]}
        if "object" in shape.types:
            return {"type": list(shape.types)} | self._object(shape)
        if "array" in shape.types:
            items = {"items": self.write(shape.items)} if shape.items else {}
            return {"type": list(shape.types)} | items | shape.limits
        return _scalar(shape) if shape.types else {}

    def _object(self, shape: Shape) -> Schema:
        others = self.write(shape.others) if shape.others else False
        properties = {name: others for name in fixed_names(shape.key_role) if others}
        for name, (advice, refused) in shape.retired.items():
            properties[name] = False if refused else {"deprecationMessage": advice}
        for name, known in shape.properties.items():
            properties[name] = _described(self.write(known.shape), known.doc)
        schema = {"properties": properties, "required": shape.required}
        return {key: value for key, value in schema.items() if value} | {
            "additionalProperties": others
        }


def _described(schema: Schema, description: str) -> Schema:
    """Draft 7 ignores what stands beside a `$ref`."""
    if not description:
        return schema
    return {"description": description} | ({"allOf": [schema]} if "$ref" in schema else schema)


def _scalar(shape: Shape) -> Schema:
    nulls = [None] * ("null" in shape.types)
    if shape.enum is not None:
        members = [member for member in shape.enum if member is not None]
        lenient = [_any_case(str(member), shape) for member in members if shape.ignores_case]
        text = {"type": "string", "pattern": f"^({'|'.join([*lenient, _TOKEN])})$"}
        return {"anyOf": [{"enum": members + nulls}, text]}
    if "string" in shape.types:
        examples = list(fixed_names(shape.role))
        types = ["string", "number", "boolean", *["null"] * bool(nulls)]
        return {"type": types} | ({"examples": examples} if examples else {})
    forms = [_AS_TEXT[kind] for kind in shape.types if kind in _AS_TEXT]
    pattern = f"^({'|'.join([*forms, _TOKEN])})$"
    return {"type": [*shape.types, "string"], "pattern": pattern} | shape.limits


def _any_case(word: str, shape: Shape) -> str:
    letters = re.sub("[A-Za-z]", lambda found: f"[{found[0].upper()}{found[0].lower()}]", word)
    return letters.replace("_", "_?") if shape.ignores_underscores else letters
