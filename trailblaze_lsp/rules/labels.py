"""`config.labels` and `config.generatedLabels`."""

import re
from collections.abc import Iterator

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.syntax.nodes import Mapping, Node
from trailblaze_lsp.text.findings import Code, Finding, misspelt, warning

_GENERATED = "generatedLabels"
_TYPE = re.compile(r"[a-z0-9][a-z0-9.-]*")
_MAX_NAME = 200
_FIELD_ORDER = ("type", "name", "when", "except", "survey", "reasoning")
_GENERATED_LINE = re.compile(r"- \{ [^\r\n]* \}")


def check_labels(trail: Trail, text: str) -> Iterator[Finding]:
    """Its spans are those of `trail.config_node`."""
    for key in ("labels", _GENERATED):
        labels, seen = trail.config_node.maps_in(key), list[tuple[str, ...]]()
        for label in labels:
            yield from _check_fields(label, key == _GENERATED)
            yield from _check_devices(label, trail)
            identity = tuple(_text(label, field) for field in ("type", "name", "survey"))
            if identity in seen:
                yield _invalid(label, "this label is listed twice; remove one")
            seen.append(identity)
        is_generated_form = seen == sorted(seen) and all(
            _is_generated_line(label, text, trail.config_base) for label in labels
        )
        if key == _GENERATED and not is_generated_form:
            yield _invalid(
                trail.config_node.key(key),
                "these are not as the survey command writes them: sorted, each on one line as "
                "`- { type: …, name: …, survey: … }`; run it again",
            )


def _check_fields(label: Mapping, is_generated: bool) -> Iterator[Finding]:
    if (kind := label.text_at("type")) and not _TYPE.fullmatch(ANY_TOKEN.sub("a", kind.text)):
        yield _invalid(kind, "a label's type has only lower-case letters, digits, `.` and `-`")
    name = label.text_at("name")
    if name and (name.text != name.text.strip() or not 0 < len(name.text) <= _MAX_NAME):
        yield _invalid(name, f"a label's name is 1 to {_MAX_NAME} characters, without outer spaces")
        return
    for field in ("name", "survey", "reasoning"):
        if (node := label.text_at(field)) and re.search("[\r\n]", node.text):
            yield _invalid(node, f"a label's `{field}` must be one line")
    if is_generated and not _text(label, "survey").strip():
        yield _invalid(label, "a generated label needs the `survey` that produced it")
    elif not is_generated and label.text_at("survey"):
        yield _invalid(label.key("survey"), "only generated labels have a `survey`; remove it")


def _check_devices(label: Mapping, trail: Trail) -> Iterator[Finding]:
    named = [node for field in ("when", "except") for node in label.texts_at(field)]
    if not named:
        return
    keys = [*(trail.config.get("devices") or ()), *(s for p in trail.steps for s in p.step.slots)]
    for members in dict(devices.declared_devices(trail.config).configurations).values():
        keys += [member.classifier for member in members]
    known = dict.fromkeys(name for key in keys for name in (key, *devices.lineage(key)))
    for node in named:
        if node.text not in known and not ANY_TOKEN.search(node.text):
            finding = _invalid(node, f"`{node.text}` is none of this trail's devices")
            yield misspelt(finding, node.text, known)


def _is_generated_line(label: Mapping, text: str, base: int) -> bool:
    fields = [name for name in _FIELD_ORDER if name in label.entries]
    line = _GENERATED_LINE.fullmatch(text, label.start + base - 2, label.end + base)
    return line is not None and fields == list(label.entries)


def _text(label: Mapping, field: str) -> str:
    return node.text if (node := label.text_at(field)) else ""


def _invalid(node: Node, message: str) -> Finding:
    return warning(node.span, Code.INVALID_LABEL, message)
