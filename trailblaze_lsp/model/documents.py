"""Applies a format to a file, or to a part of one."""

from typing import NamedTuple

from trailblaze_lsp.model.decoder import Decoder, Fault, Mismatch, item_owner
from trailblaze_lsp.model.roles import Mention
from trailblaze_lsp.model.scalars import MISFIT, Reader
from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar
from trailblaze_lsp.syntax.yaml_masks import LOAD_TOKEN
from trailblaze_lsp.syntax.yaml_parser import Parsed, parse_yaml
from trailblaze_lsp.text.findings import Code, Finding, Severity, Span, error, warning

_CODES = {
    Fault.UNKNOWN: Code.UNKNOWN_KEY,
    Fault.MISSPELT: Code.UNKNOWN_KEY,
    Fault.REFUSED: Code.UNKNOWN_KEY,
    Fault.MISSING: Code.MISSING_KEY,
    Fault.DEFERRED: Code.LOAD_TOKEN,
    Fault.REMOVED: Code.DEPRECATED,
}


class Document(NamedTuple):
    """A configuration file. `values` holds the keys that fit the format."""

    values: dict[str, Json]
    findings: list[Finding]
    # Empty if the file is not a map.
    root: Mapping = Mapping(0, 0, {})
    mentions: tuple[Mention, ...] = ()
    parses: bool = True

    @property
    def loads(self) -> bool:
        return all(finding.severity is not Severity.ERROR for finding in self.findings)

    @property
    def may_be_descriptor(self) -> bool:
        """Tools may keep other YAML, such as fixtures, beside them."""
        return not self.parses or not self.values.keys().isdisjoint(("script", "inputSchema"))


def read_document(text: str, shape: Shape) -> Document:
    parsed = parse_yaml(text)
    if parsed.root is None:
        if shape.required or parsed.broken:
            return Document({}, findings_without_root(parsed), parses=not parsed.broken)
        # A blank file with nothing required is valid. Trailblaze's YAML library refuses one with
        # only comments, but a strict format at the root is our own.
        message = "Trailblaze may refuse a file with only comments; add `{}` or a key"
        refused = text.strip("\ufeff \t\r\n") and not shape.strict
        return Document({}, [warning(Span(0, 1), Code.EMPTY_FILE, message)] if refused else [])
    mentions: list[Mention] = []
    owner = item_owner(parsed.root, "this file")
    values = read_part(parsed.root, shape, owner, parsed.findings, mentions=mentions)
    root = parsed.root if isinstance(parsed.root, Mapping) else Mapping(0, 0, {})
    return Document(values or {}, parsed.findings, root, tuple(mentions))


def findings_without_root(parsed: Parsed) -> list[Finding]:
    return parsed.findings or [error(Span(0, 0), Code.EMPTY_FILE, "this file has no content")]


def read_part(
    node: Node,
    shape: Shape,
    owner: Scalar,
    findings: list[Finding],
    *,
    tokens: bool = False,
    mentions: list[Mention] | None = None,
) -> Json:
    """The decoded value, or None if it is of the wrong kind. Adds to `findings` and `mentions`."""
    decoder = Decoder(Reader.YAML, LOAD_TOKEN if tokens else None)
    value = decoder.decode(node, shape, owner)
    findings += map(_finding, decoder.mismatches)
    if mentions is not None:
        mentions += decoder.mentions
    return None if value is MISFIT else value


def _finding(mismatch: Mismatch) -> Finding:
    fault = mismatch.fault
    is_lenient = fault is Fault.DEFERRED or (fault is Fault.UNKNOWN and not mismatch.shape.strict)
    severity = Severity.WARNING if is_lenient else Severity.ERROR
    return Finding(
        mismatch.span,
        _CODES.get(fault, Code.INVALID_VALUE),
        Severity.HINT if fault is Fault.REMOVED else severity,
        mismatch.message,
        mismatch.remedy,
    )
