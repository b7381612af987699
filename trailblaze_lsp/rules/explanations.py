"""What each code means. docs/rules.md, SARIF output and the settings' schema come from here."""

from typing import NamedTuple

from trailblaze_lsp.text.codes import Code


class Explanation(NamedTuple):
    group: str
    # The usual severity; `meaning` gives the exceptions.
    severity: str
    meaning: str


# fmt: off
_GROUPS: dict[str, dict[Code, tuple[str, str]]] = {
    "Any YAML file": {
        Code.UNREADABLE_FILE: ("error", "The file is not UTF-8, or cannot be opened."),
        Code.YAML_SYNTAX: ("error", "Bad YAML, a second document, a key that is tagged or not "
            "text, or nesting past 100 levels."),
        Code.YAML_ALIAS: ("error", "An anchor or alias; reported once for the file."),
        Code.DUPLICATE_KEY: ("error", "A key appears twice in one map."),
        Code.EMPTY_FILE: ("error", "No content. A blank `trailblaze.yaml` is fine, and one with "
            "only comments is a warning."),
        Code.UNKNOWN_KEY: ("warning", "Trailblaze drops the key. An error where it refuses the "
            "file instead: at a trail's root, in a step, in place of a required key, and for keys "
            "such as `config.locale`."),
        Code.MISSING_KEY: ("error", "A required key is absent."),
        Code.INVALID_VALUE: ("error", "The wrong kind of value, or an illegal name. Quotes do not "
            "change a value's type, and `yes` is not a boolean. A warning for an arg's `default` "
            "of another type, and for `max-llm-calls` below 1."),
        Code.CONFLICTING_KEYS: ("error", "Keys that exclude each other, such as `step` and "
            "`verify`, or a legacy item out of order."),
        Code.INVALID_PATH: ("error", "The file is missing, does not load, or lies outside its "
            "trailmap. A warning for `trails`."),
        Code.DEPRECATED: ("hint", "A tool, an argument or a form that newer releases deprecate or "
            "remove."),
    },
    "Workspaces and trailmaps": {
        Code.WORKSPACE_LAYOUT: ("warning", "Both configuration folders at one root, or a trailmap "
            "that would load if there were a `trailblaze.yaml`."),
        Code.UNKNOWN_TARGET: ("warning", "No such target, so Trailblaze uses the default. An "
            "error under `targets`, and on a configuration's member."),
        Code.UNKNOWN_DEPENDENCY: ("error", "No such trailmap, or its manifest does not load."),
        Code.DEPENDENCY_CYCLE: ("error", "A dependency leads back here. A warning unless this is "
            "a target with platforms."),
        Code.TRAILMAP_ID: ("error", "The `id` is not the folder's name, or a target's id has "
            "other characters than letters, digits, `_` and `-`."),
        Code.LIBRARY_CONTENT: ("error", "A trailmap with no `target` has waypoints or a trailhead "
            "file."),
        Code.WAYPOINT_EXAMPLE_MISMATCH: ("warning", "The waypoint's own example capture lacks a "
            "`required` selector, or has a `forbidden` one."),
        Code.NAMING: ("hint", "An id that is not lowerCamelCase, or a listed tool without the "
            "prefix `<id>_`."),
        Code.UNKNOWN_TOOLSET: ("error", "No such toolset. A warning outside a target's own "
            "platforms, and while some toolset's file does not load."),
        Code.UNKNOWN_DRIVER: ("error", "No such driver or platform. A warning in a library's "
            "sections, in `defaults` and in a tool's spec."),
        Code.NOT_OWN_TOOL: ("error", "`target.tools`, `exports` or a descriptor names no scripted "
            "tool of its own. A warning for exports that nothing depends on, and while a tool's "
            "file does not load."),
        Code.LIBRARY_EXPORT: ("warning", "A trailmap with no `target` exports tools, which some "
            "releases refuse."),
        Code.EXPORT_CLASH: ("error", "Two dependencies export one name that this target lacks. A "
            "warning in a library."),
        Code.MEMORY_KEY: ("warning", "A documented memory key has an illegal name or no "
            "description, or is declared twice."),
        Code.UNKNOWN_CLASSIFIER: ("warning", "A near miss of a stock classifier or of a "
            "configuration, a device called `driver`, or a `device_classifier` that nothing "
            "exports."),
        Code.UNLISTED_TOOLSET: ("hint", "A toolset's file is not under its manifest's "
            "`toolsets`."),
    },
    "Tool files and descriptors": {
        Code.DUPLICATE_TOOL: ("error", "A trailmap defines or lists one scripted tool twice."),
        Code.NAME_CLASH: ("error", "A descriptor has the name of a Kotlin tool or of another "
            "descriptor. A warning for a `.ts` tool named like a Kotlin tool."),
        Code.DUPLICATE_ID: ("warning", "Two files define one tool or toolset; the last wins."),
        Code.RETIRED_TOOL_BODY: ("error", "A tool written as a `tools:` list of calls."),
        Code.MISPLACED_FILE: ("warning", "A file in a folder where it is not read. A hint for any "
            "shortcut."),
        Code.TOOL_ID_MISMATCH: ("error", "The `id` is not the name in the class's "
            "`@TrailblazeToolClass`."),
    },
    "Trails": {
        Code.LEGACY_TRAIL: ("warning", "The list-shaped trail that newer releases refuse."),
        Code.RETIRED_DRIVER: ("warning", "A pinned driver that newer releases refuse."),
        Code.UNKNOWN_DEVICE: ("error", "`switchDevice` names no member. A warning as a `runIf` "
            "condition, and in a trail with no configuration."),
        Code.INVALID_LABEL: ("warning", "A label that `trailblaze check` refuses."),
        Code.ARGS_TOKEN: ("warning", "An `args.` token that is undeclared or malformed, even in a "
            "comment. An error if malformed in a call of a trail with args."),
        Code.MISINDENTED: ("warning", "A line of a step is out of step with the others, and that "
            "leaves a key empty. It is valid YAML, with another meaning."),
        Code.LOAD_TOKEN: ("warning", "A `{{NAME}}` that is unquoted, or stands for a number, "
            "boolean or enum, so that only an environment variable can fill it."),
    },
    "Calls": {
        Code.CALL_SHAPE: ("error", "Not `name: {arguments}`. Only a scripted tool may leave out "
            "the map."),
        Code.EXTRA_CALL_KEY: ("warning", "A second key in one list item, which Trailblaze drops."),
        Code.UNKNOWN_TOOL: ("error", "The trailmap cannot reach the tool; the message says why. A "
            "warning where the tool may exist after all, and in a list of names."),
        Code.UNDECLARED_TOOLSET: ("warning", "A scripted framework tool, such as `openUrl`, whose "
            "toolset the trailmap does not declare."),
        Code.UNTYPED_TOOL: ("hint", "The tool runs, but Trailblaze generates no type for it "
            "unless its toolset is declared."),
        Code.WRONG_PLATFORM: ("warning", "The tool does not run on the slot's platform or driver. "
            "An error under a manifest's `platforms`."),
        Code.UNKNOWN_ARGUMENT: ("varies", "An argument or selector field that the tool does not "
            "take."),
        Code.MISSING_ARGUMENT: ("varies", "A required argument is absent."),
        Code.INVALID_ARGUMENT: ("varies", "The wrong type, an unknown enum value, or a value out "
            "of range."),
        Code.SELECTOR_DIALECT: ("warning", "A selector for another platform, or `androidMaestro` "
            "on a pinned accessibility driver."),
        Code.INVALID_REGEX: ("warning", "Not a Java regex. A selector then matches only that "
            "exact text, and `exec` fails."),
        Code.URL_WITHOUT_SCHEME: ("warning", "A `web_navigate` URL with no scheme, which names a "
            "file that is not there."),
        Code.BATCH_ARGUMENT: ("warning", "Windows would refuse this argument of a `.bat` or "
            "`.cmd` file."),
        Code.LITERAL_LAUNCH_ARGUMENT: ("warning", "Text in `ios_openApp`'s `arguments` that is "
            "not exactly one memory token, which stops a recording from being saved."),
    },
    "`runIf`": {
        Code.RUNIF_SHAPE: ("error", "An unknown or missing key, a condition without exactly one "
            "of `selector` and `tool`, or a branch that is not a list of calls."),
        Code.RUNIF_DEPTH: ("error", "More than two nested, counting one used as a condition."),
        Code.RUNIF_DRIVER: ("error", "It stands where only Compose or Revyl can run."),
        Code.REPEATED_RUNIF: ("hint", "Another trail of the workspace has the same one."),
    },
    "Scripts": {
        Code.TOOL_DECLARATION: ("error", "A type argument or a spec that Trailblaze's analyzer "
            "refuses. A warning for what it drops: a spec field that is unknown or no literal, or "
            "a tool that it does not find."),
        Code.UNAVAILABLE_API: ("warning", "An in-process tool uses `process`, `URL`, "
            "`setTimeout` or another global that it lacks. An error for a `node:` import in a "
            "file of one tool."),
        Code.NO_ENVIRONMENT: ("warning", "`ctx.env`, which does not exist."),
        Code.IMPOSSIBLE_HOST: ("warning", "`ctx.host.os` or `arch` is compared with a value that "
            "it never has."),
        Code.RECURSIVE_TOOL: ("error", "An in-process tool calls itself."),
        Code.UNUSED_TOOL: ("hint", "No trail, script, toolset or system prompt mentions the tool, "
            "and it is not exported."),
    },
    "After a run in the editor": {
        Code.RUN_FAILED: ("error", "This call failed."),
        Code.RUN_UNSUPPORTED: ("warning", "This call or step cannot run here."),
        Code.STALE_SELECTOR: ("warning", "`nodeSelector` matched nothing, and only `ref` found the "
            "element."),
    },
}
# fmt: on

EXPLANATIONS = {
    code: Explanation(group, *about)
    for group, rules in _GROUPS.items()
    for code, about in rules.items()
}
