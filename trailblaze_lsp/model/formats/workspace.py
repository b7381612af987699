"""`trailblaze.yaml`, and our own `trailblaze-lsp.yaml`."""

from dataclasses import replace

from trailblaze_lsp.model.formats import runner_settings, session_settings
from trailblaze_lsp.model.formats.parts import (
    OPTIONAL_INTEGER,
    OPTIONAL_TEXT,
    TEXTS,
    list_of,
    map_of,
    naming,
    nullable,
    one_of,
    record,
)
from trailblaze_lsp.model.formats.tools import TOOL_FILE
from trailblaze_lsp.model.formats.trailmaps import TOOLSET
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.shape import ANY, OPEN_OBJECT, Retired, Shape
from trailblaze_lsp.text.findings import Severity

OFF = "off"

_REFERENCE = record({"ref*": (naming(Names.PATH_IN_CONFIG), "A file that holds the body.")})


def _entries(body: Shape) -> Shape:
    return list_of(Shape(options=(replace(_REFERENCE, strict=True), body), chosen_by="ref"))


WORKSPACE_CONFIG = record(
    {
        "targets": (
            list_of(naming(Names.TRAILMAP)),
            "The target trailmaps to load, with their dependencies; all if left out.",
        ),
        "defaults": (
            nullable(
                record(
                    {
                        "target": (nullable(naming(Names.TARGET)), "For trails that name none."),
                        "max-llm-calls": (OPTIONAL_INTEGER, "The agent's limit for one step."),
                        "llm": (OPTIONAL_TEXT, "Reserved."),
                    }
                )
            ),
            "What a run uses unless told otherwise.",
        ),
        "trails": (nullable(naming(Names.PATH_IN_ROOT)), "The folder that holds the trails."),
        "toolsets": (_entries(TOOLSET), "Toolsets, each inline or as `ref: path`."),
        "tools": (_entries(TOOL_FILE), "Kotlin tools, each inline or as `ref: path`."),
        "providers": (_entries(OPEN_OBJECT), "Model providers, each inline or as `ref: path`."),
        "llm": (ANY, "Model settings, which we do not check."),
    },
    retired={"trailmaps": Retired("every folder in trailmaps/ is found; `targets` chooses")},
)

SETTINGS = record(
    {
        "rules": (
            nullable(map_of(one_of(*map(str, Severity), OFF), keys=Names.RULE)),
            "By rule code, the severity to report it at, or `off`.",
        ),
        "extra_tools": (TEXTS, "Tools of a custom Trailblaze build. They take any arguments."),
        "extra_toolsets": (TEXTS, "Toolsets of a custom Trailblaze build."),
        "extra_trailmaps": (TEXTS, "Trailmaps of a custom Trailblaze build."),
        "config_dir": (
            nullable(naming(Names.PATH_BESIDE)),
            "The folder with trailblaze.yaml and trailmaps/, if it is not in a usual place.",
        ),
        **runner_settings.FIELDS,
        **session_settings.FIELDS,
    },
    strict=True,
)
