"""Follows `switchDevice` through a trail, to know which device each call runs on."""

from typing import NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.devices import DeclaredDevices, Member
from trailblaze_lsp.catalog.drivers import Drivers
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.steps import Step
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.syntax.nodes import Mapping, Scalar

SWITCH = "switchDevice"

# For each configuration of a trail, the members that may be active.
Active = tuple[tuple[Member, ...], ...]


class Stretch(NamedTuple):
    """Calls of one slot that run in one place."""

    slot: str
    calls: list[Call]
    # The targets that may be in force; None stands for the trail's own.
    targets: tuple[str | None, ...]
    drivers: Drivers


def starting_members(declared: DeclaredDevices) -> Active:
    return tuple(members[:1] for _, members in declared.configurations)


def follow_switches(
    step: Step, active: Active, declared: DeclaredDevices
) -> tuple[list[Stretch], Active]:
    configurations = dict(declared.configurations)
    # A configuration also replays the slots of its members' classifiers.
    every_target = (None, *(m.target for members in configurations.values() for m in members))
    stretches = [
        Stretch(slot, calls, every_target, devices.drivers_of_slot(slot, (*step.slots,), declared))
        for slot, calls in step.slots.items()
        if slot not in configurations
    ]
    after = []
    for (name, members), current in zip(declared.configurations, active, strict=True):
        for call in step.slots.get(name, ()):
            switches = [each for each in walk([call]) if each.name == SWITCH]
            if switches and call.conditional:
                current = members
            drivers = frozenset[str]().union(*(member.drivers for member in current))
            stretches.append(Stretch(name, [call], tuple(m.target for m in current), drivers))
            if call.name == SWITCH:
                wanted = switched_to(call)
                current = tuple(m for m in members if wanted and m.name == wanted.text) or members
        # The agent, or another slot, may switch too.
        after.append(current if name in step.slots else members)
    return stretches, tuple(after)


def stretches_of(trail: Trail, near: int | None = None) -> list[tuple[int, Stretch]]:
    """Every stretch of the trail, with the base of its spans; or those of the step `near`."""
    declared = devices.declared_devices(trail.config)
    active, found = starting_members(declared), list[tuple[int, Stretch]]()
    for _, base, step in trail.steps:
        is_wanted = near is None or step.span.start <= near - base <= step.span.end
        if is_wanted or active:
            stretches, active = follow_switches(step, active, declared)
            found += [(base, stretch) for stretch in stretches if is_wanted]
    return found


def switched_to(call: Call) -> Scalar | None:
    return call.arguments.text_at("name") if isinstance(call.arguments, Mapping) else None
