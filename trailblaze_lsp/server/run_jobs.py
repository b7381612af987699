"""Turns a run command into a request for a worker."""

import os
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from lsprotocol import types

from trailblaze_lsp.executor.log_lines import step_name
from trailblaze_lsp.executor.messages import Request, ToolRequest, TrailRequest
from trailblaze_lsp.ide import runnable
from trailblaze_lsp.model.formats.session_settings import read_session_settings
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.server.run_options import File, Options, line_around
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json

RUN_STEP = "trailblaze.runStep"
RUN_CALL = "trailblaze.runCall"
RUN_TO_STEP = "trailblaze.runToStep"
RUN_FROM_STEP = "trailblaze.runFromStep"
RUN_TRAIL = "trailblaze.runTrail"
RUN_TOOL = "trailblaze.runTool"


@dataclass(frozen=True)
class Job:
    id: str
    # As the subject of a sentence.
    name: str
    file: File
    # The URI and path of the file whose session it runs in.
    session_uri: str
    session: str
    request: Request
    # The devices to choose from; none leaves the choice to the worker.
    devices: list[str]
    idle_seconds: float
    is_quiet: bool
    token: types.ProgressToken | None


def read_job(server: Server, device_of: Callable[[str], str | None], options: Options) -> Job:
    """`device_of` gives the device of a file's session."""
    file = options.file()
    workspace = server.project.locate(file.path).workspace
    fields = options.shared_fields() | {
        "cwd": workspace.root if workspace else os.path.dirname(file.path),
        "unsaved": dict(server.project.files.unsaved),
    }
    session_uri, session = file.uri, file.path
    request: Request
    if options.command == RUN_TOOL:
        session_uri, session = (
            options.get("trail", str) or file.uri,
            options.path("trail") or session,
        )
        request = _tool_request(server, options, file, fields | {"session": session})
        name, devices = request.name or "The tool", list[str]()
    elif file.trail:
        name, request, devices = _trail_job(options, file, file.trail, fields, device_of(session))
    else:
        raise options.refusal("needs the `uri` of a trail")
    device = options.get("device", str)
    settings = read_session_settings(server.project.snapshot(workspace).settings.values)
    return Job(
        options.get("id", str) or uuid.uuid4().hex,
        name,
        file,
        session_uri,
        session,
        request,
        [device] if device else devices,
        settings.idle_minutes * 60,
        bool(options.get("quiet", bool)),
        options.token,
    )


def _tool_request(
    server: Server, options: Options, file: File, fields: dict[str, Json]
) -> ToolRequest:
    name, offset = options.get("name", str), options.offset(file)
    if name is None and offset is not None:
        line = line_around(file.lines, offset)
        tools = runnable.tools_in(server.project, file.path)
        above = [tool.name for tool, span in tools if span.start <= line.end]
        name = above[-1] if above else None
    return ToolRequest(
        name=name,
        arguments=options.values("args"),
        path=file.path,
        target=options.get("target", str),
        **fields,
    )


def _trail_job(
    options: Options, file: File, trail: Trail, fields: dict[str, Json], current: str | None
) -> tuple[str, TrailRequest, list[str]]:
    fields |= {"path": file.path, "args": options.texts("args")}
    if options.command == RUN_TRAIL:
        # Nobody is looking at a trail that is not open, and a test view runs hundreds.
        request = TrailRequest(is_last=file.document is None, **fields)
        return "The trail", request, runnable.devices_for(trail, trail.steps, current)
    offset = options.offset(file)
    line = None if offset is None else line_around(file.lines, offset)
    placed = runnable.step_at(trail, line) if line else None
    if options.command == RUN_CALL:
        call = runnable.call_at(placed, line, offset or 0) if placed and line else None
        if placed is None or call is None:
            raise options.refusal("needs the `position` of a call")
        number, start = placed.number, call.name_span.start
        request = TrailRequest(first=number, last=number, call=start, **fields)
        return call.tool, request, [runnable.device_of_call(trail, placed, call.slot, current)]
    step = placed.number if placed else options.get("step", int)
    if step is None:
        raise options.refusal("needs a `step` number, or a `position` in a step")
    first = None if options.command == RUN_TO_STEP else step
    last = None if options.command == RUN_FROM_STEP else step
    prefix = {RUN_TO_STEP: "the trail up to ", RUN_FROM_STEP: "the trail from "}
    name = (prefix.get(options.command, "") + step_name(step)).capitalize()
    devices = runnable.devices_for(trail, _between(trail, first, last), current)
    return name, TrailRequest(first=first, last=last, **fields), devices


def _between(trail: Trail, first: int | None, last: int | None) -> list[PlacedStep]:
    return [
        p for p in trail.steps if (first or 0) <= p.number <= (p.number if last is None else last)
    ]
