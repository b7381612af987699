"""What an editor needs to know before a run: trails, their steps and inputs, and tools."""

from pathlib import Path

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.executor.reach import reachable
from trailblaze_lsp.ide import runnable
from trailblaze_lsp.ide.tool_facts import tool_facts
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.run_inputs import inputs_of
from trailblaze_lsp.server.run_options import File
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json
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
            tool_facts(tool)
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
    return {
        "kind": "trail",
        "title": trail.config.get("title"),
        "target": catalog.trailmap.manifest.target_id,
        "devices": devices.recorded_devices(trail) or devices.device_choices(trail, trail.steps),
        **inputs_of(trail, catalog, project.sources),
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
