"""Trails, unified and legacy."""

from dataclasses import replace

from trailblaze_lsp.model.formats.parts import (
    CALL,
    CALLS,
    FLAG,
    INTEGER,
    OPTIONAL_FLAG,
    OPTIONAL_INTEGER,
    OPTIONAL_MAP,
    OPTIONAL_TEXT,
    OPTIONAL_TEXTS,
    TEXT,
    list_of,
    map_of,
    naming,
    nullable,
    one_of,
    record,
)
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.shape import ANY, Retired, Shape

_ARG_TYPE = one_of("string", "integer", "boolean", "array", "object")
_ARG = record(
    {
        "type": (_ARG_TYPE, "The type of its value; `string` if left out."),
        "description": (OPTIONAL_TEXT, "What the arg is for."),
        "default": (ANY, "Its value when a run gives none. An arg without one is required."),
        "required": (FLAG, "Only restates whether there is a `default`."),
    }
)
_DRIVER = nullable(naming(Names.DRIVER_NAME))
_TARGET = nullable(naming(Names.TARGET))
_MEMBER_FIELDS = {
    "classifier": (nullable(naming(Names.CLASSIFIER)), "Which kind of device this member is."),
    "driver": (_DRIVER, "The driver that runs on this device."),
    "target": (_TARGET, "The target of a configuration's member, over `config.target`."),
    "description": (OPTIONAL_TEXT, "A note for authors and the agent."),
}
_MEMBER = record(
    _MEMBER_FIELDS,
    retired={
        "devices": Retired("configurations do not nest", refused=True),
        "locale": Retired("set it on a single device instead", refused=True),
        "requiresHost": Retired("several devices always run from the host", refused=True),
    },
)
_DEVICE = record(
    {
        **_MEMBER_FIELDS,
        "locale": (OPTIONAL_TEXT, "The device's language, such as `es` or `fr-CA`."),
        "requiresHost": (OPTIONAL_FLAG, "Never run this device's part as an on-device test."),
        "devices": (
            nullable(map_of(nullable(_MEMBER))),
            "Makes this entry a configuration of named devices. The first starts active.",
        ),
    }
)
_LABEL_DEVICES = nullable(list_of(naming(Names.SLOT)))
_LABELS = nullable(
    list_of(
        record(
            {
                "type*": (TEXT, "The kind of label, such as `journey`: lower case, `.` and `-`."),
                "name*": (TEXT, "Which one: a single line of up to 200 characters."),
                "when": (_LABEL_DEVICES, "The trail's devices that it holds on; all if left out."),
                "except": (_LABEL_DEVICES, "The trail's devices that it does not hold on."),
                "survey": (OPTIONAL_TEXT, "The survey rule that generated it."),
                "reasoning": (OPTIONAL_TEXT, "Why it holds."),
            }
        )
    )
)
_CONFIG_FIELDS = {
    "id": (OPTIONAL_TEXT, "The trail's identifier in reports."),
    "title": (OPTIONAL_TEXT, "Its name in reports."),
    "description": (OPTIONAL_TEXT, "What it tests."),
    "target": (_TARGET, "The target trailmap, which decides the tools that it can call."),
    "priority": (OPTIONAL_TEXT, "A priority of your own, such as `P1`."),
    "context": (OPTIONAL_TEXT, "Background that the agent is given for every step."),
    "tags": (OPTIONAL_TEXTS, "Words to select trails by."),
    "memory": (
        nullable(map_of(TEXT, keys=Names.MEMORY_KEY)),
        "Initial values for `{{name}}` tokens. `--memory` and `--secret` override them.",
    ),
    "args": (
        nullable(map_of(Shape(options=(_ARG_TYPE, _ARG)))),
        "The trail's parameters, read as `{{args.name}}` and given with `--arg`.",
    ),
    "metadata": (OPTIONAL_MAP, "Values of your own, copied into reports."),
}
CONFIG = record(
    {
        **_CONFIG_FIELDS,
        "devices": (
            nullable(map_of(Shape(options=(_DRIVER, _DEVICE)), keys=Names.CLASSIFIER)),
            "The devices that the trail runs on, by classifier, and configurations of several.",
        ),
        "skip": (
            nullable(map_of(TEXT, keys=Names.SLOT)),
            "By classifier, the reason not to run the trail there.",
        ),
        "labels": (_LABELS, "What the trail covers, as decided by its authors."),
        "generatedLabels": (_LABELS, "What its runs showed. The survey command writes these."),
    },
    retired={
        "locale": Retired("set it on a device under `devices`", refused=True),
        "driver": Retired("pin a driver on a device under `devices`"),
        "platform": Retired("the recordings and `devices` say which platforms it runs on"),
        "source": Retired("keep such notes under `metadata`"),
        "electron": Retired("it belongs to the target in trailmap.yaml"),
    },
)

_STEP_FIELDS = {
    "step": (TEXT, "What to do, in words. The agent follows it where nothing is recorded."),
    "verify": (TEXT, "What must hold, in words. It stands in place of `step`."),
    "recordable": (FLAG, "`false` leaves the step to the agent on every run."),
    "maxRetries": (INTEGER, "How often the agent may retry."),
}
STEP = record(
    {
        **_STEP_FIELDS,
        "recording": (
            map_of(CALLS, keys=Names.SLOT),
            "By classifier, the calls to replay. A device takes the closest; `[]` does nothing.",
        ),
    },
    strict=True,
)
TRAILHEAD = record(
    {
        "step*": (TEXT, "The starting state, in words."),
        "recordable": _STEP_FIELDS["recordable"],
        "maxRetries": _STEP_FIELDS["maxRetries"],
        "recording": (
            map_of(CALL, keys=Names.SLOT),
            "By classifier, the one call that gets there; `{}` does nothing.",
        ),
    },
    strict=True,
    retired={"verify": Retired("a trailhead has only `step`", refused=True)},
)
TRAIL = record(
    {
        "config": (CONFIG, "The trail's target, devices, args and description."),
        "trailhead": (TRAILHEAD, "Brings the app to a known state before the first step."),
        "trail": (list_of(STEP), "The steps, in order."),
    },
    strict=True,
)

LEGACY_CONFIG = record(
    {
        **_CONFIG_FIELDS,
        "skip": (OPTIONAL_TEXT, "The reason not to run the trail."),
        "platform": (nullable(naming(Names.PLATFORM)), "The platform that it was recorded on."),
        "driver": (OPTIONAL_TEXT, "The driver that it was recorded with."),
        "source": (OPTIONAL_MAP, "Where the trail came from."),
        "electron": (OPTIONAL_MAP, "How to start an Electron app."),
    }
)
LEGACY_STEP = record(
    {
        **_STEP_FIELDS,
        "maxRetries": (OPTIONAL_INTEGER, _STEP_FIELDS["maxRetries"][1]),
        "recording": (nullable(record({"tools*": (CALLS, "The calls.")})), "What to replay."),
    }
)
LEGACY_TRAILHEAD = Shape(
    options=(
        naming(Names.TOOL),
        record(
            {
                "step": (OPTIONAL_TEXT, "The starting state, in words."),
                "tools": (CALLS, "The calls that get there."),
                "maxRetries": (OPTIONAL_INTEGER, _STEP_FIELDS["maxRetries"][1]),
            }
        ),
    )
)
LEGACY_ITEM = record(
    {
        "config": (LEGACY_CONFIG, "The trail's target and description. It comes first."),
        "trailhead": (LEGACY_TRAILHEAD, "A tool's name, or the calls that start the trail."),
        "prompts": (list_of(LEGACY_STEP), "Steps."),
        "tools": (CALLS, "Calls that belong to no step."),
    },
    strict=True,
)
ANY_TRAIL = Shape(options=(TRAIL, list_of(LEGACY_ITEM)))


def _shallow(shape: Shape) -> Shape:
    """The keys alone, for a reader that goes on to take each part by itself."""
    parts = {
        name: known._replace(shape=list_of(ANY) if known.shape.items else ANY)
        for name, known in shape.properties.items()
    }
    return replace(shape, properties=parts)


TRAIL_KEYS, LEGACY_ITEM_KEYS = _shallow(TRAIL), _shallow(LEGACY_ITEM)
