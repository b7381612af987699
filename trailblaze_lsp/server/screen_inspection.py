"""Asks a session about its screen, between runs."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from trailblaze_lsp.executor.messages import Inspection, Look, Report
from trailblaze_lsp.server.requests import supports
from trailblaze_lsp.server.run_sessions import EditorSession, in_thread
from trailblaze_lsp.server.state import Server

# How long a reading of a page counts as current.
_FRESH_SECONDS = 2


async def inspect(
    server: Server,
    session: EditorSession,
    request: Inspection,
    is_wanted: Callable[[], bool] = lambda: True,
) -> Report | None:
    """None if the session is running or has ended."""
    async with session.turn:
        worker = session.worker
        if session.task or not (worker and worker.is_alive and is_wanted()):
            return None
        report = await in_thread(partial(worker.run, request, lambda _: None))
    if not session.task and (report.live or isinstance(request, Look)):
        session.live, session.looked_at = report.live, time.monotonic()
        refresh_hints(server)
    return report


def refresh_screen(
    server: Server, session: EditorSession | None, refs: tuple[str, ...] = ()
) -> None:
    """Reads a page again in the background, for the next request. A phone is too slow."""
    if not (session and session.is_browser) or (session.look and not session.look.done()):
        return
    if time.monotonic() - session.looked_at > _FRESH_SECONDS:
        session.look = asyncio.ensure_future(inspect(server, session, Look(refs)))


def refresh_hints(server: Server) -> None:
    if supports(server, "workspace.inlay_hint.refresh_support"):
        server.workspace_inlay_hint_refresh(None)
