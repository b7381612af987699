"""Runs one tool, named in a request or by its file."""

import os
from dataclasses import replace

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor import plan
from trailblaze_lsp.executor.device import Device, device_for
from trailblaze_lsp.executor.dispatcher import Dispatcher, call_of
from trailblaze_lsp.executor.handover import Handover
from trailblaze_lsp.executor.history import TRAIL
from trailblaze_lsp.executor.messages import Report, Status, ToolRequest
from trailblaze_lsp.executor.outcome import MisuseError, RunError, report_of
from trailblaze_lsp.executor.runners.protocol import Stop
from trailblaze_lsp.executor.scope import scope_of
from trailblaze_lsp.executor.sessions import Sessions
from trailblaze_lsp.model.calls import walk
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.text.wording import listed
from trailblaze_lsp.workspace.files import normalise
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.snapshot import Snapshot


def run_tool(request: ToolRequest, project: Project, sessions: Sessions, stop: Stop) -> Report:
    home = os.path.dirname(request.path) if request.path else normalise(request.cwd)
    snapshot = project.snapshot(project.workspace_of(home))
    catalog = _catalog(request, project, snapshot)
    tool = _tool(request, catalog, snapshot)
    joined = sessions.current if request.session else None
    if joined and request.session == request.path and not _fits(tool, joined.scope.device):
        # Another tool of the same script, for another platform.
        joined = None
    if joined and not request.device:
        device, folder = joined.scope.device, joined.scope.folder
    else:
        device, folder = _device(request.device, tool, catalog), request.cwd
    # No step has opened a page for it.
    scope = scope_of(request, snapshot, catalog, device, folder, midway=True)
    session = sessions.open(request.session, scope, stop, fresh=request.session is None)
    session.history.section = TRAIL
    call, handover = call_of(tool.name, request.arguments), Handover(session)
    try:
        if handover.is_due(list(walk([call]))):
            message, structured = handover.run_call(call)
        else:
            message, structured = Dispatcher(session).by_name(tool.name, request.arguments)
    except RunError as problem:
        return replace(report_of(problem), device=device.classifier)
    return Report(Status.PASSED, message or "", device.classifier, result=structured)


def _catalog(request: ToolRequest, project: Project, snapshot: Snapshot) -> Catalog:
    if request.target:
        named = snapshot.named_target(request.target) or snapshot.catalog(request.target)
        if named is None:
            raise MisuseError(snapshot.explain_target(request.target))
        return named
    if request.path is None:
        return snapshot.target(None).catalog
    if own := project.script_catalog(request.path):
        return own
    if project.locate(request.path).kind is FileKind.TRAIL:
        return snapshot.target(project.sources.trail(request.path).config.get("target")).catalog
    raise MisuseError(f"{os.path.basename(request.path)} is not a script of a trailmap")


def _tool(request: ToolRequest, catalog: Catalog, snapshot: Snapshot) -> Tool:
    name = request.name or _only_tool(request.path or "", snapshot)
    if tool := catalog.resolve(name):
        return tool
    for owner, trailmap in snapshot.library.trailmaps.items():
        if name in trailmap.contents.tools:
            raise MisuseError(f"`{name}` is a tool of `{owner}`; pass `--target {owner}`")
    raise MisuseError(catalog.explain_missing(name))


def _only_tool(path: str, snapshot: Snapshot) -> str:
    names = [
        tool.name
        for trailmap in snapshot.library.trailmaps.values()
        for tool in trailmap.contents.tools.values()
        if tool.implementation and tool.implementation.path == path
    ]
    if len(names) != 1:
        advice = f"has the tools {listed(names, 'and')}; name one" if names else "declares no tool"
        raise MisuseError(f"{os.path.basename(path)} {advice}")
    return names[0]


def _device(wanted: str | None, tool: Tool, catalog: Catalog) -> Device:
    possible = catalog.drivers_for([tool])
    fitting = [p for p, driver in drivers.DEFAULT_DRIVERS.items() if driver in possible]
    fallback = "web" if "web" in fitting or not fitting else fitting[0]
    return device_for(plan.classifier_of(wanted or fallback, set()), DeclaredDevices(), wanted)


def _fits(tool: Tool, device: Device) -> bool:
    return device.driver is not None and drivers.fits(tool, device.driver)
