"""Decides, before anything runs, which steps a request means and on which device."""

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.catalog.framework import DRIVER_BY_NAME
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.device import Device, device_for
from trailblaze_lsp.executor.messages import TrailRequest
from trailblaze_lsp.executor.outcome import FailedError, MisuseError, UnsupportedError
from trailblaze_lsp.model.arguments import read_arguments
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.steps import ALL_DEVICES, Step
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.text.findings import Code, Finding, first_error
from trailblaze_lsp.text.wording import did_you_mean, listed

# Trailblaze finds these only when it reaches the call.
_FOUND_WHEN_REACHED = (Code.RUNIF_SHAPE, Code.RUNIF_DEPTH)


def check_config(trail: Trail) -> None:
    """Raises what would stop Trailblaze from loading the trail, outside its steps."""
    if refusal := first_error(trail.findings):
        raise FailedError(refusal.message, refusal.span)
    for role, name in trail.mentions:
        if role == Names.DRIVER_NAME and name.text.upper() not in DRIVER_BY_NAME:
            advice = did_you_mean(name.text, DRIVER_BY_NAME, f"use {listed(DRIVER_BY_NAME)}")
            raise FailedError(
                f"there is no driver `{name.text}`{advice}", name.span.shifted(trail.config_base)
            )


def select_steps(trail: Trail, request: TrailRequest) -> list[PlacedStep]:
    numbers = [placed.number for placed in trail.steps]
    if not numbers:
        raise UnsupportedError("the trail has no steps")
    first = numbers[0] if request.first is None else request.first
    last = numbers[-1] if request.last is None else request.last
    for number in (first, last):
        if number not in numbers:
            raise MisuseError(
                f"the trail has no step {number}; its steps are {numbers[0]} to {numbers[-1]}"
            )
    if first > last:
        raise MisuseError(f"step {first} comes after step {last}")
    return [placed for placed in trail.steps if first <= placed.number <= last]


def choose_device(trail: Trail, chosen: list[PlacedStep], wanted: str | None) -> Device:
    declared, choices = (
        devices.declared_devices(trail.config),
        devices.device_choices(trail, chosen),
    )
    if wanted:
        slots = (slot for placed in trail.steps for slot in placed.step.slots)
        known = {*devices.recorded_devices(trail), ALL_DEVICES, *slots}
        classifier = classifier_of(wanted, known)
        # A real `android` device would report itself as the `android-phone` that was recorded.
        choices = [c for c in choices if classifier in devices.lineage(c)] or [classifier]
        choices = [classifier] if classifier in choices else choices
    if len(choices) > 1:
        raise MisuseError(
            f"the trail is recorded for {listed(choices, 'and')}; choose one with `-d`"
        )
    if choices[0] in dict(declared.configurations):
        raise UnsupportedError(
            f"`{choices[0]}` is a configuration of several devices, which this executor cannot bind"
        )
    return device_for(choices[0], declared, wanted)


def classifier_of(device: str, known: set[str]) -> str:
    """The classifier in `-d`, which may go on with `/` and an instance id."""
    classifier = device.partition("/")[0]
    classifier = classifier if classifier in known else classifier.lower()
    if classifier not in known and devices.platform_of(classifier) is None:
        names = sorted(known - {ALL_DEVICES} | DEFAULT_DRIVERS.keys())
        advice = did_you_mean(classifier, names, f"use {listed(names)}")
        raise MisuseError(f"there is no device `{classifier}`{advice}")
    return classifier


def slot_calls(step: Step, device: Device) -> list[Call] | None:
    """None for a step that has no recording for the device."""
    return step.slots.get(devices.closest_key(device.classifier, step.slots) or "")


def recorded_calls(steps: list[PlacedStep], device: Device) -> list[Call]:
    """Those inside `runIf` too."""
    return [call for placed in steps for call in walk(slot_calls(placed.step, device) or ())]


def skip_reason(trail: Trail, device: Device) -> str | None:
    reasons = {
        key: reason for key, reason in (trail.config.get("skip") or {}).items() if reason.strip()
    }
    return reasons.get(devices.closest_key(device.classifier, reasons) or "")


def load_error(step: Step, catalog: Catalog) -> Finding | None:
    """What would stop Trailblaze from loading the step. It reads the slots of all devices."""
    findings = [finding for finding in step.findings if finding.code not in _FOUND_WHEN_REACHED]
    for call in (call for calls in step.slots.values() for call in calls):
        if (tool := catalog.resolve(call.name)) and not tool.scripted:
            arguments = read_arguments(call, tool, dispatched=False, running=True)
            findings += [] if arguments.starts else arguments.findings
    return first_error(findings)
