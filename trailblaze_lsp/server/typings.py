"""The command that writes TypeScript typings."""

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import counted

WRITE_TYPINGS = "trailblaze.writeTypings"


def write(server: Server, params: types.ExecuteCommandParams) -> Json:
    """For the workspace of `{uri}`, or with no argument for all of the editor's."""
    from trailblaze_lsp.ide.typings import write_typings

    options = params.arguments[0] if params.arguments else None
    path = path_of(str(options.get("uri"))) if isinstance(options, dict) else None
    server.refresh()
    own = path and server.project.workspace_of(path)
    workspaces = [own] if own else [] if path else server.workspaces()
    if not workspaces:
        raise JsonRpcInvalidParams("there is no Trailblaze workspace here to write typings for")
    results = [write_typings(server.project, each, only_ours=False) for each in workspaces]
    written = [server.uris.of(path) for result in results for path in result.written]
    refused = [server.uris.of(path) for result in results for path in result.refused]
    message = f"Wrote {counted(len(written), 'typings file')}"
    message += f", and left alone {len(refused)} that we did not write." if refused else "."
    server.window_show_message(
        types.ShowMessageParams(type=types.MessageType.Info, message=message)
    )
    return {"written": written, "refused": refused}
