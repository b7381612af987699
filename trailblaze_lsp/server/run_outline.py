"""What an editor needs to know before a run: trails, their steps and inputs, and tools."""

import os
from pathlib import Path

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.memory import arg_settings
from trailblaze_lsp.executor.reach import reach_of, reachable, token_keys
from trailblaze_lsp.ide import runnable, signatures
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.run_options import File
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json, Mapping, scalars_in
from trailblaze_lsp.workspace.kinds import FileKind


def list_trails(server: Server) -> Json:
    project, workspace = server.project, server.workspace
    uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
    paths = {
        path for root in filter(None, map(path_of, uris)) for path in project.files_under(root)
    }
    spellings = {document.path: document.uri for document in server.documents.values()}
    return [
        {"uri": spellings.get(path) or Path(path).as_uri()}
        for path in sorted(paths)
        if project.locate(path).kind is FileKind.TRAIL
    ]


def describe(server: Server, file: File) -> Json:
    project, trail = server.project, file.trail
    if trail is None:
        catalog = project.script_catalog(file.path)
        tools = [
            _tool(tool)
            | {
                "range": to_lsp.range_of(span, file.lines),
                "memory": reachable([tool.name], catalog, project.sources).reads,
            }
            for tool, span in runnable.tools_in(project, file.path)
            if catalog
        ]
        return {"kind": "script", "tools": tools} if catalog else None
    snapshot = project.snapshot(project.locate(file.path).workspace)
    catalog = snapshot.target(trail.config.get("target")).catalog
    declared = (trail.config.get("args") or {}).items()
    return {
        "kind": "trail",
        "title": trail.config.get("title"),
        "target": catalog.trailmap.manifest.target_id,
        "devices": devices.recorded_devices(trail) or devices.device_choices(trail, trail.steps),
        "args": [_arg(name, arg_settings(entry)) for name, entry in declared],
        "memory": _memory(server, trail, catalog),
        "steps": [_step(placed, trail, file) for placed in trail.steps],
    }


def _step(placed: PlacedStep, trail: Trail, file: File) -> Json:
    calls = [
        {"tool": tool, "slot": slot, "depth": depth, "range": to_lsp.range_of(name, file.lines)}
        for tool, slot, depth, name, _ in runnable.calls_of(placed)
    ]
    return {
        "step": placed.number,
        "title": placed.step.title,
        "range": to_lsp.range_of(placed.span, file.lines),
        "devices": devices.device_choices(trail, [placed]) if placed.step.slots else [],
        "calls": calls,
    }


def _arg(name: str, settings: dict[str, Json]) -> Json:
    return {
        "name": name,
        "type": settings["type"],
        "required": settings.get("default") is None,
        "default": settings.get("default"),
        "description": settings.get("description") or "",
    }


def _memory(server: Server, trail: Trail, catalog: Catalog) -> Json:
    slots = (calls for placed in trail.steps for calls in placed.step.slots.values())
    calls = [call for recorded in slots for call in walk(recorded)]
    reach = reach_of(calls, catalog, server.project.sources)
    in_config = token_keys(scalar.text for scalar in scalars_in(trail.config_node))
    secret = {key for call in calls for key in _secret_keys(call, catalog)}
    sources = dict.fromkeys(reach.writes, "step") | dict.fromkeys(
        trail.config.get("memory") or (), "config"
    )
    return [
        {
            "key": key,
            "source": "environment" if key in os.environ or key == "CWD" else sources.get(key),
            "secret": key in secret,
        }
        for key in dict.fromkeys((*in_config, *reach.reads))
    ]


def _secret_keys(call: Call, catalog: Catalog) -> list[str]:
    tool = catalog.resolve(call.name)
    if tool is None or not isinstance(call.arguments, Mapping):
        return []
    return token_keys(
        scalar.text
        for name, (_, value) in call.arguments.entries.items()
        if tool.sensitive & {name, EVERY_ARGUMENT}
        for scalar in scalars_in(value)
    )


def _tool(tool: Tool) -> dict[str, Json]:
    args = [
        {
            "name": name,
            "type": signatures.type_text(known.shape),
            "required": name in tool.input.required,
            "secret": bool(tool.sensitive & {name, EVERY_ARGUMENT}),
            "description": known.doc,
        }
        for name, known in tool.input.properties.items()
    ]
    return {"name": tool.name, "description": tool.description, "args": args}
