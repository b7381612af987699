"""Our values as LSP's JSON."""

from functools import lru_cache
from typing import NamedTuple

import orjson
from lsprotocol import types
from lsprotocol.types import CompletionItemKind

from trailblaze_lsp.ide.items import Completions, Item, ItemKind
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Code, Finding, Severity, Span
from trailblaze_lsp.text.lines import LineIndex

SOURCE = "trailblaze"

_SEVERITIES = {severity: number for number, severity in enumerate(Severity, 1)}
_KINDS = {
    ItemKind.OWN_TOOL: CompletionItemKind.Function,
    ItemKind.EXPORTED_TOOL: CompletionItemKind.Function,
    ItemKind.FRAMEWORK_TOOL: CompletionItemKind.Method,
    ItemKind.FIELD: CompletionItemKind.Field,
    ItemKind.VALUE: CompletionItemKind.EnumMember,
}


class ItemSupport(NamedTuple):
    snippets: bool
    markdown: bool
    label_details: bool


def item_support(capabilities: types.ClientCapabilities) -> ItemSupport:
    completion = capabilities.text_document and capabilities.text_document.completion
    item = completion and completion.completion_item
    if not item:
        return ItemSupport(False, False, False)
    markdown = types.MarkupKind.Markdown in (item.documentation_format or ())
    return ItemSupport(bool(item.snippet_support), markdown, bool(item.label_details_support))


def range_of(span: Span, lines: LineIndex) -> Json:
    start, end = ({"line": line, "character": column} for line, column in map(lines.position, span))
    return {"start": start, "end": end}


def diagnostic(finding: Finding, lines: LineIndex) -> Json:
    converted = {
        "range": range_of(finding.span, lines),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.code,
        "source": SOURCE,
        "message": finding.message,
    }
    return (
        converted | {"tags": [types.DiagnosticTag.Deprecated]}
        if finding.code is Code.DEPRECATED
        else converted
    )


def completion_list(
    completions: Completions, offset: int, lines: LineIndex, support: ItemSupport
) -> Json:
    span, items = completions
    # After a dot, every editor replaces the word up to the cursor unasked. Such items hold no
    # position, so the long list of tools is encoded once.
    is_plain = span.end == offset and lines.text[span.start - 1 : span.start] == "."
    if is_plain and (encoded := _encoded(_Identity(items), support)):
        return {"isIncomplete": False, "items": encoded}
    ranges = {
        False: range_of(span, lines),
        True: range_of(Span(max(span.start - 1, 0), span.end), lines),
    }
    converted = [
        _item(item, index, support, ranges[item.replaces_dot]) for index, item in enumerate(items)
    ]
    return {"isIncomplete": False, "items": converted}


class _Identity:
    """Keys a cache by which tuple this is, since hashing its contents would cost what we save."""

    def __init__(self, items: tuple[Item, ...]) -> None:
        self.items = items

    def __hash__(self) -> int:
        return id(self.items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.items is self.items


@lru_cache(maxsize=16)
def _encoded(key: _Identity, support: ItemSupport) -> orjson.Fragment | None:
    if any(item.replaces_dot for item in key.items):
        return None
    return orjson.Fragment(
        orjson.dumps([_item(item, index, support, None) for index, item in enumerate(key.items)])
    )


def _item(item: Item, index: int, support: ItemSupport, replaced: Json) -> Json:
    is_snippet = support.snippets and item.snippet is not None
    text = item.snippet if is_snippet else item.text
    converted: dict[str, Json] = {
        "label": item.label,
        "kind": _KINDS[item.kind],
        "sortText": f"{item.rank:d}{index:04}",
    }
    converted |= (
        {"textEdit": {"range": replaced, "newText": text}} if replaced else {"insertText": text}
    )
    optional = {
        "insertTextFormat": is_snippet and types.InsertTextFormat.Snippet,
        "filterText": item.replaces_dot and f".{item.label}",
        "detail": item.detail,
        "labelDetails": support.label_details and item.origin and {"description": item.origin},
        "documentation": item.documentation
        and (
            {"kind": "markdown", "value": item.documentation}
            if support.markdown
            else item.documentation
        ),
        "tags": item.deprecated and [types.CompletionItemTag.Deprecated],
    }
    return converted | {key: value for key, value in optional.items() if value}
