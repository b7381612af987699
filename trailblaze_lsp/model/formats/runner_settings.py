"""The keys of `trailblaze-lsp.yaml` that set up the executor's runners."""

from collections.abc import Mapping
from dataclasses import replace

from trailblaze_lsp.model.formats.parts import (
    FLAG,
    INTEGER,
    TEXT,
    TEXTS,
    Fields,
    list_of,
    map_of,
    one_of,
    record,
)
from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.syntax.nodes import Json

LOCAL, EMULATED, WRAPPED, PYTHON = "local", "emulated", "wrapped", "python"

_ARGV = replace(TEXTS, limits={"minItems": 1})
_PATTERNS = list_of(replace(TEXT, limits={"pattern": r"\S"}))
_COUNT = replace(INTEGER, limits={"minimum": 1})
_FUNCTION = replace(TEXT, limits={"pattern": r"^.+\.py:\w+$"})

_ENV = record(
    {
        "inherit": (
            Shape(options=(one_of("all", "none"), TEXTS)),
            "The variables that commands get: `all`, `none`, or names, which may hold `*`. "
            "The default is `all`, but `none` in an emulated shell.",
        ),
        "function": (_FUNCTION, "`file.py:name`, which takes the call and gives more variables."),
        "non_interactive": (FLAG, "Adds variables that turn off pagers, prompts and colour."),
        "set": (map_of(TEXT), "Variables to add. A call's own `environment` wins."),
    },
    strict=True,
)

_CHOICES: Fields = {
    "runner": (TEXT, "`local` (the default), `emulated`, or a name under `runners`."),
    "cwd": (TEXT, "Where commands start: absolute, from `~`, or relative to the workspace."),
    "env": (_ENV, "The environment of commands."),
}

_OVERRIDE = record(
    {"match*": (_PATTERNS, "The first words of the commands, such as `npm test`."), **_CHOICES},
    strict=True,
)

_SHOWN = record(
    {
        "max_characters": (_COUNT, "30000 by default."),
        "max_lines": (_COUNT, "2000 by default."),
        "head_percent": (
            replace(INTEGER, limits={"minimum": 0, "maximum": 100}),
            "How much is taken from the start, and not the end; 20 by default.",
        ),
    },
    strict=True,
)

_COMMANDS = record(
    {
        **_CHOICES,
        "overrides": (list_of(_OVERRIDE), "Other choices for some commands; the first match wins."),
        "expand_home": (FLAG, "Expands `~` in a call's `workingDir`, which Trailblaze does not."),
        "allow": (_PATTERNS, "Only commands that start with these words may run."),
        "deny": (_PATTERNS, "Commands that start with these words may not run."),
        "before_run": (_FUNCTION, "`file.py:name`, which may rewrite or refuse each call."),
        "authorize": (_FUNCTION, "`file.py:name`, which must give True for a call to run."),
        "timeout_seconds": (_COUNT, "For a call without `timeoutSeconds`; 600 by default."),
        "kill_grace_seconds": (
            Shape(("number",), limits={"minimum": 0, "maximum": 600}),
            "The time between SIGTERM and SIGKILL; 2 by default.",
        ),
        "max_capture_bytes": (_COUNT, "A command that prints more is stopped; 10 MiB by default."),
        "shown": (_SHOWN, "How much of a long output the log shows. Scripts get all of it."),
    },
    strict=True,
)

_SHELL = (_ARGV, "Runs a `runCommand` line, as `[bash, -c]` does.")

# The keys of each type of runner.
RUNNER_KEYS: dict[str, Fields] = {
    LOCAL: {"shell": _SHELL},
    EMULATED: {
        "files": (map_of(TEXT), "Emulated: text by path, relative to `/workspace`."),
        "mounts": (map_of(TEXT), "Emulated: by path, a real folder to show and never change."),
        "max_commands": (_COUNT, "Emulated: the limit for one call; 10000 by default."),
        "max_loop_iterations": (_COUNT, "Emulated: the limit for one loop; 10000 by default."),
    },
    WRAPPED: {
        "prefix*": (
            _ARGV,
            "Wrapped: what goes before each command. `{cwd}` is its folder, and an item "
            "with `{env}` is repeated for the name of each variable in the call's `environment`.",
        ),
        "inner": (TEXT, "Wrapped: the runner that starts the prefix; `local` by default."),
        "failure_codes": (
            list_of(INTEGER),
            "Wrapped: exit codes that mean that the prefix itself failed; `[125]` by default.",
        ),
        "shell": _SHELL,
    },
    PYTHON: {"factory*": (_FUNCTION, "Python: `file.py:name`, which gives a Runner when called.")},
}

_RUNNER = record(
    {
        "type*": (one_of(*RUNNER_KEYS), "The kind of runner, which decides its other keys."),
        **{key.rstrip("*"): field for keys in RUNNER_KEYS.values() for key, field in keys.items()},
    },
    strict=True,
)

_CLI = record(
    {
        "enabled": (
            FLAG,
            "True by default, but false if `commands` confines commands, which the CLI would not.",
        ),
        "command": (_ARGV, "How to start it; `[trailblaze]` by default."),
        "run_options": (TEXTS, "More options for `trailblaze run`, such as `--no-daemon`."),
        "timeout_seconds": (_COUNT, "600 by default."),
    },
    strict=True,
)

FIELDS: Fields = {
    "commands": (_COMMANDS, "Where, how and whether `exec` and `runCommand` run."),
    "runners": (map_of(_RUNNER), "Runners for `commands` to name."),
    "trailblaze_cli": (_CLI, "The Trailblaze CLI, which runs the steps that cannot run here."),
}


def runner_id(values: Mapping[str, Json]) -> str:
    """The runner of every command that no override picks out."""
    return str(values.get("commands", {}).get("runner", LOCAL))


def confines_commands(values: Mapping[str, Json]) -> bool:
    """Whether the settings keep a command from anything that Trailblaze would let it do."""
    section = values.get("commands", {})
    return bool(section.keys() & {"allow", "deny", "before_run", "authorize"}) or any(
        values.get("runners", {}).get(name := choice.get("runner", LOCAL), {"type": name})["type"]
        != LOCAL
        or choice.get("env", {}).get("inherit", "all") != "all"
        for choice in (section, *section.get("overrides", ()))
    )
