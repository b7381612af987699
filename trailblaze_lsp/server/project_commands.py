"""The commands that an editor's views and menus need, other than those that run."""

import os
from collections.abc import Awaitable, Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide import new_files, signatures
from trailblaze_lsp.ide.expected import trail_for_editing
from trailblaze_lsp.ide.new_files import RefusedError
from trailblaze_lsp.ide.tool_facts import tool_facts
from trailblaze_lsp.server.run_options import Options
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import counted
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.places import tool_place
from trailblaze_lsp.workspace.snapshot import Snapshot


async def execute(server: Server, params: types.ExecuteCommandParams) -> Json:
    try:
        return await HANDLERS[params.command](server, Options(server, params))
    except RefusedError as refusal:
        raise JsonRpcInvalidParams(str(refusal)) from None


async def _toolbox(server: Server, options: Options) -> Json:
    catalog = _catalog_of(server, _path(options))
    if catalog is None:
        return None
    tools = [
        tool_facts(tool)
        | {
            "origin": catalog.origin(tool),
            "trailmap": tool.owner,
            "signature": signatures.signature(tool),
            "location": (place := tool_place(server.project, tool)) and server.location(place),
        }
        for tool, _ in catalog.offers
    ]
    return {"trailmap": catalog.id, "tools": tools}


async def _list_targets(server: Server, options: Options) -> Json:
    library = _snapshot(server, options).library
    manifests = (library.trailmaps[name].manifest for name in library.targets.values())
    return [{"id": each.target_id, "description": each.description} for each in manifests]


async def _list_trailmaps(server: Server, options: Options) -> Json:
    return [{"id": t.manifest.id} for t in new_files.own_trailmaps(_snapshot(server, options))]


async def _set_target(server: Server, options: Options) -> None:
    file, target = options.file(), options.get("target", str)
    if file.trail is None or not target:
        raise options.refusal("needs the `uri` of a trail, and a `target`")
    span, text, _ = new_files.target_edit(file.lines.text, target)
    start, end = (types.Position(*file.lines.position(at)) for at in span)
    edit = types.WorkspaceEdit(changes={file.uri: [types.TextEdit(types.Range(start, end), text)]})
    await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit=edit))


async def _new_trail(server: Server, options: Options) -> Json:
    name, target = options.get("name", str) or "", options.get("target", str)
    return _create(
        server, *new_files.new_trail(_snapshot(server, options), _folder(options), name, target)
    )


async def _new_tool(server: Server, options: Options) -> Json:
    trailmap = options.get("trailmap", str) or server.project.locate(_path(options)).trailmap_id
    name = (options.get("name", str) or "").strip()
    return _create(server, *new_files.new_tool(_snapshot(server, options), name, trailmap))


async def _check_workspace(server: Server, _options: Options) -> Json:
    server.rescan()
    return await server.diagnostics.totals()


async def _write_typings(server: Server, options: Options) -> Json:
    from trailblaze_lsp.ide.typings import write_typings

    server.refresh()
    own = _snapshot(server, options).workspace if options.path("uri") else None
    workspaces = [own] if own else [] if options.path("uri") else server.workspaces()
    if not workspaces:
        raise RefusedError("There is no Trailblaze workspace here to write typings for.")
    results = [write_typings(server.project, each, only_ours=False) for each in workspaces]
    for path, reason in (failure for result in results for failure in result.failed.items()):
        raise RefusedError(f"Cannot write {path}: {reason}.")
    written = [server.uris.of(path) for result in results for path in result.written]
    refused = [server.uris.of(path) for result in results for path in result.refused]
    message = f"Wrote {counted(len(written), 'typings file')}"
    message += f", and left alone {len(refused)} that we did not write." if refused else "."
    server.window_show_message(
        types.ShowMessageParams(type=types.MessageType.Info, message=message)
    )
    return {"written": written, "refused": refused}


def _create(server: Server, path: str, text: str) -> Json:
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as problem:
        raise RefusedError(f"Cannot create {os.path.basename(path)}: {problem.strerror}.") from None
    server.rescan()
    return {"uri": server.uris.of(path)}


def _catalog_of(server: Server, path: str) -> Catalog | None:
    workspace, kind, trailmap_id = server.project.locate(path)
    snapshot = server.project.snapshot(workspace)
    if kind is FileKind.TRAIL and server.project.files.is_file(path):
        return snapshot.target(trail_for_editing(server.project, path).config.get("target")).catalog
    return snapshot.catalog(trailmap_id or "")


def _snapshot(server: Server, options: Options) -> Snapshot:
    return server.project.snapshot(server.project.workspace_of(_folder(options)))


def _folder(options: Options) -> str:
    path = _path(options)
    return path if os.path.isdir(path) else os.path.dirname(path)


def _path(options: Options) -> str:
    if (path := options.path("uri")) is None:
        raise options.refusal("needs a `uri`")
    return path


HANDLERS: dict[str, Callable[[Server, Options], Awaitable[Json]]] = {
    "trailblaze.toolbox": _toolbox,
    "trailblaze.listTargets": _list_targets,
    "trailblaze.listTrailmaps": _list_trailmaps,
    "trailblaze.setTarget": _set_target,
    "trailblaze.newTrail": _new_trail,
    "trailblaze.newTool": _new_tool,
    "trailblaze.checkWorkspace": _check_workspace,
    "trailblaze.writeTypings": _write_typings,
}
