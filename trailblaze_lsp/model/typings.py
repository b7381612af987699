"""The `trailblaze-client.d.ts` that Trailblaze generates."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from trailblaze_lsp.model.script import Script
from trailblaze_lsp.model.shape import ANY, OPEN_OBJECT, Shape
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.type_reader import Module, TypeReader
from trailblaze_lsp.syntax.typescript import (
    Source,
    TsNode,
    children,
    doc_comment,
    field,
    key_name,
    text_of,
)

CLIENT_FILE = "trailblaze-client.d.ts"
# How each file that we write begins.
OUR_HEADER = "// Written by `trailblaze-lsp typings`."

_CONTAINERS = ("program", "ambient_declaration", "module", "statement_block", "export_statement")
_TAG_LINE = re.compile(r"^@(trailblaze\w+).*", re.M)


def typed_tools(
    script: Script, sdk_type: Callable[[str], Shape] = lambda _name: ANY
) -> dict[str, Tool]:
    """Our own typings give nothing: they only repeat the catalog as it once was."""
    if script.source.text.startswith(OUR_HEADER):
        return {}
    return {name: _tool(name, entry, script, sdk_type) for name, entry in _entries(script.source)}


def _entries(source: Source) -> Iterator[tuple[str, TsNode]]:
    pending = [source.root]
    for node in pending:
        if node.type in _CONTAINERS:
            pending += children(node)
        elif text_of(field(node, "name")) == "TrailblazeToolMap":
            for entry in children(field(node, "body")):
                if (key := field(entry, "name")) and (name := key_name(key)):
                    yield name, entry


def _tool(name: str, entry: TsNode, script: Script, sdk_type: Callable[[str], Shape]) -> Tool:
    doc = doc_comment(entry)
    tags = _TAG_LINE.findall(doc)
    return Tool(
        name,
        _TAG_LINE.sub("", doc).strip(),
        owner="",
        read_shapes=partial(_shapes, entry, script, sdk_type),
        surfaced="trailblazeHiddenFromLlm" not in tags,
        recordable="trailblazeNotRecordable" not in tags,
    )


def _shapes(
    entry: TsNode, script: Script, sdk_type: Callable[[str], Shape]
) -> tuple[Shape, Shape | None]:
    written = field(entry, "type")
    if written is None or entry.has_error:
        return OPEN_OBJECT, None
    parts = TypeReader(lambda *_: None, sdk_type).read(written, Module("", script)).properties
    arguments = parts["args"].shape if "args" in parts else ANY
    result = parts["result"].shape if "result" in parts else None
    return (
        _loosened(arguments) if arguments.types == ("object",) else OPEN_OBJECT,
        None if result is None or result.types == ("string",) else result,
    )


def _loosened(arguments: Shape) -> Shape:
    """The file does not say which parameters take null, nor which enums take any case."""
    properties = {}
    for name, known in arguments.properties.items():
        shape = known.shape
        nullable = shape.types and name not in arguments.required and "null" not in shape.types
        types = (*shape.types, "null") if nullable else shape.types
        loose = replace(shape, types=types, ignores_case=True, ignores_underscores=True)
        properties[name] = known._replace(shape=loose if shape.types else shape)
    return replace(arguments, properties=properties)
