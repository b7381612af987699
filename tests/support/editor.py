"""A real LSP client (pytest-lsp), with the few habits of an editor that tests need."""

import asyncio
from contextlib import asynccontextmanager

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.support.processes import COMMAND
from trailblaze_lsp.text.lines import LineIndex


class Editor:
    def __init__(self, client):
        self.client = client
        self.texts = {}
        self.encoding = "utf-16"
        self.prompts = []
        self.answer = None
        self._version = 0
        # lsprotocol takes any code action that carries a command for a bare command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda sent, _: converter.structure(
                sent, types.Command if isinstance(sent.get("command"), str) else types.CodeAction
            ),
        )

        @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
        def prompt(params):
            self.prompts.append([action.title for action in params.actions])
            return self.answer and types.MessageActionItem(title=self.answer)

    def open(self, path, text=None, uri=None):
        uri = uri or path.as_uri()
        self.texts[uri] = path.read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(uri=uri, language_id="yaml", version=0, text=self.texts[uri])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(text_document=item))
        return uri

    def replace(self, uri, old, new):
        """An incremental edit of the first occurrence."""
        self._version += 1
        change = types.TextDocumentContentChangePartial(range=self.range_of(uri, old), text=new)
        self.texts[uri] = self.texts[uri].replace(old, new, 1)
        document = types.VersionedTextDocumentIdentifier(uri=uri, version=self._version)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(text_document=document, content_changes=[change])
        )

    def close(self, uri):
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(text_document=_id(uri))
        )

    def range_of(self, uri, text):
        lines, start = LineIndex(self.texts[uri], self.encoding), self.texts[uri].index(text)
        first, last = (types.Position(*lines.position(at)) for at in (start, start + len(text)))
        return types.Range(start=first, end=last)

    async def diagnostics(self, uri, *codes):
        """Waits until the file's diagnostics have exactly these codes."""

        def current():
            found = self.client.diagnostics.get(uri)
            return None if found is None else tuple(diagnostic.code for diagnostic in found)

        await until(lambda: current() == codes)
        assert current() == codes, self.client.diagnostics.get(uri)
        return self.client.diagnostics[uri]

    async def complete(self, uri, after):
        position = self.range_of(uri, after).end
        params = types.CompletionParams(text_document=_id(uri), position=position)
        found = await self.client.text_document_completion_async(params)
        return {item.label: item for item in found.items} if found else {}

    async def actions(self, uri, at, only=None):
        context = types.CodeActionContext(diagnostics=[], only=only)
        params = types.CodeActionParams(
            text_document=_id(uri), range=self.range_of(uri, at), context=context
        )
        return await self.client.text_document_code_action_async(params)

    async def ask(self, method, uri, at=None, **more):
        """Any request about a file, at the start of a text in it. The answer is plain JSON."""
        params = {"textDocument": {"uri": uri}, **more}
        if at:
            params["position"] = self.client.protocol._converter.unstructure(
                self.range_of(uri, at).start
            )
        return await self.send(method, params)

    async def send(self, method, params):
        protocol = self.client.protocol
        params = protocol._converter.structure(params, types.METHOD_TO_TYPES[method][2])
        answer = await asyncio.wait_for(protocol.send_request_async(method, params), 10)
        return protocol._converter.unstructure(answer)

    async def lenses(self, uri):
        return await self.client.text_document_code_lens_async(
            types.CodeLensParams(text_document=_id(uri))
        )

    async def execute(self, command, **options):
        params = types.ExecuteCommandParams(command=command.command, arguments=command.arguments)
        return await self.client.protocol.send_request_async(
            types.WORKSPACE_EXECUTE_COMMAND, params, **options
        )

    async def run_step(self, uri, at, **options):
        (action,) = [a for a in await self.actions(uri, at) if a.title == "Run this step…"]
        return await self.execute(action.command, **options)


@asynccontextmanager
async def start_editor(*roots, capabilities=None, command=COMMAND, settings=None, options=None):
    client = await ClientServerConfig(server_command=command).start()
    editor = Editor(client)
    for section, values in (settings or {}).items():
        client.set_configuration(values, section=section)
    result = await client.initialize_session(
        types.InitializeParams(
            capabilities=capabilities or client_capabilities("visual-studio-code"),
            initialization_options=options,
            workspace_folders=[types.WorkspaceFolder(uri=r.as_uri(), name=r.name) for r in roots],
        )
    )
    editor.capabilities = result.capabilities
    editor.encoding = result.capabilities.position_encoding or "utf-16"
    try:
        yield editor
    finally:
        if client._server.returncode is None:
            await client.shutdown_session()
        await client.stop()


async def until(condition, seconds=20):
    for _ in range(seconds * 100):
        if result := condition():
            return result
        await asyncio.sleep(0.01)
    return condition()


def _id(uri):
    return types.TextDocumentIdentifier(uri=uri)
