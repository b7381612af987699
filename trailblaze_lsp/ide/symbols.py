"""The things that files name, and where they name them."""

from enum import Enum, auto
from typing import NamedTuple

from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.text.findings import Span


class Sort(Enum):
    TOOL = auto()
    TRAILMAP = auto()
    TOOLSET = auto()
    WAYPOINT = auto()
    ARG = auto()
    MEMBER = auto()
    MEMORY_KEY = auto()
    FILE = auto()


class Symbol(NamedTuple):
    sort: Sort
    name: str
    # What tells it from a namesake: the file of a workspace's tool, or the trail of an arg.
    home: str = ""


class Use(NamedTuple):
    symbol: Symbol
    # Of the name alone, without quotes.
    span: Span
    is_definition: bool = False
    is_call: bool = False
    tool: Tool | None = None
    # What a rename writes there, with `{}` for the new name; None leaves the place as it is.
    renamed: str | None = "{}"


def tool_symbol(tool: Tool) -> Symbol:
    home = tool.implementation.path if tool.implementation else tool.declared_in
    return Symbol(Sort.TOOL, tool.name, home or "")
