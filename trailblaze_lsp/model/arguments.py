"""What Trailblaze makes of a call's arguments, and how much each mismatch matters there."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from trailblaze_lsp.model.calls import Call, stray_key_message
from trailblaze_lsp.model.decoder import ANY_TOKEN, Decoder, Fault, Mismatch
from trailblaze_lsp.model.roles import Mention
from trailblaze_lsp.model.scalars import Reader
from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar, is_null, is_opaque
from trailblaze_lsp.syntax.yaml_masks import LOAD_TOKEN
from trailblaze_lsp.text.findings import Code, Finding, Severity, error, warning
from trailblaze_lsp.text.remedies import EmptyArguments

_CODES = {
    Fault.UNKNOWN: Code.UNKNOWN_ARGUMENT,
    Fault.MISSPELT: Code.UNKNOWN_ARGUMENT,
    Fault.MISSING: Code.MISSING_ARGUMENT,
    Fault.UNMET_NEED: Code.MISSING_ARGUMENT,
    Fault.INVALID: Code.INVALID_ARGUMENT,
    Fault.OUT_OF_RANGE: Code.INVALID_ARGUMENT,
    Fault.REMOVED: Code.DEPRECATED,
    Fault.DEFERRED: Code.LOAD_TOKEN,
}
_KEY_FAULTS = (Fault.UNKNOWN, Fault.MISSPELT, Fault.MISSING)
_RUN_TIME_FAULTS = (Fault.UNMET_NEED, Fault.OUT_OF_RANGE)


class Arguments(NamedTuple):
    values: dict[str, Json]
    findings: list[Finding]
    # True when the errors are ones that the tool raises itself, so that it counts as having run.
    starts: bool = True
    mentions: Sequence[Mention] = ()


def read_arguments(call: Call, tool: Tool, *, dispatched: bool, running: bool = False) -> Arguments:
    """`dispatched` is for a call made by `runIf`, a script or the `tool` command.

    Until a trail is `running`, a token may still become any value.
    """
    node, findings = call.arguments, list[Finding]()
    if is_null(node) and not tool.scripted and not dispatched:
        if call.extra_keys:
            stray = call.extra_keys[0]
            refusal = error(stray.span, Code.CALL_SHAPE, stray_key_message(call.key, node, stray))
        else:
            message = f"`{call.name}` needs a map of arguments; write `{{}}` for none"
            refusal = error(call.key.span, Code.CALL_SHAPE, message, EmptyArguments())
        return Arguments({}, [refusal], starts=False)
    for stray in call.extra_keys:
        message = f"Trailblaze drops this: {stray_key_message(call.key, node, stray)}"
        findings.append(warning(stray.span, Code.EXTRA_CALL_KEY, message))
    if is_opaque(node) or call.conditional:
        return Arguments({}, findings)
    if is_null(node):
        node = Mapping(node.start, node.end, {}, partial=bool(call.extra_keys))
    reader = Reader.SCRIPT if tool.scripted else Reader.JSON if dispatched else Reader.YAML
    decoder = Decoder(reader, _deferred(reader, running))
    values = decoder.decode(node, tool.input, call.key, "argument")
    starts = True
    for mismatch in decoder.mismatches:
        severity = _severity(mismatch, tool, keys_checked=dispatched and mismatch.owner is call.key)
        if tool.sensitive and _is_stray_text(mismatch, node):
            message = (
                f"this is no argument of `{call.name}`; is a quote, or a space after `:`, missing?"
            )
            mismatch = mismatch._replace(message=message, remedy=())
        findings.append(_finding(mismatch, severity, dropped=not tool.scripted))
        starts &= severity is not Severity.ERROR or mismatch.fault in _RUN_TIME_FAULTS
    return Arguments(values, findings, starts, decoder.mentions)


def read_selector(key: Scalar, node: Node, shape: Shape, *, running: bool = False) -> Arguments:
    """The `selector` of a `runIf` condition."""
    decoder = Decoder(Reader.JSON, _deferred(Reader.JSON, running))
    values = decoder.decode(node, shape, key, "field")
    findings = [
        _finding(m, Severity.WARNING if m.fault is Fault.UNKNOWN else Severity.ERROR, dropped=True)
        for m in decoder.mismatches
    ]
    return Arguments(values, findings, mentions=decoder.mentions)


def _is_stray_text(mismatch: Mismatch, arguments: Node) -> bool:
    """An unknown key with no value may be a piece of a secret, which no message repeats."""
    entries = arguments.entries.values() if isinstance(arguments, Mapping) else ()
    is_unknown = mismatch.fault in (Fault.UNKNOWN, Fault.MISSPELT)
    return is_unknown and any(
        key.span == mismatch.span and is_null(value) for key, value in entries
    )


def _deferred(reader: Reader, running: bool) -> re.Pattern[str] | None:
    if reader is Reader.SCRIPT:
        return ANY_TOKEN
    return None if running else LOAD_TOKEN if reader is Reader.YAML else ANY_TOKEN


def _severity(mismatch: Mismatch, tool: Tool, keys_checked: bool) -> Severity:
    if mismatch.fault is Fault.REMOVED:
        return Severity.HINT
    # A dispatched call has its top-level keys checked, unless it is to a script that declares none.
    if keys_checked and mismatch.fault in _KEY_FAULTS:
        return Severity.WARNING if tool.scripted and not tool.input.properties else Severity.ERROR
    if tool.scripted or mismatch.fault in (Fault.UNKNOWN, Fault.DEFERRED):
        return Severity.WARNING
    return Severity.ERROR


def _finding(mismatch: Mismatch, severity: Severity, dropped: bool) -> Finding:
    message = mismatch.message
    if dropped and mismatch.fault is Fault.UNKNOWN and severity is Severity.WARNING:
        problem, separator, advice = message.partition("; ")
        message = f"{problem}, so Trailblaze ignores it{separator}{advice}"
    return Finding(mismatch.span, _CODES[mismatch.fault], severity, message, mismatch.remedy)
