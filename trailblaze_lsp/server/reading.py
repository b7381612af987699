"""The requests that only look: completion, hover, navigation and outlines."""

from functools import partial

from lsprotocol import types
from lsprotocol.types import SymbolKind

from trailblaze_lsp.ide import navigation, outline
from trailblaze_lsp.ide.completion import complete
from trailblaze_lsp.ide.hover import Hover, hover, signature_help
from trailblaze_lsp.ide.items import Completions
from trailblaze_lsp.ide.outline import Entry, Part
from trailblaze_lsp.ide.uses import use_at
from trailblaze_lsp.ide.yaml_completion import complete_yaml
from trailblaze_lsp.server import screen_reading, to_lsp
from trailblaze_lsp.server.requests import Request, answer, supports
from trailblaze_lsp.server.runs import Runs
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Place
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.kinds import FileKind

_SYMBOL_KINDS = {
    Part.STEP: SymbolKind.Event,
    Part.SLOT: SymbolKind.Namespace,
    Part.TOOL: SymbolKind.Function,
    Part.KEY: SymbolKind.Key,
    Part.TRAILMAP: SymbolKind.Package,
    Part.TOOLSET: SymbolKind.Module,
    Part.WAYPOINT: SymbolKind.Struct,
    Part.TRAIL: SymbolKind.File,
}


def register(server: Server) -> None:
    opening = types.SignatureHelpOptions(trigger_characters=["(", "{"], retrigger_characters=[","])
    answer(server, types.TEXT_DOCUMENT_SIGNATURE_HELP, _signature_help, opening)
    answer(server, types.TEXT_DOCUMENT_DEFINITION, _definition)
    answer(server, types.TEXT_DOCUMENT_REFERENCES, _references)
    answer(server, types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, _highlights)
    answer(server, types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _document_symbols)
    answer(server, types.TEXT_DOCUMENT_FOLDING_RANGE, _folding_ranges)
    answer(server, types.TEXT_DOCUMENT_DOCUMENT_LINK, _links, types.DocumentLinkOptions())

    @server.feature(types.WORKSPACE_SYMBOL)
    def workspace_symbols(params: types.WorkspaceSymbolParams) -> Json:
        return [
            {
                "name": found.name,
                "kind": _SYMBOL_KINDS[found.part],
                "location": server.location(found.place),
                "containerName": found.container,
            }
            for workspace in server.workspaces()
            for found in outline.search(server.project, workspace, params.query)
        ]


def register_with_screens(server: Server, runs: Runs) -> None:
    """The requests whose answers also draw on what runs have seen."""
    triggers = types.CompletionOptions(trigger_characters=[".", '"', "'", "{"])
    answer(server, types.TEXT_DOCUMENT_COMPLETION, partial(_completion, runs), triggers)
    answer(server, types.TEXT_DOCUMENT_HOVER, partial(_hover, runs))
    answer(server, types.TEXT_DOCUMENT_INLAY_HINT, partial(_inlay_hints, runs))


def _completion(runs: Runs, request: Request) -> Json:
    project, path, offset = request.project, request.path, request.offset
    if on_screen := screen_reading.completion(runs, request):
        found: Completions | None = on_screen
    elif path.endswith(".yaml"):
        found = complete_yaml(project, path, offset)
    else:
        catalog = project.script_catalog(path)
        found = complete(request.lines.text, offset, catalog, path) if catalog else None
    support = to_lsp.item_support(request.server.client_capabilities)
    return found and to_lsp.completion_list(found, offset, request.lines, support)


def _hover(runs: Runs, request: Request) -> Json:
    found = hover(request.project, request.path, request.offset)
    if count := screen_reading.hover(runs, request):
        found = (
            Hover(found.span, f"{count.markdown}\n\n---\n\n{found.markdown}") if found else count
        )
    return found and {"contents": _markdown(found.markdown), "range": request.range(found.span)}


def _signature_help(request: Request) -> Json:
    found = signature_help(request.project, request.path, request.offset)
    if found is None:
        return None
    capability = "text_document.signature_help.signature_information.parameter_information"
    by_offset = supports(request.server, f"{capability}.label_offset_support")
    label = LineIndex(found.label, request.server.encoding)
    parameters = [
        {
            "label": [label.position(at)[1] for at in span]
            if by_offset
            else found.label[slice(*span)],
            "documentation": _markdown(about),
        }
        for span, about in found.parameters
    ]
    signature = {
        "label": found.label,
        "documentation": _markdown(found.documentation),
        "parameters": parameters,
    }
    # Past the last parameter, none is marked.
    active = len(parameters) if found.active is None else found.active
    return {"signatures": [signature], "activeSignature": 0, "activeParameter": active}


def _definition(request: Request) -> Json:
    use = use_at(request.project, request.path, request.offset)
    places = navigation.definitions(request.project, request.path, use) if use else []
    return list(map(request.server.location, places)) or None


def _references(request: Request) -> Json:
    use = use_at(request.project, request.path, request.offset)
    return use and [
        request.server.location(Place(path, each.span))
        for path, each in navigation.references(request.project, request.path, use.symbol)
        if request.params.context.include_declaration or not each.is_definition
    ]


def _highlights(request: Request) -> Json:
    use, kinds = use_at(request.project, request.path, request.offset), types.DocumentHighlightKind
    return use and [
        {
            "range": request.range(each.span),
            "kind": kinds.Write if each.is_definition else kinds.Read,
        }
        for each in navigation.highlights(request.project, request.path, use.symbol)
    ]


def _document_symbols(request: Request) -> Json:
    def nested(entry: Entry) -> Json:
        return {
            "name": entry.name.strip() or '""',
            "detail": entry.detail,
            "kind": _SYMBOL_KINDS[entry.part],
            "range": request.range(entry.span),
            "selectionRange": request.range(entry.heading),
            "children": list(map(nested, entry.children)),
        }

    entries = outline.outline(request.project, request.path)
    if supports(
        request.server, "text_document.document_symbol.hierarchical_document_symbol_support"
    ):
        return list(map(nested, entries))
    return [
        {
            "name": e.name,
            "kind": _SYMBOL_KINDS[e.part],
            "location": request.server.location(Place(request.path, e.span)),
        }
        for e in entries
    ]


def _folding_ranges(request: Request) -> Json:
    spans = outline.folds(request.lines.text) if request.path.endswith(".yaml") else None
    # An editor folds one range from a line, so the widest is kept.
    ends: dict[int, int] = {}
    for span in spans or ():
        first, last = (request.lines.position(at)[0] for at in span)
        ends[first] = max(last, ends.get(first, 0))
    return spans and [{"startLine": a, "endLine": b} for a, b in sorted(ends.items()) if b > a]


def _links(request: Request) -> Json:
    return [
        {"range": request.range(span), "target": request.server.uris.of(target)}
        for span, target in navigation.links(request.project, request.path)
    ]


def _inlay_hints(runs: Runs, request: Request) -> Json:
    hints = screen_reading.hints(runs, request)
    if request.project.locate(request.path).kind is FileKind.TRAIL:
        trail = request.project.sources.trail(request.path)
        hints += outline.step_hints(trail, request.lines.text, request.span)
    elif not hints:
        return None
    return [
        {"position": to_lsp.position_of(offset, request.lines), "label": label, "paddingLeft": True}
        for offset, label in sorted(hints)
    ]


def _markdown(text: str) -> Json:
    return {"kind": "markdown", "value": text}
