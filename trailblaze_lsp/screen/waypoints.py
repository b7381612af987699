"""What a waypoint asks of a screen."""

from typing import NamedTuple

from trailblaze_lsp.catalog.devices import lineage
from trailblaze_lsp.syntax.nodes import Json


class Condition(NamedTuple):
    # None matches nothing.
    selector: dict[str, Json] | None
    description: str | None
    min_count: int
    is_forbidden: bool

    def is_met_by(self, count: int) -> bool:
        return count == 0 if self.is_forbidden else count >= self.min_count


def conditions_for(waypoint: dict[str, Json], classifier: str) -> list[Condition] | None:
    """Each list is the closest variant's that has one. None if no variant fits the device."""
    variants = [waypoint[key] for key in lineage(classifier) if isinstance(waypoint.get(key), dict)]
    if not variants:
        return None
    return [
        Condition(
            entry.get("selector"),
            entry.get("description"),
            entry.get("minCount", 1),
            name == "forbidden",
        )
        for name in ("required", "forbidden")
        for entry in next((variant[name] for variant in variants if variant.get(name)), ())
    ]
