"""Our values as LSP's JSON."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import orjson
from lsprotocol import types
from lsprotocol.types import CompletionItemKind

from trailblaze_lsp.ide.items import Completions, Item, ItemKind
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Code, Finding, Place, Severity, Span
from trailblaze_lsp.text.lines import LineIndex

SOURCE = "trailblaze"

_SEVERITIES = {severity: number for number, severity in enumerate(Severity, 1)}
_TAGS = {
    Code.DEPRECATED: types.DiagnosticTag.Deprecated,
    Code.UNUSED_TOOL: types.DiagnosticTag.Unnecessary,
}
_KINDS = {
    ItemKind.OWN_TOOL: CompletionItemKind.Function,
    ItemKind.EXPORTED_TOOL: CompletionItemKind.Function,
    ItemKind.FRAMEWORK_TOOL: CompletionItemKind.Method,
    ItemKind.FIELD: CompletionItemKind.Field,
    ItemKind.VALUE: CompletionItemKind.EnumMember,
    ItemKind.VARIABLE: CompletionItemKind.Variable,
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


def position_of(offset: int, lines: LineIndex) -> Json:
    line, column = lines.position(offset)
    return {"line": line, "character": column}


def range_of(span: Span, lines: LineIndex) -> Json:
    return {"start": position_of(span.start, lines), "end": position_of(span.end, lines)}


def diagnostic(finding: Finding, lines: LineIndex, locate: Callable[[Place], Json]) -> Json:
    converted = {
        "range": range_of(finding.span, lines),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.code,
        "source": SOURCE,
        "message": finding.message,
    }
    if finding.code in _TAGS:
        converted["tags"] = [_TAGS[finding.code]]
    if finding.related:
        converted["relatedInformation"] = [
            {"location": locate(place), "message": message} for place, message in finding.related
        ]
    return converted


def completion_list(
    completions: Completions, offset: int, lines: LineIndex, support: ItemSupport
) -> Json:
    span, items, is_cut = completions
    # Every editor replaces the word before the cursor unasked, though they differ on what a word
    # is. Items for a plain one hold no position, so the long list of tools is encoded once.
    before, word = lines.text[span.start - 1 : span.start], lines.text[span.start : span.end]
    is_plain = span.end == offset and before in (".", " ") and (not word or word.isidentifier())
    if is_plain and (encoded := _encoded(_Identity(items), support)):
        return {"isIncomplete": is_cut, "items": encoded}
    ranges = {
        False: range_of(span, lines),
        True: range_of(Span(max(span.start - 1, 0), span.end), lines),
    }
    converted = [
        _item(item, index, support, ranges[item.replaces_dot]) for index, item in enumerate(items)
    ]
    return {"isIncomplete": is_cut, "items": converted}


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
        "filterText": f".{item.label}" if item.replaces_dot else item.filter_text,
        # The later lines of a snippet count from the indent of its first.
        "insertTextMode": "\n" in (text or "") and types.InsertTextMode.AdjustIndentation,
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
