"""The requests that change files: fixes, refactors and rename."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from lsprotocol import types
from lsprotocol.types import CodeActionKind
from pygls.exceptions import JsonRpcException

from trailblaze_lsp.ide.fixes import fixes_for, safe_edits
from trailblaze_lsp.ide.refactors import refactors_at
from trailblaze_lsp.ide.rename import RenameError, rename, require_renamable
from trailblaze_lsp.ide.uses import use_at
from trailblaze_lsp.server import commands, reading, screen_reading, to_lsp
from trailblaze_lsp.server.requests import Request, answer, supports
from trailblaze_lsp.server.runs import Runs
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.edits import Change, Edit, line_end, line_start
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.kinds import FileKind

FIX_ALL = "source.fixAll.trailblaze"

_PROSE = "prose"
_PROSE_NOTE = {"label": "Mentions in prose and comments", "needsConfirmation": True}


def register(server: Server, runs: Runs) -> None:
    kinds = [CodeActionKind.Empty, CodeActionKind.QuickFix, CodeActionKind.Refactor, FIX_ALL]
    options = types.CodeActionOptions(code_action_kinds=kinds)
    answer(server, types.TEXT_DOCUMENT_CODE_ACTION, partial(_code_actions, runs), options)
    answer(server, types.TEXT_DOCUMENT_PREPARE_RENAME, _prepare_rename)
    answer(server, types.TEXT_DOCUMENT_RENAME, _rename)
    reading.register_with_screens(server, runs)


def _code_actions(runs: Runs, request: Request) -> Json:
    server = request.server
    takes_edits = supports(server, "text_document.code_action.code_action_literal_support")
    actions = [
        {"title": change.title, "edit": _workspace_edit(server, change), **more}
        for change, more in (_changes(runs, request) if takes_edits else ())
        if _can(server, "create") or not change.new_files
    ]
    return [*actions, *commands.code_actions(server, runs, request.params)]


def _changes(runs: Runs, request: Request) -> Iterator[tuple[Change, dict[str, Json]]]:
    project, path, only = request.project, request.path, request.params.context.only

    def is_asked(kind: str) -> bool:
        return any(f"{kind}.".startswith(f"{getattr(each, 'value', each)}.") for each in only or ())

    text, (start, end) = request.lines.text, request.span
    lines = Span(line_start(text, start), line_end(text, end))
    findings = request.server.diagnostics.checker.report(path).findings
    here = [f for f in findings if f.span.touches(lines)]
    fixes = chain(
        screen_reading.repairs(runs, request), ((f, fixes_for(project, path, f)) for f in here)
    )
    for finding, changes in fixes if not only or is_asked("quickfix") else ():
        diagnostic = to_lsp.diagnostic(finding, request.lines, request.server.location)
        for index, change in enumerate(changes):
            yield (
                change,
                {"kind": "quickfix", "diagnostics": [diagnostic], "isPreferred": not index},
            )
    if project.locate(path).kind is FileKind.TRAIL:
        for change in refactors_at(project, path, lines):
            kind = "refactor.extract" if change.new_files else "refactor.rewrite"
            if not only or is_asked(kind):
                yield change, {"kind": kind}
    if (is_asked(FIX_ALL) or (here and not only)) and (
        edits := safe_edits(project, path, findings)
    ):
        yield Change("Apply all safe Trailblaze fixes", {path: edits}), {"kind": FIX_ALL}


def _prepare_rename(request: Request) -> Json:
    use = use_at(request.project, request.path, request.offset)
    # In a script, anything else is for the TypeScript server to rename.
    if use is None or use.renamed is None:
        return None
    try:
        return {"range": request.range(require_renamable(use).span), "placeholder": use.symbol.name}
    except RenameError as refusal:
        raise _failure(refusal) from None


def _rename(request: Request) -> Json:
    server, path = request.server, request.path
    if (use := use_at(request.project, path, request.offset)) is None:
        return None
    # An edit that misses a file breaks it, so this cannot go by an older look at the disk.
    server.rescan()
    try:
        use = require_renamable(use_at(request.project, path, use.span.start))
        change = rename(
            request.project, path, use, request.params.new_name, moves_files=_can(server, "rename")
        )
    except RenameError as refusal:
        raise _failure(refusal) from None
    return _workspace_edit(server, change)


def _failure(refusal: RenameError) -> JsonRpcException:
    return JsonRpcException(str(refusal), code=types.LSPErrorCodes.RequestFailed)


def _can(server: Server, operation: str) -> bool:
    return operation in (supports(server, "workspace.workspace_edit.resource_operations") or ())


def _workspace_edit(server: Server, change: Change) -> Json:
    """Mentions in prose are left out for an editor that cannot ask about them."""
    has_documents = _can(server, "create") or supports(
        server, "workspace.workspace_edit.document_changes"
    )
    asks = has_documents and supports(server, "workspace.workspace_edit.change_annotation_support")
    edits = {
        server.uris.of(path): converted
        for path, each in change.edits.items()
        if (
            converted := [
                _text_edit(server, path, e) for e in each if asks or not e.needs_confirming
            ]
        )
    }
    if not has_documents:
        return {"changes": edits}
    steps = [_document_edit(server, uri, each) for uri, each in edits.items()]
    for path, text in change.new_files.items():
        uri, top = server.uris.of(path), {"line": 0, "character": 0}
        content = [{"range": {"start": top, "end": top}, "newText": text}]
        steps += [{"kind": "create", "uri": uri}, _document_edit(server, uri, content)]
    for old, new in change.moves.items():
        steps.append(
            {"kind": "rename", "oldUri": server.uris.of(old), "newUri": server.uris.of(new)}
        )
    has_prose = any("annotationId" in edit for each in edits.values() for edit in each)
    return {"documentChanges": steps} | (
        {"changeAnnotations": {_PROSE: _PROSE_NOTE}} if has_prose else {}
    )


def _text_edit(server: Server, path: str, edit: Edit) -> Json:
    converted = {"range": to_lsp.range_of(edit.span, server.lines_of(path)), "newText": edit.text}
    return converted | {"annotationId": _PROSE} if edit.needs_confirming else converted


def _document_edit(server: Server, uri: str, edits: list[Json]) -> Json:
    document = server.documents.get(uri)
    return {"textDocument": {"uri": uri, "version": document and document.version}, "edits": edits}
