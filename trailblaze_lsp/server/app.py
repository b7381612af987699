"""Wires LSP methods to their handlers, and serves them on standard input and output."""

import logging

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from trailblaze_lsp.executor.stdio import claim_stdio
from trailblaze_lsp.server import call_hierarchy, commands, editing, project_commands, reading
from trailblaze_lsp.server.runs import Runs
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json


def serve() -> int:
    # pygls warns of every late cancellation and of every notification that we have no use for.
    logging.basicConfig(level=logging.ERROR)
    # A refusal is an answer, and no fault of ours.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(
        lambda record: not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
    )
    server = Server()
    runs = Runs(server)
    _follow_files(server, runs)
    _offer_commands(server, runs)
    reading.register(server)
    call_hierarchy.register(server)
    editing.register(server, runs)
    try:
        server.serve(*claim_stdio())
    finally:
        runs.close()
        server.watcher.close()
    return 0 if server.protocol.was_shut_down else 1


def _follow_files(server: Server, runs: Runs) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options = params.initialization_options
        server.start(options if isinstance(options, dict) else {})
        folders = [folder.uri for folder in params.workspace_folders or ()]
        server.change_folders(folders or [params.root_uri or ""], [])

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_workspace_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        added, removed = params.event.added, params.event.removed
        server.change_folders([f.uri for f in added], [f.uri for f in removed])

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        server.open(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if document := server.documents.get(params.text_document.uri):
            for change in params.content_changes:
                document.apply(change)
            document.version = params.text_document.version
            server.edited(document)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        server.saved(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        runs.end_session(params.text_document.uri)
        server.close(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_watched_files(_params: types.DidChangeWatchedFilesParams) -> None:
        server.refresh()


def _offer_commands(server: Server, runs: Runs) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(resolve_provider=False))
    def code_lens(params: types.CodeLensParams) -> Json:
        return commands.code_lenses(server, params)

    @server.feature(types.WORKSPACE_EXECUTE_COMMAND)
    async def execute_command(params: types.ExecuteCommandParams) -> Json:
        if params.command in project_commands.HANDLERS:
            return await project_commands.execute(server, params)
        return await commands.execute(server, runs, params)

    for name in (*commands.NAMES, *project_commands.HANDLERS):
        # Registered only so that pygls advertises them.
        server.protocol.fm.commands[name] = execute_command
