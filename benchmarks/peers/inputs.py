"""Tells the peers what we read from the workspace: a schema, typings, and calls as TypeScript."""

import json
from pathlib import Path

import yaml

from benchmarks.client import COMMAND
from benchmarks.commands import cli, spawn
from benchmarks.workspace import Workspace, write

_SCHEMA = Path(__file__).parents[2] / "schemas/trail.schema.json"
_ARGUMENTS = {
    "type": "object",
    "properties": {
        "query": {"type": "string", "description": "What to look for."},
        "count": {"type": "number", "description": "How many to take."},
        "size": {"enum": ["S", "M", "L"]},
    },
    "required": ["query"],
    "additionalProperties": False,
}


def write_schema(workspace: Workspace, path: Path) -> None:
    """With the scripted tools that the target can call, any other name is an error."""
    schema = json.loads(_SCHEMA.read_bytes())
    call = schema["definitions"]["ToolCall"]
    toolbox = ["toolbox", "-d", "web", "--target", workspace.target, "--format", "json"]
    for tool in json.loads(spawn([*COMMAND, *toolbox], workspace.root).stdout):
        if tool["kind"] != "framework":
            arguments = _ARGUMENTS if tool["parameters"] else {"type": "object"}
            call["properties"][tool["name"]] = {"description": tool["description"], **arguments}
    call["additionalProperties"] = False
    write(path, json.dumps(schema))


def write_typings(workspace: Workspace) -> None:
    cli(workspace, "typings", prints="written")


def write_project(workspace: Workspace, name: str, target: str, trails: list[Path]) -> Path:
    """A folder for `tsc -p`: the trailmap's tools, and a file of calls for each trail."""
    folder, tools = workspace.root / "projects" / name, workspace.trailmap(target) / "tools"
    config = {"extends": str(tools / "tsconfig.json"), "include": ["*.ts", f"{tools}/*.ts"]}
    write(folder / "tsconfig.json", json.dumps(config))
    for trail in trails:
        calls = [
            f"ctx.tools.{tool}({json.dumps(arguments)});\n"
            for step in yaml.load(trail.read_bytes(), yaml.CSafeLoader)["trail"]
            for call in step["recording"]["web"]
            for tool, arguments in call.items()
        ]
        head = 'import type { ToolContext } from "@trailblaze/scripting";\n'
        write(
            folder / f"{trail.stem}.ts", f"{head}declare const ctx: ToolContext;\n{''.join(calls)}"
        )
    return folder
