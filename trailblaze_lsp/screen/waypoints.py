"""What a waypoint asks of a screen."""

from collections.abc import Iterator
from typing import NamedTuple

from trailblaze_lsp.catalog.devices import lineage
from trailblaze_lsp.screen.written import selector_value
from trailblaze_lsp.syntax.nodes import Json, Mapping, Scalar, to_json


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


def written_conditions(waypoint: Mapping, classifier: str) -> Iterator[tuple[Scalar, Condition]]:
    """The same from the file, each with its `selector` key. Those with an error are left out."""
    for name in ("required", "forbidden"):
        lists = (waypoint.maps_in(key, name) for key in lineage(classifier))
        for entry in next(filter(None, lists), ()):
            key, node = entry.entries.get("selector", (None, None))
            count = to_json(given) if (given := entry.get("minCount")) else 1
            selector = selector_value(key, node) if key and node else None
            if key and selector is not None and isinstance(count, int):
                yield key, Condition(selector, None, count, name == "forbidden")
