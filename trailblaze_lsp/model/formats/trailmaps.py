"""Manifests, flat targets and toolsets."""

from trailblaze_lsp.model.formats.parts import (
    FLAG,
    INTEGER,
    OPTIONAL_TEXT,
    OPTIONAL_TEXTS,
    TEXT,
    TEXTS,
    list_of,
    map_of,
    naming,
    nullable,
    record,
)
from trailblaze_lsp.model.formats.tools import FLAT_TOOL
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.shape import Retired, Shape


def _names(role: str) -> Shape:
    return nullable(list_of(naming(role)))


_PLATFORM = record(
    {
        "app_ids": (OPTIONAL_TEXTS, "The app's package or bundle ids, in order of preference."),
        "tool_sets": (_names(Names.TOOLSET), "The toolsets offered here, in place of inherited."),
        "tools": (_names(Names.TOOL), "Single tools to offer here, beside the toolsets."),
        "excluded_tools": (_names(Names.TOOL), "Tools hidden from the agent. They still replay."),
        "always_shown_tools": (_names(Names.TOOL), "Tools that the agent is always shown."),
        "drivers": (_names(Names.DRIVER_KEY), "The drivers meant, in place of the key's own."),
        "base_url": (OPTIONAL_TEXT, "The web app's address."),
        "min_build_version": (OPTIONAL_TEXT, "The oldest build of the app that is supported."),
        "icon": (OPTIONAL_TEXT, "The app's icon on this platform."),
    },
    name="Platform",
)
_PLATFORMS = nullable(map_of(_PLATFORM, keys=Names.DRIVER_KEY))
_ELECTRON = record(
    {
        "command": (OPTIONAL_TEXT, "The program to start."),
        "cdpUrl": (OPTIONAL_TEXT, "The debugging address of an app that is already running."),
        "args": (TEXTS, "Its arguments."),
        "env": (map_of(TEXT), "Environment variables to add."),
        "cdpPort": (INTEGER, "The debugging port."),
        "cdpTimeoutSeconds": (INTEGER, "How long to wait for that port."),
        "headless": (FLAG, "Start it without a window."),
    }
)
_ANDROID_TEST = record(
    {
        "test_app_id*": (TEXT, "The package of the test APK."),
        "fq_test_name*": (TEXT, "The test class that hosts the driver."),
        "clear_data_before_trailhead": (FLAG, "Clear the app's data before each trailhead."),
    }
)
_TARGET_FIELDS = {
    "display_name*": (TEXT, "The app's name for people."),
    "platforms": (_PLATFORMS, "The platforms that the app runs on. Write `{}` to inherit all."),
    "icon": (OPTIONAL_TEXT, "The app's icon."),
    "has_custom_ios_driver": (FLAG, "The build supplies an iOS driver of its own."),
    "electron": (nullable(_ELECTRON), "How to start the app on the Electron driver."),
    "android_test": (nullable(_ANDROID_TEST), "The in-process Android driver's test APK."),
}
_TARGET = record(
    {
        **_TARGET_FIELDS,
        "id": (OPTIONAL_TEXT, "The name that trails use, if it is not the trailmap's id."),
        "tools": (_names(Names.OWN_TOOL), "Own scripted tools. All are offered without this."),
        "system_prompt_file": (
            nullable(naming(Names.PATH_IN_TRAILMAP)),
            "A file of instructions for the agent.",
        ),
        "device_classifier": (
            OPTIONAL_TEXT,
            "A `trailblaze.deviceClassifier` export that names this target's devices.",
        ),
    },
    retired={"system_prompt": Retired("move the text to a `system_prompt_file`", refused=True)},
)
_MEMORY = (
    nullable(
        map_of(record({"description": (OPTIONAL_TEXT, "What it holds.")}), keys=Names.MEMORY_KEY)
    ),
    "Documents the memory keys that these tools use.",
)
MANIFEST = record(
    {
        "id*": (TEXT, "The trailmap's id, which is also its folder's name."),
        "target": (nullable(_TARGET), "The app under test. Without it, this is a library."),
        "dependencies": (
            list_of(naming(Names.TRAILMAP)),
            "Whose exports and defaults this trailmap gets. Not even `trailblaze` is implied.",
        ),
        "exports": (_names(Names.OWN_TOOL), "The own scripted tools that dependents may call."),
        "defaults": (_PLATFORMS, "What dependents inherit, by platform."),
        "platforms": (_PLATFORMS, "For a library: what its own tools call, by platform."),
        "toolsets": (list_of(naming(Names.PATH_IN_TRAILMAP)), "The files of its toolsets."),
        "memory": _MEMORY,
        "trail_validation": (
            nullable(record({"exempt": (OPTIONAL_TEXT, "Why, in words.")})),
            "Keeps this target's recorded calls from failing `check`.",
        ),
        "waypoints": (TEXTS, "Has no effect: every file in waypoints/ is loaded."),
        "trails": (TEXTS, "Has no effect."),
    },
    retired={
        **dict.fromkeys(("use", "extend", "replace"), Retired("list it under `dependencies`")),
        "routes": Retired("describe screens as waypoints"),
        "mcp_servers": Retired("write scripted tools under tools/"),
    },
)
FLAT_TARGET = record(
    {
        "id*": (TEXT, "The name that trails use."),
        **_TARGET_FIELDS,
        "system_prompt": (OPTIONAL_TEXT, "Instructions for the agent."),
        "tools": (nullable(list_of(FLAT_TOOL)), "Its scripted tools."),
        "allow_runtime_tool_source": (FLAG, "Accept tool source that arrives at run time."),
    }
)
TOOLSET = record(
    {
        "id*": (TEXT, "The name that `tool_sets` lists."),
        "description": (TEXT, "What its tools are for."),
        "tools": (
            list_of(naming(Names.TOOL)),
            "Kotlin tools, and scripted tools that a descriptor names.",
        ),
        "platforms": (_names(Names.DRIVER_KEY), "The platforms that it applies on."),
        "drivers": (_names(Names.DRIVER_KEY), "Further drivers. With neither key, it is all."),
        "always_enabled": (FLAG, "Join every target whose driver fits."),
        "memory": _MEMORY,
    }
)
