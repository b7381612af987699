"""Completion, hover, hints and fixes from screens. Their code loads once there is a screen."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from trailblaze_lsp.ide.hover import Hover
from trailblaze_lsp.ide.items import Completions
from trailblaze_lsp.server.requests import Request
from trailblaze_lsp.server.runs import Runs
from trailblaze_lsp.server.screen_inspection import refresh_screen
from trailblaze_lsp.text.edits import Change, line_end, line_start
from trailblaze_lsp.text.findings import Finding
from trailblaze_lsp.workspace.kinds import FileKind

if TYPE_CHECKING:
    from trailblaze_lsp.ide.selectors.known import Known


def completion(runs: Runs, request: Request) -> Completions | None:
    if not (known := _known(runs, request)):
        return None
    from trailblaze_lsp.ide.selectors.completion import complete_from_screen

    found = complete_from_screen(known, request.offset)
    if found:
        refresh_screen(request.server, runs.screen_session(request.path))
    return found


def hover(runs: Runs, request: Request) -> Hover | None:
    if not (known := _known(runs, request)):
        return None
    from trailblaze_lsp.ide.selectors.counts import count_hover

    found = count_hover(known, request.offset)
    if found:
        refresh_screen(request.server, runs.screen_session(request.path))
    return found


def hints(runs: Runs, request: Request) -> list[tuple[int, str]]:
    if not (known := _known(runs, request)):
        return []
    from trailblaze_lsp.ide.selectors.counts import count_hints

    return list(count_hints(known, request.span))


def repairs(runs: Runs, request: Request) -> Iterator[tuple[Finding, list[Change]]]:
    """For the failed call and each stale selector that the request touches."""
    project, path = request.project, request.path
    document = request.server.documents.get(request.params.text_document.uri)
    misses = runs.screens.of(path, request.lines.text).misses
    if not (document and misses):
        return
    from trailblaze_lsp.ide.selectors import fixes

    findings = runs.diagnostics.stale_selectors(document)
    if failure := document.run_finding:
        findings.setdefault(failure.span.start, failure)
    start, end = request.span
    for anchor, finding in findings.items():
        if not (placed := misses.get(anchor)):
            continue
        miss, script = placed
        own = fixes.site_of_argument(project, path, anchor, miss.argument)
        last = own.span.end if own else finding.span.end
        if end < line_start(document.text, anchor) or start > line_end(document.text, last):
            continue
        if script:
            if found := fixes.site_in_tool(project, path, script, miss.target):
                yield finding, fixes.repair_changes(project, *found, miss.repairs)
        elif own:
            yield finding, fixes.repair_changes(project, path, own, miss.repairs)
        else:
            yield finding, fixes.replacement_changes(project, path, anchor, miss.repairs)


def _known(runs: Runs, request: Request) -> "Known | None":
    path, text = request.path, request.lines.text
    kind = request.project.locate(path).kind
    session = runs.screen_session(path)
    captures, live = runs.screens.of(path, text).captures, session.live if session else None
    has_example = kind is FileKind.WAYPOINT or (kind is FileKind.TRAIL and "assertWaypoint" in text)
    if not (captures or live or has_example):
        return None
    from trailblaze_lsp.ide.selectors.known import Known

    return Known(request.project, path, captures, live)
