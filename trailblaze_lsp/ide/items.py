"""What completion returns."""

from enum import Enum, auto
from typing import NamedTuple

from trailblaze_lsp.text.findings import Span


class ItemKind(Enum):
    FRAMEWORK_TOOL = auto()
    OWN_TOOL = auto()
    EXPORTED_TOOL = auto()
    FIELD = auto()
    VALUE = auto()
    VARIABLE = auto()


class Item(NamedTuple):
    label: str
    kind: ItemKind
    # What is inserted, and the same with tab stops for editors that take snippets.
    text: str
    snippet: str | None = None
    detail: str = ""
    origin: str = ""
    # Markdown.
    documentation: str = ""
    # Lower comes first; the order of the list breaks ties.
    rank: int = 0
    deprecated: bool = False
    # True when it also replaces the `.` before the span, as `["odd-name"]` must.
    replaces_dot: bool = False
    # What the editor matches the replaced text against, if not the label.
    filter_text: str = ""


class Completions(NamedTuple):
    # The text that an item replaces.
    span: Span
    items: tuple[Item, ...]
    # Whether there were more, so that the editor must ask again as the user types.
    is_cut: bool = False
