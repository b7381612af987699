"""Positioned values: one tree for YAML, TypeScript literals and run-time JSON."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from trailblaze_lsp.text.findings import Span

# What `json.loads` returns.
Json = Any

NOWHERE = Span(0, 0)

# The numbers that Java prints back as they were written.
_EXACT_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_EXACT_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,6})\.[0-9]+")


class Kind(Enum):
    """What a scalar is. YAML gives only `TEXT` and `NULL`: its reader decides the rest."""

    TEXT = 0
    NULL = 1
    STRING = 2
    NUMBER = 3
    BOOLEAN = 4


@dataclass(slots=True, eq=False)
class Node:
    """On its own, a value that cannot be read statically, such as a variable or an alias."""

    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(slots=True, eq=False)
class Scalar(Node):
    text: str
    kind: Kind


@dataclass(slots=True, eq=False)
class Sequence(Node):
    items: list[Node]
    # Written between brackets.
    is_flow: bool = False


@dataclass(slots=True, eq=False)
class Mapping(Node):
    entries: dict[str, tuple[Scalar, Node]]
    # True when there may be more entries than we can see, as after a spread.
    partial: bool = False
    # Written between braces, or as the one pair of an item between brackets.
    is_flow: bool = False

    def get(self, key: str) -> Node | None:
        entry = self.entries.get(key)
        return entry[1] if entry else None

    def at(self, *keys: str) -> Node | None:
        """The value at the end of a path of keys."""
        node: Node | None = self
        for key in keys:
            node = node.get(key) if isinstance(node, Mapping) else None
        return node

    def key(self, name: str) -> Scalar:
        return self.entries[name][0]

    def text_at(self, *keys: str) -> Scalar | None:
        node = self.at(*keys)
        return node if isinstance(node, Scalar) and node.kind is not Kind.NULL else None

    def items_at(self, *keys: str) -> list[Node]:
        node = self.at(*keys)
        return node.items if isinstance(node, Sequence) else []

    def texts_at(self, *keys: str) -> list[Scalar]:
        items = self.items_at(*keys)
        return [item for item in items if isinstance(item, Scalar) and item.kind is not Kind.NULL]

    def maps_in(self, *keys: str) -> list["Mapping"]:
        return [item for item in self.items_at(*keys) if isinstance(item, Mapping)]

    def entries_at(self, *keys: str) -> list[tuple[Scalar, Node]]:
        node = self.at(*keys)
        return list(node.entries.values()) if isinstance(node, Mapping) else []

    def maps_at(self, *keys: str) -> list[tuple[Scalar, "Mapping"]]:
        return [(key, node) for key, node in self.entries_at(*keys) if isinstance(node, Mapping)]


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.kind is Kind.NULL


def is_opaque(node: Node) -> bool:
    return type(node) is Node


def kind_of(node: Node) -> str:
    """Names a value for a message without repeating it, since it may be a secret."""
    if isinstance(node, Mapping):
        return "a map"
    if isinstance(node, Sequence):
        return "a list"
    return "nothing" if is_null(node) else "a single value"


def place(value: Node, owner: Span) -> Span:
    """Where to report a value: on itself, or on its key when nothing is written."""
    return value.span if value.end > value.start else owner


def to_json(node: Node) -> Json:
    """The value that Trailblaze hands to a script when no schema applies."""
    if isinstance(node, Mapping):
        return {name: to_json(value) for name, (_, value) in node.entries.items()}
    if isinstance(node, Sequence):
        return [to_json(item) for item in node.items]
    if not isinstance(node, Scalar) or node.kind is Kind.NULL:
        return None
    if node.kind is Kind.STRING:
        return node.text
    if node.kind is Kind.NUMBER:
        return int(node.text) if node.text.lstrip("-").isdigit() else float(node.text)
    return guess_type(node.text)


def guess_type(text: str) -> str | bool | int | float:
    """Booleans in any case, and numbers that lose nothing: `5` and `3.5`, not `007` or `1.10`."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _EXACT_INTEGER.fullmatch(text):
        return int(text)
    if _EXACT_DECIMAL.fullmatch(text) and repr(number := float(text)) == text:
        return number if number == 0 or abs(number) >= 0.001 else text
    return text


def scalars_in(node: Node) -> Iterator[Scalar]:
    """Every scalar value at any depth, but no key."""
    if isinstance(node, Scalar):
        yield node
    elif isinstance(node, Mapping):
        for _, value in node.entries.values():
            yield from scalars_in(value)
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from scalars_in(item)


def from_json(value: Json, at: Span = NOWHERE) -> Node:
    if isinstance(value, dict):
        entries = {k: (Scalar(*at, k, Kind.STRING), from_json(v, at)) for k, v in value.items()}
        return Mapping(*at, entries)
    if isinstance(value, list):
        return Sequence(*at, [from_json(item, at) for item in value])
    if value is None:
        return Scalar(*at, "null", Kind.NULL)
    if isinstance(value, bool):
        return Scalar(*at, "true" if value else "false", Kind.BOOLEAN)
    return Scalar(*at, str(value), Kind.STRING if isinstance(value, str) else Kind.NUMBER)


def map_scalars(node: Node, change: Callable[[Scalar], Node]) -> Node:
    """A copy with every scalar value, but no key, passed through `change`."""
    if isinstance(node, Mapping):
        entries = {n: (key, map_scalars(v, change)) for n, (key, v) in node.entries.items()}
        return Mapping(node.start, node.end, entries, node.partial)
    if isinstance(node, Sequence):
        return Sequence(node.start, node.end, [map_scalars(item, change) for item in node.items])
    return change(node) if isinstance(node, Scalar) else node
