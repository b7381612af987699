"""The call hierarchy, from trails to tools to tools."""

from lsprotocol import types

from trailblaze_lsp.ide import navigation
from trailblaze_lsp.ide.navigation import Caller
from trailblaze_lsp.ide.symbols import Sort, Symbol
from trailblaze_lsp.server import to_lsp
from trailblaze_lsp.server.requests import Request, answer
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Place, Span


def register(server: Server) -> None:
    def prepare(request: Request) -> Json:
        caller = navigation.caller_at(request.project, request.path, request.offset)
        return caller and [_item(server, caller)]

    answer(server, types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, prepare)

    @server.feature(types.CALL_HIERARCHY_INCOMING_CALLS)
    def incoming(params: types.CallHierarchyIncomingCallsParams) -> Json:
        calls = navigation.incoming_calls(server.project, _caller(params.item))
        return [
            {"from": _item(server, caller), "fromRanges": _ranges(server, caller, spans)}
            for caller, spans in calls.items()
        ]

    @server.feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
    def outgoing(params: types.CallHierarchyOutgoingCallsParams) -> Json:
        caller = _caller(params.item)
        return [
            {"to": _item(server, callee), "fromRanges": _ranges(server, caller, spans)}
            for callee, spans in navigation.outgoing_calls(server.project, caller).items()
        ]


def _item(server: Server, caller: Caller) -> Json:
    location = server.location(caller.place)
    kind = types.SymbolKind.Function if caller.symbol else types.SymbolKind.File
    item = {"name": caller.name, "kind": kind, "selectionRange": location["range"], **location}
    return item | {"data": {"home": caller.symbol.home}} if caller.symbol else item


def _caller(item: types.CallHierarchyItem) -> Caller:
    symbol = Symbol(Sort.TOOL, item.name, item.data["home"]) if item.data else None
    return Caller(item.name, Place(path_of(item.uri) or "", Span(0, 0)), symbol)


def _ranges(server: Server, caller: Caller, spans: list[Span]) -> Json:
    return [to_lsp.range_of(span, server.lines_of(caller.place.path)) for span in spans]
