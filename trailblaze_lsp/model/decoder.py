"""The one checker of values against shapes, for arguments and for file formats alike.

It returns the decoded value for the executor and the mismatches for the editor, so the two cannot
disagree. How serious a mismatch is depends on where the value stands, which callers decide.
"""

import json
import operator
import re
from enum import Enum
from typing import NamedTuple

from trailblaze_lsp.model.roles import Mention
from trailblaze_lsp.model.scalars import MISFIT, Reader, convert, enum_member
from trailblaze_lsp.model.shape import ANY, TOOL_CALL, Need, Shape
from trailblaze_lsp.syntax.nodes import (
    Json,
    Kind,
    Mapping,
    Node,
    Scalar,
    Sequence,
    kind_of,
    place,
    to_json,
)
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.text.remedies import AddKeys, Remedy, Respell, respelling
from trailblaze_lsp.text.wording import closest, did_you_mean, joined, listed

ANY_TOKEN = re.compile(r"\$\{[^}]+\}|\{\{[^}]+\}\}")

_TYPE_NAMES = {
    "string": "text",
    "integer": "an integer",
    "number": "a number",
    "boolean": "`true` or `false`",
    "array": "a list",
    "object": "a map",
}
_OLD_BOOLEANS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_BOUNDS = {
    "minimum": (operator.ge, "must be at least {}"),
    "exclusiveMinimum": (operator.gt, "must be more than {}"),
    "maximum": (operator.le, "must be at most {}"),
    "minItems": (operator.ge, "needs {} or more items"),
    "maxItems": (operator.le, "takes at most {} items"),
}


class Fault(Enum):
    UNKNOWN = 0
    # An unknown key that stands for a required one; that key is not also reported as missing.
    MISSPELT = 1
    MISSING = 2
    INVALID = 3
    # These two decode, but the tool refuses them when it runs.
    UNMET_NEED = 4
    OUT_OF_RANGE = 5
    REMOVED = 6
    # A key that stops the file from loading, where unknown ones are dropped.
    REFUSED = 7
    # A token that must be filled in from the environment for the value to fit.
    DEFERRED = 8


class Mismatch(NamedTuple):
    fault: Fault
    span: Span
    message: str
    # The shape that the fault was found in, and the key that holds the value of that shape.
    shape: Shape
    owner: Scalar
    remedy: tuple[Remedy, ...] = ()


class Decoder:
    """`deferred` matches the tokens that are filled in before reading, and so may be anything."""

    def __init__(self, reader: Reader, deferred: re.Pattern[str] | None = None) -> None:
        self.mismatches: list[Mismatch] = []
        self.mentions: list[Mention] = []
        # The shape of the map around the one that is being entered.
        self._outer = ANY
        self._reader = reader
        self._deferred = deferred

    def decode(self, node: Node, shape: Shape, owner: Scalar, noun: str = "key") -> Json:
        """`owner` is the key that the value belongs to. What does not fit is left out."""
        types = shape.types
        if shape.options:
            return self._one_of(node, shape, owner, noun)
        if shape.role == TOOL_CALL:
            # Calls have their own reader, which knows each tool's shape.
            return None
        if not types:
            return to_json(node)
        if isinstance(node, Scalar):
            return self._scalar(node, shape, owner)
        if isinstance(node, Mapping):
            if "object" in types:
                return self._mapping(node, shape, owner, noun)
        elif isinstance(node, Sequence):
            if "array" in types:
                return self._sequence(node, shape, owner)
        else:
            return MISFIT
        return self._misfit(node, shape, owner)

    def _scalar(self, node: Scalar, shape: Shape, owner: Scalar) -> Json:
        if node.kind is Kind.NULL:
            return None if "null" in shape.types else self._misfit(node, shape, owner)
        value = convert(node, shape, self._reader)
        if shape.enum is not None and value is not MISFIT:
            value = enum_member(value, shape)
        if value is MISFIT:
            if self._deferred and self._deferred.search(node.text):
                return self._defer(node, shape, owner)
            return self._misfit(node, shape, owner)
        if shape.role:
            self.mentions.append(Mention(shape.role, node))
        if shape.limits and not ANY_TOKEN.search(node.text):
            self._check_limits(value, node, shape, owner)
        return value

    def _defer(self, node: Scalar, shape: Shape, owner: Scalar) -> Json:
        if self._reader is Reader.YAML:
            message = (
                f"Trailblaze reads {_name(owner)} before memory is filled in, "
                "so this loads only if an environment variable supplies the token"
            )
            self._report(Fault.DEFERRED, node.span, message, shape, owner)
        return node.text

    def _sequence(self, node: Sequence, shape: Shape, owner: Scalar) -> Json:
        if shape.limits:
            self._check_limits(len(node.items), node, shape, owner)
        items, subject = shape.items or ANY, f"an item of {_name(owner)}"
        if items.role == TOOL_CALL:
            return []
        values = [self.decode(item, items, item_owner(item, subject)) for item in node.items]
        return [value for value in values if value is not MISFIT]

    def _mapping(self, node: Mapping, shape: Shape, owner: Scalar, noun: str) -> Json:
        values: dict[str, Json] = {}
        meant: set[str] = set()
        outer = self._outer
        if shape.role:
            self.mentions.append(Mention(shape.role, owner))
        for name, (key, child) in node.entries.items():
            known = shape.properties.get(name)
            child_shape = known.shape if known else shape.others
            if known is None:
                if name in shape.retired:
                    self._retired(key, shape, owner)
                    continue
                if child_shape is None or _is_misspelt_field(key, child, node, shape):
                    self._outer = outer
                    meant.add(self._unknown(key, node, shape, owner, noun, meant))
                    continue
                if shape.key_role:
                    self.mentions.append(Mention(shape.key_role, key))
            assert child_shape is not None
            self._outer = shape
            value = self.decode(child, child_shape, key)
            if value is not MISFIT:
                values[name] = value
            if known and known.removed:
                self._removed(key, shape, owner, known.fails_when_set and value is not None)
        if node.partial:
            return values
        missing = [n for n in shape.required if n not in node.entries and n not in meant]
        if missing:
            nouns = noun + "s" * (len(missing) > 1)
            message = f"{_name(owner)} needs the {nouns} {listed(missing, 'and')}"
            self._report(
                Fault.MISSING, owner.span, message, shape, owner, _add(missing, shape, owner)
            )
        for need in shape.needs:
            self._check_need(need, node, values, meant, shape, owner)
        return values

    def _unknown(
        self, key: Scalar, node: Mapping, shape: Shape, owner: Scalar, noun: str, meant: set[str]
    ) -> str:
        """Reports the key, and returns the one that was probably meant."""
        unused = [
            name for name in shape.properties if name not in node.entries and name not in meant
        ]
        # `ags` is as near to `tags` as to `args`, but only one of them takes its value.
        kind = {Mapping: "object", Sequence: "array"}.get(type(node.entries[key.text][1]))
        fitting = [name for name in unused if not kind or shape.properties[name].shape.takes(kind)]
        is_too_deep = key.text in self._outer.properties and owner.text in self._outer.properties
        match = None if is_too_deep else closest(key.text, fitting) or closest(key.text, unused)
        message = f"{_name(owner)} has no {noun} `{key.text}`"
        if match:
            message += f"; did you mean `{match}`?"
        elif is_too_deep:
            message += f"; it belongs beside {_name(owner)}, one level out"
        elif home := _home_of(key.text, shape):
            message += f"; it belongs under {listed(home)}"
        elif shape.properties:
            current = [name for name, known in shape.properties.items() if not known.removed]
            message += f"; it takes {listed(current, 'and')}"
        fault = Fault.MISSPELT if match and _is_needed(match, node, shape) else Fault.UNKNOWN
        fault = Fault.REFUSED if shape.others else fault
        self._report(
            fault,
            key.span,
            message,
            shape,
            owner,
            *respelling(key.text, match, unused, is_own=self._reader is Reader.SCRIPT),
        )
        return match or ""

    def _retired(self, key: Scalar, shape: Shape, owner: Scalar) -> None:
        advice, refused = shape.retired[key.text]
        message = f"Trailblaze {'refuses' if refused else 'ignores'} `{key.text}` here; {advice}"
        self._report(Fault.REFUSED if refused else Fault.UNKNOWN, key.span, message, shape, owner)

    def _removed(self, key: Scalar, shape: Shape, owner: Scalar, fails: bool) -> None:
        message = f"newer Trailblaze releases have removed `{key.text}` from {_name(owner)}"
        if fails:
            message += ", and fail the step when it is set"
        self._report(Fault.REMOVED, key.span, message, shape, owner)

    def _check_need(
        self, need: Need, node: Mapping, values: Json, meant: set[str], shape: Shape, owner: Scalar
    ) -> None:
        suffix = ""
        if need.when:
            key, wanted = need.when
            default = json.loads(shape.properties[key].default or "null")
            if values.get(key, None if key in node.entries or key in meant else default) != wanted:
                return
            suffix = f" when `{key}` is `{wanted}`"
        given = meant | {name for name in node.entries if values.get(name, name) is not None}
        if not any(given.issuperset(group) for group in need.groups):
            wanted_keys = joined([listed(group, "and") for group in need.groups])
            message = f"{_name(owner)} needs {wanted_keys}{suffix}"
            remedy = _add(
                [name for name in need.groups[0] if name not in node.entries], shape, owner
            )
            self._report(Fault.UNMET_NEED, owner.span, message, shape, owner, remedy)

    def _check_limits(self, value: Json, node: Node, shape: Shape, owner: Scalar) -> None:
        for limit, bound in shape.limits.items():
            if limit == "pattern":
                holds, demand = bool(re.search(bound, str(value))), "must match `{}`"
            else:
                compare, demand = _BOUNDS[limit]
                holds = compare(value, bound)
            if not holds:
                message = f"{_name(owner)} {demand.format(bound)}"
                self._report(Fault.OUT_OF_RANGE, node.span, message, shape, owner)

    def _one_of(self, node: Node, shape: Shape, owner: Scalar, noun: str) -> Json:
        """Takes the first option that fits, else explains the nearest one of the right kind."""
        wanted = {Mapping: "object", Sequence: "array"}.get(type(node))
        if shape.chosen_by and isinstance(node, Mapping):
            option = shape.options[shape.chosen_by not in node.entries]
            return self.decode(node, option, owner, noun)
        attempts: list[tuple[Decoder, Json]] = []
        for option in shape.variants():
            if option.options or not option.types:
                return to_json(node)
            if wanted is None or wanted in option.types:
                attempt = Decoder(self._reader, self._deferred)
                value = attempt.decode(node, option, owner, noun)
                if not attempt.mismatches:
                    attempts = [(attempt, value)]
                    break
                if wanted or (value is not MISFIT and self._reader is Reader.YAML):
                    attempts.append((attempt, value))
        if not attempts:
            return self._misfit(node, shape, owner)
        nearest, value = min(attempts, key=lambda attempt: len(attempt[0].mismatches))
        self.mismatches += nearest.mismatches
        self.mentions += nearest.mentions
        # Trailblaze fits nothing to a union in a script's input.
        return to_json(node) if self._reader is Reader.SCRIPT else value

    def _misfit(self, node: Node, shape: Shape, owner: Scalar) -> Json:
        variants = shape.variants()
        members = [_spell(m) for variant in variants for m in variant.enum or () if m is not None]
        types = [t for variant in variants if variant.enum is None for t in variant.types]
        expected = [f"`{member}`" for member in members]
        expected += [_TYPE_NAMES[t] for t in dict.fromkeys(types) if t in _TYPE_NAMES]
        message = f"{_name(owner)} must be {joined(expected) or 'null'}"
        remedies: tuple[Remedy, ...] = ()
        if not isinstance(node, Scalar) or node.kind is Kind.NULL:
            message += f", not {kind_of(node)}"
        elif ANY_TOKEN.search(node.text) and self._reader is not Reader.SCRIPT:
            message += "; Trailblaze reads it before it fills in tokens"
        elif "boolean" in types and (flag := _OLD_BOOLEANS.get(node.text.lower())):
            remedies = (Respell(node.text, flag, safe=True),)
        else:
            message += did_you_mean(node.text, members)
            remedies = respelling(
                node.text,
                closest(node.text, members),
                members,
                is_own=self._reader is Reader.SCRIPT,
            )
        self._report(Fault.INVALID, place(node, owner.span), message, shape, owner, *remedies)
        # Nothing checks a script's input when it runs, so it gets the value as written.
        return to_json(node) if self._reader is Reader.SCRIPT else MISFIT

    def _report(
        self, fault: Fault, span: Span, message: str, shape: Shape, owner: Scalar, *remedy: Remedy
    ) -> None:
        self.mismatches.append(Mismatch(fault, span, message, shape, owner, remedy))


def item_owner(item: Node, name: str) -> Scalar:
    """Stands in for the key of a value that has none: `name` is its subject in messages."""
    first = item
    if isinstance(item, Mapping) and item.entries:
        first, _ = next(iter(item.entries.values()))
    return Scalar(first.start, first.end, name, Kind.NULL)


def _name(owner: Scalar) -> str:
    return owner.text if owner.kind is Kind.NULL else f"`{owner.text}`"


def _add(names: list[str], shape: Shape, owner: Scalar) -> AddKeys:
    blanks = ((n, shape.properties[n].shape.blank()) for n in names if n in shape.properties)
    return AddKeys(tuple(blanks), is_owned=owner.kind is not Kind.NULL)


def _is_misspelt_field(key: Scalar, value: Node, node: Mapping, shape: Shape) -> bool:
    """Where other keys hold maps, as a waypoint's classifiers do, text under one is a field."""
    return (
        bool(shape.key_role and shape.properties)
        and isinstance(value, Scalar)
        and closest(key.text, shape.properties.keys() - node.entries.keys()) is not None
    )


def _spell(member: Json) -> str:
    return member if isinstance(member, str) else json.dumps(member)


def _is_needed(name: str, node: Mapping, shape: Shape) -> bool:
    """Whether the value cannot do without that key."""
    return name in shape.required or any(
        any(name in group for group in need.groups)
        and not any(node.entries.keys() >= set(group) for group in need.groups)
        and (need.when is None or need.when[0] not in node.entries)
        for need in shape.needs
    )


def _home_of(name: str, shape: Shape) -> list[str]:
    """The keys one level down that do take `name`, for a field written too high."""
    return [key for key, known in shape.properties.items() if name in known.shape.properties]
