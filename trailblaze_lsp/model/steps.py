"""One step of a trail, in the unified shape or the legacy one."""

from dataclasses import dataclass

from trailblaze_lsp.model.calls import Call, named_call, read_call, read_calls
from trailblaze_lsp.model.decoder import item_owner
from trailblaze_lsp.model.documents import read_part
from trailblaze_lsp.model.formats import trails as formats
from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar, Sequence, is_null
from trailblaze_lsp.text.findings import Code, Finding, Span, error

ALL_DEVICES = "all"


@dataclass(slots=True, eq=False)
class Step:
    """Its spans count from the start of the text it was parsed from, so it can move for free."""

    span: Span
    # Its first key, where an editor shows what concerns the whole step.
    heading: Span
    title: str
    # The recorded calls by classifier.
    slots: dict[str, list[Call]]
    findings: list[Finding]
    # The keys that the slots of a unified step stand under.
    slot_keys: tuple[Scalar, ...] = ()
    parses: bool = True


def read_step(node: Node, findings: list[Finding], tokens: bool) -> Step:
    """The step takes over `findings`, which hold any that parsing it gave."""
    owner = item_owner(node, "a step")
    values = read_part(node, formats.STEP, owner, findings, tokens=tokens) or {}
    slots = {
        name: read_calls(calls.items, findings) if isinstance(calls, Sequence) else []
        for name, (_, calls) in _recording(node).items()
    }
    return _finish(node, owner, values, slots, findings, _slot_keys(node))


def read_trailhead(key: Scalar, node: Node, tokens: bool) -> Step:
    findings: list[Finding] = []
    values = read_part(node, formats.TRAILHEAD, key, findings, tokens=tokens) or {}
    slots: dict[str, list[Call]] = {}
    for name, (slot_key, item) in _recording(node).items():
        slots[name] = []
        if isinstance(item, Sequence):
            message = "a trailhead records one call, not a list; remove the `- `"
            findings.append(error(item.span, Code.CALL_SHAPE, message))
        elif (not isinstance(item, Mapping) or item.entries) and (
            call := read_call(item, slot_key.span, findings)
        ):
            if call.extra_keys and not is_null(call.arguments):
                message = "a trailhead records one call; do the rest inside a scripted tool"
                findings.append(error(call.extra_keys[0].span, Code.CALL_SHAPE, message))
                call.extra_keys = ()
            slots[name].append(call)
    _check_recordable(node, values, slots, findings)
    span = Span(key.start, node.end)
    return Step(span, key.span, values.get("step", ""), slots, findings, _slot_keys(node))


def read_legacy_step(node: Node, classifier: str, tokens: bool) -> Step:
    findings: list[Finding] = []
    owner = item_owner(node, "a step")
    values = read_part(node, formats.LEGACY_STEP, owner, findings, tokens=tokens) or {}
    _, calls = _recording(node).get("tools", (None, None))
    slots = {classifier: read_calls(calls.items, findings)} if isinstance(calls, Sequence) else {}
    return _finish(node, owner, values, slots, findings)


def read_legacy_calls(key: Scalar, node: Node, classifier: str, tokens: bool) -> Step:
    """A legacy `tools` or `trailhead` item."""
    findings: list[Finding] = []
    calls: Node | None = node
    if key.text == "trailhead":
        read_part(node, formats.LEGACY_TRAILHEAD, key, findings, tokens=tokens)
        calls = node.get("tools") if isinstance(node, Mapping) else None
        has_calls = isinstance(calls, Sequence) and calls.items
        if isinstance(node, Mapping) and not (has_calls or "step" in node.entries or findings):
            message = "a trailhead needs `step`, or at least one call under `tools`"
            findings.append(error(key.span, Code.MISSING_KEY, message))
    slots = {classifier: read_calls(calls.items, findings)} if isinstance(calls, Sequence) else {}
    if key.text == "trailhead" and isinstance(node, Scalar) and not is_null(node):
        slots = {classifier: [named_call(node, Mapping(*node.span, {}), findings)]}
    return Step(Span(key.start, node.end), key.span, key.text, slots, findings)


def _recording(step: Node) -> dict[str, tuple[Scalar, Node]]:
    recording = step.get("recording") if isinstance(step, Mapping) else None
    return recording.entries if isinstance(recording, Mapping) else {}


def _slot_keys(step: Node) -> tuple[Scalar, ...]:
    return tuple(key for key, _ in _recording(step).values())


def _finish(
    node: Node,
    owner: Scalar,
    values: Json,
    slots: dict[str, list[Call]],
    findings: list[Finding],
    slot_keys: tuple[Scalar, ...] = (),
) -> Step:
    if isinstance(node, Mapping):
        titles = [key for name, (key, _) in node.entries.items() if name in ("step", "verify")]
        known = node.entries.keys() <= formats.STEP.properties.keys()
        if len(titles) > 1:
            message = "a step has `step` or `verify`, not both"
            findings.append(error(titles[1].span, Code.CONFLICTING_KEYS, message))
        elif not titles and known and not node.partial:
            message = "a step needs `step` or `verify`, saying what it does"
            findings.append(error(owner.span, Code.MISSING_KEY, message))
    _check_recordable(node, values, slots, findings)
    title = values.get("step") or values.get("verify") or ""
    return Step(node.span, owner.span, title, slots, findings, slot_keys)


def _check_recordable(
    node: Node, values: Json, slots: dict[str, list[Call]], findings: list[Finding]
) -> None:
    if values.get("recordable") is False and any(slots.values()) and isinstance(node, Mapping):
        message = "a step with `recordable: false` cannot have recorded calls"
        findings.append(error(node.entries["recordable"][0].span, Code.CONFLICTING_KEYS, message))
