"""YAML to nodes, by Trailblaze's rules: no implicit types, no aliases, no repeated keys."""

from typing import Any, NamedTuple

from yaml import MarkedYAMLError
from yaml._yaml import CParser
from yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)
from yaml.reader import ReaderError

from trailblaze_lsp.syntax import yaml_errors, yaml_masks
from trailblaze_lsp.syntax.nodes import Kind, Mapping, Node, Scalar, Sequence, is_opaque
from trailblaze_lsp.syntax.yaml_errors import DEPTH_MESSAGE, MAX_DEPTH
from trailblaze_lsp.text.findings import Code, Finding, Span, error, warning
from trailblaze_lsp.text.remedies import Quote

_NULLS = frozenset(("", "null", "~"))
# Looking up a member of an enum costs half as much as making a node.
_NULL, _TEXT = Kind.NULL, Kind.TEXT
_FAILURES = (MarkedYAMLError, ReaderError, UnicodeEncodeError)


class Parsed(NamedTuple):
    """`root` is None for a file with no content, and for a `broken` one."""

    root: Node | None
    findings: list[Finding]
    broken: bool = False


def parse_yaml(text: str, *, tokens: bool = False) -> Parsed:
    """With `tokens`, `{{NAME}}` may stand unquoted, as in a trail that is not yet loaded."""
    skipped = int(text.startswith("\ufeff"))
    source = yaml_masks.mask(text[skipped:], tokens)
    try:
        return _Builder(source, skipped, masked=not source.isascii()).document()
    except _FAILURES as problem:
        return Parsed(
            None,
            [yaml_errors.explain(problem, source, is_well_formed).shifted(skipped)],
            broken=True,
        )
    except _TooDeepError as problem:
        return Parsed(None, [error(problem.args[0], Code.YAML_SYNTAX, DEPTH_MESSAGE)], broken=True)


def is_well_formed(text: str, *, tokens: bool = False) -> bool:
    """Whether libyaml accepts the text; several times cheaper than building its nodes."""
    try:
        parser: Any = CParser(yaml_masks.mask(text, tokens))
        parser.raw_parse()
    except _FAILURES:
        return False
    return True


class _TooDeepError(Exception):
    pass


class _Builder:
    def __init__(self, source: str, shift: int, masked: bool) -> None:
        self._next: Any = CParser(source).get_event
        self._shift = shift
        self._masked = masked
        self._findings: list[Finding] = []
        self._anchored = self._is_flow = False

    def document(self) -> Parsed:
        self._next()
        if type(self._next()) is StreamEndEvent:
            return Parsed(None, [])
        root = self._node(self._next(), 0)
        self._next()
        if type(extra := self._next()) is DocumentStartEvent:
            message = "Trailblaze reads one YAML document per file; remove this `---`"
            self._findings.append(error(self._span(extra), Code.YAML_SYNTAX, message))
        return Parsed(root, self._findings)

    def _node(self, event: Any, depth: int, is_key: bool = False) -> Node:
        start = event.start_mark.index + self._shift
        if event.anchor is not None:
            self._refuse_anchor(start, event.anchor)
        sort = type(event)
        if sort is not ScalarEvent:
            return self._collection(event, start, depth + 1)
        text = event.value
        if event.tag and is_key:
            message = "a key cannot have a tag; remove it"
            self._findings.append(error(self._span(event), Code.YAML_SYNTAX, message))
        if self._masked and not text.isascii():
            if not is_key and not event.style:
                self._check_plain_tokens(text, event)
                if yaml_masks.WHOLE_TOKEN.fullmatch(text):
                    # It may become any YAML, even a map.
                    return Node(*self._span(event))
            text = yaml_masks.unmask(text, event.style == '"')
        kind = _NULL if text in _NULLS and not event.style else _TEXT
        return Scalar(start, event.end_mark.index + self._shift, text, kind)

    def _collection(self, event: Any, start: int, depth: int) -> Node:
        sort, take = type(event), self._next
        if sort is AliasEvent:
            return Node(*self._span(event))
        if depth > MAX_DEPTH:
            raise _TooDeepError(Span(start, start + 1))
        node: Mapping | Sequence
        last: Node
        was_flow = self._is_flow
        is_flow = self._is_flow = event.flow_style
        if sort is MappingStartEvent:
            entries: dict[str, tuple[Scalar, Node]] = {}
            last = node = Mapping(start, start, entries, False, is_flow)
            while type(child := take()) is not MappingEndEvent:
                key = self._node(child, depth, True)
                last = self._node(take(), depth)
                if type(key) is Scalar and key.kind is _TEXT and key.text not in entries:
                    entries[key.text] = key, last
                else:
                    self._refuse_key(node, key)
            if "<<" in entries:
                self._merge(node)
        else:
            last = node = Sequence(start, start, [], is_flow)
            while type(child := take()) is not SequenceEndEvent:
                last = self._node(child, depth)
                if last.start == last.end:
                    # An empty item is reported on its dash.
                    last.start -= 1
                node.items.append(last)
        self._is_flow = was_flow
        # A block collection's own end mark lies past the comments that follow it.
        node.end = self._span(child).end if is_flow else last.end
        if type(node) is Mapping and node.partial and not node.entries:
            return Node(start, node.end)
        return node

    def _refuse_key(self, mapping: Mapping, key: Node) -> None:
        if type(key) is Scalar and key.kind is _TEXT:
            message = f"`{key.text}` appears twice in this map; remove one"
            self._findings.append(error(key.span, Code.DUPLICATE_KEY, message))
            return
        mapping.partial = True
        if isinstance(key, Mapping) and key.start == mapping.start + 1:
            self._findings.append(yaml_errors.unquoted_token(Span(mapping.start, key.end + 1)))
        else:
            message = "a key must be plain text, not null, a list or a map"
            self._findings.append(error(key.span, Code.YAML_SYNTAX, message))

    def _check_plain_tokens(self, text: str, event: Any) -> None:
        """Braces are YAML's own at the start of a value, and anywhere inside `{…}` or `[…]`."""
        find = yaml_masks.WHOLE_TOKEN.search if self._is_flow else yaml_masks.WHOLE_TOKEN.match
        if (token := find(text)) and (name := token[0][2:-2].strip()) != "CWD":
            message = (
                f"unquoted, this loads only if the environment sets `{name}`; put it in quotes"
            )
            self._findings.append(warning(self._span(event), Code.LOAD_TOKEN, message, Quote()))

    def _merge(self, mapping: Mapping) -> None:
        key, value = mapping.entries.pop("<<")
        for source in value.items if isinstance(value, Sequence) else [value]:
            if isinstance(source, Mapping):
                mapping.entries = source.entries | mapping.entries
                continue
            mapping.partial = True
            if not is_opaque(source):
                self._findings.append(error(key.span, Code.YAML_SYNTAX, "`<<` can merge only maps"))

    def _refuse_anchor(self, start: int, name: str) -> None:
        """One finding covers the file: every anchor and alias has to go."""
        if not self._anchored:
            self._anchored = True
            message = "Trailblaze rejects YAML anchors and aliases; write each value out in full"
            span = Span(start, start + 1 + len(name))
            self._findings.append(error(span, Code.YAML_ALIAS, message))

    def _span(self, event: Any) -> Span:
        return Span(event.start_mark.index, event.end_mark.index).shifted(self._shift)
