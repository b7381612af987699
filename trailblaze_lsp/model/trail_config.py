"""The rules within a trail's `config` that its format cannot state."""

import json
import re
from collections.abc import Iterator

from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.syntax.nodes import (
    Json,
    Mapping,
    Node,
    Scalar,
    is_null,
    is_opaque,
    place,
    scalars_in,
    to_json,
)
from trailblaze_lsp.text.findings import Code, Finding, error, warning

ARG_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

_ARG_TYPES: dict[str, type] = {"integer": int, "boolean": bool, "array": list, "object": dict}
_NOT_ON_A_CONFIGURATION = ("driver", "classifier", "target", "locale", "requiresHost")


def check_config(node: Mapping, values: dict[str, Json]) -> Iterator[Finding]:
    for key, declaration in node.entries_at("args"):
        yield from _check_arg(key, declaration, (values.get("args") or {}).get(key.text))
    for key, device in node.maps_at("devices"):
        yield from _check_device(key, device)
    for key, value in node.entries_at("metadata"):
        for null in filter(is_null, scalars_in(value)):
            message = 'metadata cannot be null; write `""` or remove it'
            yield error(place(null, key.span), Code.INVALID_VALUE, message)


def fit_arg(value: Json, type_name: str) -> Json:
    """The value as an arg of a type other than `string`; None if it is not one."""
    if isinstance(value, str):
        try:
            text = value.lower() if type_name == "boolean" else value
            value = int(text) if type_name == "integer" else json.loads(text)
        except ValueError:
            return None
    return value if type(value) is _ARG_TYPES[type_name] else None


def _check_arg(key: Scalar, node: Node, values: Json) -> Iterator[Finding]:
    if not ARG_NAME.fullmatch(key.text):
        message = "an arg's name has only letters, digits and `_`, and starts with no digit"
        yield error(key.span, Code.INVALID_VALUE, message)
    if not isinstance(node, Mapping) or not isinstance(values, dict):
        return
    default = node.get("default")
    if default and is_null(default):
        message = "a `default` cannot be null; remove it to make the arg required"
        yield error(place(default, node.key("default").span), Code.INVALID_VALUE, message)
        return
    if values.get("required") is (default is not None):
        message = "an arg is required exactly when it has no `default`; remove `required`"
        yield error(node.key("required").span, Code.CONFLICTING_KEYS, message)
    type_name = values.get("type", None if "type" in node.entries else "string")
    if default and type_name and not is_opaque(default) and not _fits(default, type_name):
        message = f"this default is not of type `{type_name}`, so a run must override it"
        yield warning(default.span, Code.INVALID_VALUE, message)


def _fits(default: Node, type_name: str) -> bool:
    if isinstance(default, Scalar) and (type_name == "string" or ANY_TOKEN.search(default.text)):
        return True
    return type_name != "string" and fit_arg(to_json(default), type_name) is not None


def _check_device(key: Scalar, node: Mapping) -> Iterator[Finding]:
    members = node.get("devices")
    if not isinstance(members, Mapping):
        if (classifier := node.text_at("classifier")) and classifier.text != key.text:
            message = f"a single device's classifier is its key, `{key.text}`; remove this"
            yield error(classifier.span, Code.CONFLICTING_KEYS, message)
        return
    if not members.entries:
        message = "a configuration needs at least one device"
        yield error(node.key("devices").span, Code.MISSING_KEY, message)
    for name in filter(node.text_at, _NOT_ON_A_CONFIGURATION):
        message = f"a configuration has only `devices` and `description`, not `{name}`"
        yield error(node.key(name).span, Code.CONFLICTING_KEYS, message)
