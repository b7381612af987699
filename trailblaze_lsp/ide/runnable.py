"""The steps that an editor offers to run, and on which devices."""

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.model.trail import PlacedStep, Trail


def recorded_steps(trail: Trail) -> list[PlacedStep]:
    return [placed for placed in trail.steps if placed.step.slots]


def step_at(trail: Trail, line_start: int, line_end: int) -> PlacedStep | None:
    """The step that a line is part of."""
    return next(
        (p for p in trail.steps if p.span.start <= line_end and line_start <= p.span.end), None
    )


def devices_for(trail: Trail, number: int) -> list[str]:
    """More than one only if the author has to choose."""
    return devices.device_choices(trail, [p for p in trail.steps if p.number == number])
