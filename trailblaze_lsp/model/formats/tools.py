"""Tool files, trailhead files, legacy descriptors and a flat target's tools."""

from trailblaze_lsp.model.formats.parts import (
    FLAG,
    OPTIONAL_FLAG,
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
from trailblaze_lsp.model.shape import ANY, Retired

# What a `tools:` body came with. `rules` reports the body, and these only where it is absent.
BODY_KEYS = (
    "description",
    "parameters",
    "surface_to_llm",
    "is_recordable",
    "requires_host",
    "is_verification",
)

_TRAILHEAD = nullable(
    record(
        {
            "to": (nullable(naming(Names.WAYPOINT)), "The waypoint where it leaves the app."),
            "dynamic": (FLAG, "Its destination depends on its arguments."),
        }
    )
)
TOOL_FILE = record(
    {
        "id*": (TEXT, "The tool's name, as in the class's `@TrailblazeToolClass`."),
        "class": (nullable(naming(Names.KOTLIN_CLASS)), "The full name of its Kotlin class."),
        "trailhead": (_TRAILHEAD, "Marks the tool as a trailhead, in a `*.trailhead.yaml`."),
    },
    retired={
        **dict.fromkeys(BODY_KEYS, Retired("the tool's own source says this")),
        "tools": Retired("rewrite the calls as a scripted tool", refused=True),
    },
)

_RUNTIME = (nullable(one_of("inProcess", "subprocess")), "Where the script runs.")
_FLAGS = {
    "description": (OPTIONAL_TEXT, "What the tool does, for the agent."),
    "requiresHost": (OPTIONAL_FLAG, "It cannot run on a device."),
    "surfaceToLlm": (OPTIONAL_FLAG, "`false` hides it from the agent."),
    "isRecordable": (OPTIONAL_FLAG, "`false` records the calls that it makes in its place."),
    "sensitiveArgNames": (OPTIONAL_TEXTS, "The arguments to keep out of logs."),
    "_meta": (OPTIONAL_MAP, "Free values, and flags written as `trailblaze/<flag>`."),
}
_PARAMETER = record(
    {
        "type*": (TEXT, "A JSON Schema type, such as `string`."),
        "description": (OPTIONAL_TEXT, "What it is for."),
        "enum": (OPTIONAL_TEXTS, "The values that it may have."),
        "required": (FLAG, "`true` if left out."),
    }
)
_DESCRIBED_TOOL = {
    **_FLAGS,
    "inputSchema": (map_of(_PARAMETER), "The parameters by name. This is not JSON Schema."),
    "supportedPlatforms": (
        nullable(list_of(naming(Names.PLATFORM))),
        "Where it runs; everywhere if left out.",
    ),
}
_NAME = "The tool's name, which is also the script's export."
DESCRIPTOR = record(
    {
        "script*": (naming(Names.PATH_BESIDE), "The file that implements it."),
        "name": (nullable(naming(Names.OWN_TOOL)), _NAME),
        "runtime": _RUNTIME,
        "tools": (
            nullable(
                list_of(record({"name*": (naming(Names.OWN_TOOL), _NAME), **_DESCRIBED_TOOL}))
            ),
            "Several tools of one script, in place of `name`, `description` and `inputSchema`.",
        ),
        **_DESCRIBED_TOOL,
    }
)
FLAT_TOOL = record(
    {
        "script*": (naming(Names.PATH_IN_ROOT), "The file that implements it."),
        "name*": (naming(Names.OWN_TOOL), _NAME),
        "inputSchema": (OPTIONAL_MAP, "Its input, as JSON Schema."),
        "runtime": _RUNTIME,
        "trailhead": (_TRAILHEAD, "Marks the tool as a trailhead."),
        **_FLAGS,
    }
)
# The first argument of `trailblaze.tool`.
SPEC = record(
    {
        **{name: field for name, field in _FLAGS.items() if name != "_meta"},
        "supportedPlatforms": _DESCRIBED_TOOL["supportedPlatforms"],
        "supportedDrivers": (list_of(naming(Names.DRIVER_KEY)), "The drivers that it runs on."),
        "requiredClassifiers": (OPTIONAL_TEXTS, "What the device must be classified as."),
        "runtime": _RUNTIME,
        **dict.fromkeys(("inputSchema", "trailhead", "to", "teardown"), (ANY, "")),
    },
    retired={"requiresContext": Retired("every tool gets a context")},
)
