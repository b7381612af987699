"""What a selector can say about a node, and how a person would name it."""

import re
from functools import cache
from typing import NamedTuple

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.screen.aria import INTERACTIVE_ROLES
from trailblaze_lsp.screen.patterns import literal
from trailblaze_lsp.screen.screens import HIDDEN
from trailblaze_lsp.screen.tree import IDENTITIES, ScreenNode

_MORE_IDS = {"web": ("cssSelector",), "androidAccessibility": ("composeTestTag", "uniqueId")}
_FIELD_KINDS = re.compile("EditText|TextField|textbox|searchbox|combobox|spinbutton|slider")
_NOT_WRITABLE = re.compile(r"\$\{|\{\{|\A(?i:null|true|false)\Z")
_SHOWN_LENGTH = 60


class Traits(NamedTuple):
    """A dialect's selector fields, by what they say."""

    ids: tuple[str, ...]
    texts: tuple[str, ...]
    kind: str


@cache
def traits_of(dialect: str) -> Traits:
    identity = IDENTITIES[dialect]
    known = framework.selector_shape().properties[dialect].shape.all_properties()

    def fields(*names: str) -> tuple[str, ...]:
        return tuple(name if name in known else f"{name}Regex" for name in names)

    texts = sorted(fields(*identity.texts), key=lambda name: name != "textRegex")
    return Traits(
        fields(identity.id, *_MORE_IDS.get(dialect, ())), tuple(texts), *fields(identity.kind)
    )


def shown(node: ScreenNode, field: str) -> str | None:
    """The node's text for a selector's field, unless it is blank or a secret."""
    value = node.value_for(field)
    return value if isinstance(value, str) and value.strip() and value != HIDDEN else None


def written(node: ScreenNode, field: str) -> str | None:
    """The value of that field which matches the node."""
    if (value := shown(node, field)) is None:
        return None
    return literal(value) if field.endswith("Regex") else value if is_writable(value) else None


def is_writable(text: str) -> bool:
    """Whether a trail can hold it as it is, where there is no regex to escape it in."""
    return text.isprintable() and not _NOT_WRITABLE.search(text)


def kind_of(node: ScreenNode) -> str:
    return (shown(node, traits_of(node.dialect).kind) or "element").rpartition(".")[2]


def is_control(node: ScreenNode) -> bool:
    fields = node.fields
    is_clickable = fields.get("isClickable") or fields.get("clickable")
    return bool(is_clickable or fields.get("ariaRole") in INTERACTIVE_ROLES)


def takes_input(node: ScreenNode) -> bool:
    return bool(node.fields.get("isEditable") or _FIELD_KINDS.search(kind_of(node)))


def first_shown(node: ScreenNode, fields: tuple[str, ...]) -> str | None:
    return next(filter(None, (shown(node, field) for field in fields)), None)


def label_of(node: ScreenNode) -> str:
    """Such as `Button "Sign in"`, on one line."""
    ids, texts, _ = traits_of(node.dialect)
    if text := first_shown(node, texts):
        return f'{kind_of(node)} "{shortened(text)}"'
    if name := first_shown(node, ids):
        return f"{kind_of(node)} {shortened(name.rpartition(':id/')[2])}"
    inner = next(filter(None, (first_shown(each, texts) for each in node.descendants())), None)
    return f'{kind_of(node)} around "{shortened(inner)}"' if inner else kind_of(node)


def shortened(text: str) -> str:
    printable = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
    line = " ".join(printable.split())
    return line if len(line) <= _SHOWN_LENGTH else line[: _SHOWN_LENGTH - 1] + "…"
