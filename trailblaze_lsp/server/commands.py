"""The commands that the server offers, and the code actions and lenses that carry them."""

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from trailblaze_lsp.ide import runnable
from trailblaze_lsp.server import run_jobs, run_outline, to_lsp
from trailblaze_lsp.server.documents import Document
from trailblaze_lsp.server.run_jobs import (
    RUN_CALL,
    RUN_FROM_STEP,
    RUN_STEP,
    RUN_TO_STEP,
    RUN_TOOL,
    RUN_TRAIL,
)
from trailblaze_lsp.server.run_options import Options, line_around
from trailblaze_lsp.server.runs import Runs
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.kinds import FileKind

DESCRIBE = "trailblaze.describe"
LIST_TRAILS = "trailblaze.listTrails"
STOP = "trailblaze.stop"
RESET_SESSION = "trailblaze.resetSession"
SESSIONS = "trailblaze.sessions"
HIGHLIGHT = "trailblaze.highlight"
PICK_ELEMENT = "trailblaze.pickElement"

_TITLES = {
    RUN_STEP: "Run this step…",
    RUN_CALL: "Run this call…",
    RUN_TO_STEP: "Run up to here…",
    RUN_FROM_STEP: "Run from here…",
    RUN_TRAIL: "Run the whole trail…",
    RUN_TOOL: "Run this tool…",
    PICK_ELEMENT: "Pick element…",
    STOP: "Stop the run",
    RESET_SESSION: "Reset this trail's browser and memory",
}
NAMES = (*_TITLES, DESCRIBE, LIST_TRAILS, SESSIONS, HIGHLIGHT)


def code_lenses(server: Server, params: types.CodeLensParams) -> Json:
    document = server.documents.get(params.text_document.uri)
    if document is None or document.path is None:
        return []
    if trail := server.trail_of(document):
        offers = [
            (p.step.heading.shifted(p.base), _command(RUN_STEP, document.uri, step=p.number))
            for p in runnable.recorded_steps(trail)
        ]
    else:
        offers = [
            (span, _command(RUN_TOOL, document.uri, name=tool.name))
            for tool, span in runnable.tools_in(server.project, document.path)
        ]
    return [{"range": to_lsp.range_of(at, document.lines), "command": c} for at, c in offers]


def code_actions(server: Server, runs: Runs, params: types.CodeActionParams) -> Json:
    document = server.documents.get(params.text_document.uri)
    # Editors ask for particular kinds on save, and nothing may run unasked.
    if document is None or document.path is None or any(params.context.only or ()):
        return []
    uri, offset = document.uri, document.offset(params.range.start)
    line, trail = line_around(document.lines, offset), server.trail_of(document)
    commands = [
        _command(RUN_TOOL, uri, name=tool.name)
        for tool, span in runnable.tools_in(server.project, document.path)
        if line.start <= span.start <= line.end
    ]
    if trail and (placed := runnable.step_at(trail, line)):
        commands.append(_command(RUN_STEP, uri, step=placed.number))
        if call := runnable.call_at(placed, line, offset):
            position = to_lsp.range_of(call.name_span, document.lines)["start"]
            commands.append(_command(RUN_CALL, uri, position=position))
        if placed is not trail.steps[0] and placed is not trail.steps[-1]:
            commands += [_command(n, uri, step=placed.number) for n in (RUN_TO_STEP, RUN_FROM_STEP)]
        commands.append(_command(RUN_TRAIL, uri))
    if commands and (session := runs.session_of(document.path)):
        commands.append(_command(STOP if session.task else RESET_SESSION, uri))
    commands += _picking(server, runs, document.path, document, offset)
    text_document = server.client_capabilities.text_document
    support = text_document and text_document.code_action
    if not (support and support.code_action_literal_support):
        return commands
    return [{"title": command["title"], "command": command} for command in commands]


async def execute(server: Server, runs: Runs, params: types.ExecuteCommandParams) -> Json:
    if params.command not in NAMES:
        raise JsonRpcInvalidParams(f"there is no command {params.command}")
    options = Options(server, params)
    if params.command == DESCRIBE:
        return run_outline.describe(server, options.file())
    if params.command == LIST_TRAILS:
        return run_outline.list_trails(server)
    if params.command == SESSIONS:
        return runs.describe()
    if params.command in (HIGHLIGHT, PICK_ELEMENT):
        from trailblaze_lsp.server import screen_commands

        if params.command == PICK_ELEMENT:
            return await screen_commands.pick_element(server, runs, options)
        return await screen_commands.highlight(server, runs, options)
    if params.command in (STOP, RESET_SESSION):
        end = runs.stop if params.command == STOP else runs.reset
        await end(options.path("uri"))
        return None
    return await runs.run(run_jobs.read_job(server, runs.device_of, options))


def _picking(server: Server, runs: Runs, path: str, document: Document, offset: int) -> list[Json]:
    """In a headless session, the run that makes picking possible."""
    session, kind = runs.screen_session(path), server.project.locate(path).kind
    if session.task if session else kind is not FileKind.WAYPOINT:
        return []
    from trailblaze_lsp.ide.selectors.picking import destination_at

    if destination_at(server.project, path, offset) is None:
        return []
    position = to_lsp.position_of(offset, document.lines)
    if (
        not (session and session.is_browser)
        or session.is_headed_browser
        or kind is FileKind.WAYPOINT
    ):
        return [_command(PICK_ELEMENT, document.uri, position=position, prompt=True)]
    headed = _command(RUN_TO_STEP, document.uri, position=position, headed=True)
    title = "Run up to here in a visible browser, to pick an element…"
    return [headed | {"title": title}] if kind is FileKind.TRAIL else []


def _command(name: str, uri: str, /, **options: Json) -> Json:
    return {"title": _TITLES[name], "command": name, "arguments": [{"uri": uri, **options}]}
