"""The commands that the server offers, and the code actions and lenses that carry them."""

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from trailblaze_lsp.ide import runnable
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.runs import Runs
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json

RUN_STEP = "trailblaze.runStep"
RESET_SESSION = "trailblaze.resetSession"
NAMES = (RUN_STEP, RESET_SESSION)

_RUN_TITLE = "Run this step…"
_RESET_TITLE = "Reset this trail's browser and memory"


def code_lenses(server: Server, params: types.CodeLensParams) -> Json:
    document = server.documents.get(params.text_document.uri)
    trail = server.trail_of(document)
    if document is None or trail is None:
        return []
    return [
        {
            "range": to_lsp.range_of(placed.step.heading.shifted(placed.base), document.lines),
            "command": _run_command(document.uri, placed.number),
        }
        for placed in runnable.recorded_steps(trail)
    ]


def code_actions(server: Server, runs: Runs, params: types.CodeActionParams) -> Json:
    document = server.documents.get(params.text_document.uri)
    trail = server.trail_of(document)
    # Editors ask for particular kinds on save, and nothing may run unasked.
    if document is None or trail is None or any(params.context.only or ()):
        return []
    line = params.range.start.line
    start = document.lines.offset(line, 0)
    placed = runnable.step_at(trail, start, document.lines.offset(line, len(document.text)))
    commands = [_run_command(document.uri, placed.number)] if placed else []
    if placed and runs.has_session(document.uri):
        commands.append(
            {"title": _RESET_TITLE, "command": RESET_SESSION, "arguments": [{"uri": document.uri}]}
        )
    text_document = server.client_capabilities.text_document
    support = text_document and text_document.code_action
    if not (support and support.code_action_literal_support):
        return commands
    return [{"title": command["title"], "command": command} for command in commands]


async def execute(server: Server, runs: Runs, params: types.ExecuteCommandParams) -> Json:
    options = (
        params.arguments[0] if params.arguments and isinstance(params.arguments[0], dict) else {}
    )
    document = server.documents.get(str(options.get("uri")))
    if params.command not in NAMES:
        raise JsonRpcInvalidParams(f"there is no command {params.command}")
    if document is None or document.path is None or server.trail_of(document) is None:
        raise JsonRpcInvalidParams(f"{params.command} needs the `uri` of an open trail")
    if params.command == RESET_SESSION:
        runs.end_session(document.uri)
        return None
    step, device = options.get("step"), options.get("device")
    if type(step) is not int or not isinstance(device, str | None):
        raise JsonRpcInvalidParams(f"{RUN_STEP} needs a `step` number, and takes a `device` name")
    report = await runs.run_step(document, document.path, step, device, params.work_done_token)
    return {"status": report.status, "message": report.message, "device": report.device}


def _run_command(uri: str, number: int) -> Json:
    return {"title": _RUN_TITLE, "command": RUN_STEP, "arguments": [{"uri": uri, "step": number}]}
