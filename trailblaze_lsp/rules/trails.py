"""A trail's findings. They are remembered by step, so that a keystroke checks one step."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.members import SWITCH, Active, follow_switches, starting_members
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.steps import Step
from trailblaze_lsp.model.tokens import arg_tokens
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.rules.calls import check_calls
from trailblaze_lsp.rules.devices import check_classifier, check_devices, check_switches
from trailblaze_lsp.rules.labels import check_labels
from trailblaze_lsp.rules.repeated_run_ifs import Copy, copies_in
from trailblaze_lsp.rules.scope import CallScope, File, Unchecked, error_if
from trailblaze_lsp.syntax.nodes import scalars_in
from trailblaze_lsp.syntax.yaml_indents import find_stray_indent
from trailblaze_lsp.syntax.yaml_parser import is_well_formed
from trailblaze_lsp.text.edits import line_end
from trailblaze_lsp.text.findings import Code, Finding, Span, in_order, misspelt, warning

# A flow-style trail may have all its steps on one line.
_MAX_INDENT = 200
_parses = partial(is_well_formed, tokens=True)


class _Setting(NamedTuple):
    """Everything outside a step that its findings depend on."""

    target: str | None
    devices: DeclaredDevices
    generation: int


class _Checked(NamedTuple):
    findings: list[Finding]
    unchecked: list[Unchecked]
    run_ifs: list[Copy]
    # The members that are active after the step.
    active: Active


class TrailChecker:
    """For one file, through its edits."""

    def __init__(self) -> None:
        self._setting: _Setting | None = None
        self._steps: dict[tuple[Step, Active], _Checked] = {}

    def check(self, file: File) -> tuple[list[Finding], list[Copy]]:
        copies: list[Copy] = []
        trail = file.project.sources.trail(file.path)
        declared = devices.declared_devices(trail.config)
        setting = _Setting(trail.config.get("target"), declared, file.project.generation)
        known, self._steps = self._steps if setting == self._setting else {}, {}
        self._setting = setting
        findings, active = (
            [*trail.findings, *_check_outline(trail, file)],
            starting_members(declared),
        )
        for placed in trail.steps:
            _, base, step = placed
            key = step, active
            checked = self._steps[key] = known.get(key) or _check_step(
                placed, active, setting, file
            )
            active = checked.active
            if checked.findings or checked.unchecked:
                findings += [finding.shifted(base) for finding in checked.findings]
                file.unchecked.extend(checked.unchecked)
            if checked.run_ifs:
                copies += [copy.shifted(base) for copy in checked.run_ifs]
        return findings, copies


def structure_findings(trail: Trail) -> list[Finding]:
    """For a trail with no place on disk, and so no catalog."""
    placed = [finding.shifted(base) for _, base, step in trail.steps for finding in step.findings]
    return in_order(trail.findings + placed)


def _check_outline(trail: Trail, file: File) -> Iterator[Finding]:
    if not trail.parses:
        file.unchecked.append(Unchecked.BROKEN_FILE)
        return
    text = file.project.files.read(file.path)
    for finding in (*check_devices(trail, file), *check_labels(trail, text)):
        yield finding.shifted(trail.config_base)
    yield from _check_arg_tokens(trail, text)
    is_doubted = file.snapshot.target(trail.config.get("target")).doubt
    if is_doubted and any(placed.step.slots for placed in trail.steps):
        file.unchecked.append(Unchecked.NO_TARGET)


def _check_step(placed: PlacedStep, active: Active, setting: _Setting, file: File) -> _Checked:
    step, file = placed.step, file._replace(unchecked=[])
    findings = list(step.findings)
    text = file.project.files.read(file.path)
    # From the start of its first line, for its indent.
    start, end = placed.span
    start -= len(text[max(start - _MAX_INDENT, 0) : start].rpartition("\n")[2])
    written = text[start:end]
    if step.slots and (stray := find_stray_indent(written, _parses)):
        span = Span(stray.offset, line_end(written, stray.offset)).shifted(start - placed.base)
        message = f"this line is out of step, which leaves a key empty; {stray.advice}"
        findings.append(warning(span, Code.MISINDENTED, message))
    if not step.parses:
        file.unchecked.append(Unchecked.BROKEN_STEP)
    for key in step.slot_keys:
        findings += check_classifier(key, setting.devices)
    stretches, after = follow_switches(step, active, setting.devices)
    for _, calls, targets, here in stretches:
        catalogs, doubt = file.snapshot.targets(setting.target, targets)
        findings += check_calls(calls, CallScope(file, catalogs, here, doubt))
    if SWITCH in written:
        findings += check_switches(step, setting.devices)
    return _Checked(findings, file.unchecked, copies_in(step), after)


def _check_arg_tokens(trail: Trail, text: str) -> Iterator[Finding]:
    declared = [key.text for key, _ in trail.config_node.entries_at("args")]
    for token in arg_tokens(text):
        if not token.is_well_formed:
            message = "an `args.` token is a dotted path of names, never an expression"
            finding = warning(token.span, Code.ARGS_TOKEN, message)
            yield error_if(declared and _is_argument(token.span, trail), finding)
        elif token.name not in declared:
            finding = warning(token.name_span, Code.ARGS_TOKEN, f"there is no arg `{token.name}`")
            yield misspelt(finding, token.name, declared, "declare it under `config.args`")


def _is_argument(span: Span, trail: Trail) -> bool:
    def holds(call: Call, base: int) -> bool:
        return any(s.start <= span.start - base < s.end for s in scalars_in(call.arguments))

    return any(
        holds(call, base)
        for _, base, step in trail.steps_touching(span)
        for calls in step.slots.values()
        for call in walk(calls)
    )
