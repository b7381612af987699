"""Waypoints."""

from dataclasses import replace

from trailblaze_lsp.model.formats.parts import (
    INTEGER,
    OPTIONAL_TEXT,
    TEXT,
    list_of,
    naming,
    nullable,
    record,
)
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.shape import ANY, Retired, Shape


def waypoint_format(selector: Shape) -> Shape:
    """The selector grammar is framework data."""
    conditions = list_of(
        record(
            {
                "selector": (selector, "The elements to look for."),
                "description": (OPTIONAL_TEXT, "What they show about the screen."),
                "minCount": (replace(INTEGER, limits={"minimum": 1}), "How many; 1 if left out."),
            },
            name="Condition",
        )
    )
    example = record(
        {
            "file*": (naming(Names.PATH_BESIDE), "The captured screen."),
            "capturedAt": (OPTIONAL_TEXT, "When it was captured."),
            "source": (OPTIONAL_TEXT, "The run that it came from."),
            "device": (ANY, "The device that it came from."),
        }
    )
    route = "The address or deep link of the screen."
    variant = record(
        {
            "required": (conditions, "What must be on the screen."),
            "forbidden": (conditions, "What must not be."),
            "route": (OPTIONAL_TEXT, route),
            "example": (nullable(example), "A capture of the screen."),
        }
    )
    misplaced = Retired("move it under a classifier, such as `android`", refused=True)
    root = record(
        {
            "id*": (TEXT, "The screen's name, such as `shop/cart`."),
            "description": (TEXT, "What the screen is."),
            "route": (TEXT, route),
        },
        retired={
            **dict.fromkeys(("required", "forbidden"), misplaced),
            "platforms": Retired("each classifier is a key of its own", refused=True),
        },
    )
    return replace(root, others=variant, key_role=Names.CLASSIFIER)
