"""Writes some steps of a trail as a trail of their own."""

import json
from collections.abc import Iterable

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.trail import Trail, read_whole
from trailblaze_lsp.syntax.nodes import Json, Node, to_json
from trailblaze_lsp.text.findings import Code, first_error


def excerpt(text: str, numbers: range, classifier: str, platform: str) -> str:
    """Has the trail's config without `skip`. A trailhead becomes a plain step.

    Values are copied as written, so a `{{NAME}}` stays a token and its value stays off the disk.
    The calls go under `platform`: a slot that the CLI did not match would hand them to its agent.
    """
    trail = read_whole(text, tokens=True)
    recordings = _recordings(trail, numbers, classifier)
    is_legacy = any(finding.code is Code.LEGACY_TRAIL for finding in trail.findings)
    config = [
        _copy(text, key, value, to_column=4 if is_legacy else 2)
        for name, (key, value) in trail.config_node.entries.items()
        if name != "skip"
    ]
    lines = ["- config:" if is_legacy else "config:", *config] if config else []
    lines += [] if is_legacy else ["trail:"]
    for number, calls in recordings.items():
        lines += (
            ["- tools:"]
            if is_legacy
            else [f"- step: Step {number}", "  recording:", f"   {platform}:"]
        )
        for call in calls:
            lines += ["   -", _copy_call(text, call)]
    # A block scalar that ends the file without a line break must not gain one.
    is_cut_off = recordings[numbers[-1]][-1].arguments.end == len(text) and text[-1] != "\n"
    written = "\n".join(lines) + ("" if is_cut_off else "\n")
    again = read_whole(written, tokens=True)
    copies = [calls for placed in again.steps for calls in placed.step.slots.values()]
    if first_error(again.findings) or _values(copies) != _values(recordings.values()):
        raise UnsupportedError("the step cannot be written as a trail of its own")
    return written


def _recordings(trail: Trail, numbers: range, classifier: str) -> dict[int, list[Call]]:
    steps = {placed.number: placed.step for placed in trail.steps if placed.number in numbers}
    recordings = {}
    for number, step in steps.items():
        if (slot := devices.closest_key(classifier, step.slots)) is None:
            raise UnsupportedError(f"step {number} has no recording for `{classifier}`")
        if step.slots[slot]:
            recordings[number] = step.slots[slot]
    if numbers[-1] not in recordings:
        raise UnsupportedError(f"step {numbers[-1]} has no calls before its tokens are filled in")
    return recordings


def _values(recordings: Iterable[list[Call]]) -> Json:
    return [[(call.name, to_json(call.arguments) or {}) for call in calls] for calls in recordings]


def _copy_call(text: str, call: Call) -> str:
    # A legacy trailhead may be a bare name.
    if call.arguments.span == call.key.span:
        return f"    {json.dumps(call.name)}: {{}}"
    return _copy(text, call.key, call.arguments, to_column=4)


def _copy(text: str, key: Node, value: Node, to_column: int) -> str:
    """Moves an entry's lines alike, so that its key stands at `to_column`."""
    column = key.start - text.rfind("\n", 0, key.start) - 1
    first, *rest = text[key.start : value.end].split("\n")
    shift = to_column - column
    moved = [
        " " * max(len(line) - len(line.lstrip(" ")) + shift, to_column) + line.lstrip(" ")
        for line in rest
    ]
    return "\n".join([" " * to_column + first, *moved]).rstrip(" ").removesuffix("\n")
