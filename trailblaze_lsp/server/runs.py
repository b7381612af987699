"""Runs for the editor. Each trail or script has its own worker, and so its own session."""

import asyncio
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.messages import (
    CANCELLED,
    EndSession,
    Event,
    Inspection,
    Look,
    Outline,
    Pick,
    PickStep,
    Question,
    Report,
    SessionState,
    Status,
)
from trailblaze_lsp.server.requests import supports
from trailblaze_lsp.server.run_events import RunEvents, log_event, without_links
from trailblaze_lsp.server.run_jobs import Job
from trailblaze_lsp.server.screen_diagnostics import ScreenDiagnostics
from trailblaze_lsp.server.screen_store import ScreenStore
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.kinds import FileKind

if TYPE_CHECKING:
    from trailblaze_lsp.screen.screens import Screen

SESSIONS_NOTIFICATION = "trailblaze/sessions"

# Each may hold a browser.
_MAX_IDLE_SESSIONS = 4
_CLEANUP_SECONDS = 60
# How long a reading of a page counts as current.
_FRESH_SECONDS = 2
_UNTRUSTED = Report(Status.UNSUPPORTED, "nothing runs in a workspace that is not trusted")

_T = TypeVar("_T")


@dataclass(eq=False)
class EditorSession:
    uri: str
    # None until the run's device is known.
    worker: Worker | None = None
    state: SessionState | None = None
    # The command that is running in it, or else the timer that will end it.
    task: asyncio.Task[object] | None = None
    timer: asyncio.TimerHandle | None = None
    # Its screen as last read, and when the last reading began.
    live: "Screen | None" = None
    looked_at: float = 0
    # The latest outline asked for, and the pick that waits for a click.
    outline: Outline | None = None
    pick: object = None
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_browser(self) -> bool:
        return bool(self.state and self.state.is_browser)

    @property
    def is_headed_browser(self) -> bool:
        return self.is_browser and bool(self.state and self.state.headed)


class Runs:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._is_trusted = True
        # By path, the one that was used longest ago first.
        self._sessions: dict[str, EditorSession] = {}
        self._closing: dict[asyncio.Future[None], tuple[str, Worker]] = {}
        self._looks: set[asyncio.Future[Report | None]] = set()
        self.screens = ScreenStore()
        self.diagnostics = server.diagnostics = ScreenDiagnostics(server, self.screens)
        self._read_trust()

    async def run(self, job: Job) -> Json:
        """A newer run in the same session takes over from one that is still going."""
        events = RunEvents(self._server, job, self.screens)
        if not self._is_trusted:
            return events.end(_UNTRUSTED)
        try:
            while (earlier := self._sessions.get(job.session)) and earlier.task:
                await self.stop(job.session)
        except asyncio.CancelledError:
            return events.end(CANCELLED)
        session = self._sessions.pop(job.session, None) or EditorSession(job.session_uri)
        self._sessions[job.session] = session
        session.task, session.pick = asyncio.current_task(), None
        if session.timer:
            session.timer.cancel()
        try:
            report = await self._run(job, session, events)
        except asyncio.CancelledError:
            report = CANCELLED
        finally:
            session.task = None
            self._rest(job, session)
        result = events.end(report)
        if report.live or report.captures:
            self._refresh_hints()
        return result

    async def inspect(
        self,
        session: EditorSession,
        request: Inspection,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> Report | None:
        """None if the session is running or has ended."""
        async with session.turn:
            worker = session.worker
            if session.task or not (worker and worker.is_alive and is_wanted()):
                return None
            report = await _in_thread(partial(worker.run, request, lambda _: None))
        if not session.task and (report.live or isinstance(request, Look)):
            session.live = report.live
            self._refresh_hints()
        return report

    def refresh_screen(self, path: str, refs: tuple[str, ...] = ()) -> None:
        """Reads a page again in the background, for the next request. A phone is too slow."""
        session, now = self.screen_session(path), time.monotonic()
        if session and session.is_browser and now - session.looked_at > _FRESH_SECONDS:
            session.looked_at = now
            look = asyncio.ensure_future(self.inspect(session, Look(refs)))
            self._looks.add(look)
            look.add_done_callback(self._looks.remove)

    def screen_session(self, path: str) -> EditorSession | None:
        """A trail's own, if it has a screen. A script has the latest of its workspace."""
        locate = self._server.project.locate
        for its, session in reversed(self._sessions.items()):
            if session.state and session.state.has_screen:
                workspace, kind, _ = locate(path)
                is_shared = kind is not FileKind.TRAIL and workspace == locate(its).workspace
                if its == path or is_shared:
                    return session
        return None

    async def stop(self, path: str | None) -> None:
        """None stands for every session."""
        for each, session in list(self._sessions.items()):
            if session.pick and path in (None, each):
                session.pick = None
                await self.inspect(session, Pick(PickStep.STOP))
        tasks = [s.task for p, s in self._sessions.items() if s.task and path in (None, p)]
        for task in tasks:
            task.cancel()
        if tasks:
            await asyncio.wait(tasks)

    async def reset(self, path: str | None) -> None:
        await self.stop(path)
        for each in [path] if path else list(self._sessions):
            self._end(each)
        await self._closed(path)

    def end_session(self, uri: str) -> None:
        self.screens.forget(path_of(uri) or "")
        self._end(path_of(uri) or "")

    def session_of(self, path: str) -> EditorSession | None:
        return self._sessions.get(path)

    def device_of(self, path: str) -> str | None:
        session = self._sessions.get(path)
        return session.state.device if session and session.state else None

    def describe(self) -> Json:
        return {"trusted": self._is_trusted, "sessions": list(map(_json, self._sessions.values()))}

    def close(self) -> None:
        workers = [session.worker for session in self._sessions.values() if session.worker]
        workers += [worker for _, worker in self._closing.values()]
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.close()

    def _read_trust(self) -> None:
        """pygls does not keep the options of `initialize`."""
        features = self._server.protocol.fm.builtin_features
        builtin = features[types.INITIALIZE]

        def initialize(params: types.InitializeParams) -> Generator[Json, Json, Json]:
            options = params.initialization_options
            self._is_trusted = not isinstance(options, dict) or options.get("trusted", True) is True
            return (yield from builtin(params))

        features[types.INITIALIZE] = initialize

    async def _run(self, job: Job, session: EditorSession, events: RunEvents) -> Report:
        assert session.task
        device = next(iter(job.devices), None)
        if len(job.devices) > 1:
            device = await self.ask(Question("Run this on which device?", tuple(job.devices)))
            if device is None:
                return CANCELLED
        title = f"{job.name} on {device}" if device else job.name
        await events.progress.begin(title, session.task.cancel)
        # The cleanups of the last session must not undo what this run does.
        await self._closed(job.session)
        if session.worker is None or not session.worker.is_alive:
            session.worker, session.state = Worker(), None
        worker, loop = session.worker, asyncio.get_running_loop()
        events.start(device)
        self._announce()

        def ask(question: Question) -> str | None:
            return asyncio.run_coroutine_threadsafe(self.ask(question), loop).result()

        request = replace(job.request, device=device, keeps_screens=not job.request.is_last)
        try:
            report = await _in_thread(partial(worker.run, request, self._relay(events.show), ask))
        except asyncio.CancelledError:
            worker.stop()
            session.state = None
            raise
        session.state, session.live = report.session, report.live
        session.looked_at = time.monotonic()
        # Nothing ran, so nothing failed.
        return replace(report, status=Status.UNSUPPORTED) if report.misuse else report

    def _rest(self, job: Job, session: EditorSession) -> None:
        if session.state is None:
            self._end(job.session)
            return
        loop = asyncio.get_running_loop()
        session.timer = loop.call_later(job.idle_seconds, self._end, job.session)
        idle = [path for path, each in self._sessions.items() if not each.task]
        for path in idle[:-_MAX_IDLE_SESSIONS]:
            self._end(path)
        self._announce()

    def _end(self, path: str) -> None:
        session = self._sessions.get(path)
        if session is None:
            return
        if session.task:
            session.state = None
            session.task.cancel()
            return
        del self._sessions[path]
        if session.timer:
            session.timer.cancel()
        if session.worker:
            log = self._relay(partial(log_event, self._server))
            closing = _in_thread(partial(_close, session.worker, log))
            self._closing[closing] = path, session.worker
            closing.add_done_callback(self._closing.pop)
        self._announce()

    async def _closed(self, path: str | None) -> None:
        if closing := [each for each, (its, _) in self._closing.items() if path in (None, its)]:
            await asyncio.wait(closing)

    async def ask(self, question: Question) -> str | None:
        params = types.ShowMessageRequestParams(
            type=types.MessageType.Info,
            message=without_links(question.text),
            actions=[types.MessageActionItem(title=option) for option in question.options],
        )
        try:
            answer = await self._server.window_show_message_request_async(params)
        except JsonRpcException:
            return None
        return answer.title if answer and answer.title in question.options else None

    def _relay(self, show: Callable[[Event], None]) -> Callable[[Event], None]:
        return lambda event: self._server.from_thread(partial(show, event))

    def _refresh_hints(self) -> None:
        if supports(self._server, "workspace.inlay_hint.refresh_support"):
            self._server.workspace_inlay_hint_refresh(None)

    def _announce(self) -> None:
        self._server.protocol.send_plain(SESSIONS_NOTIFICATION, self.describe())


def _close(worker: Worker, on_event: Callable[[Event], None]) -> None:
    if worker.is_alive:
        limit = threading.Timer(_CLEANUP_SECONDS, worker.stop)
        limit.daemon = True
        limit.start()
        worker.run(EndSession(), on_event)
        limit.cancel()
    worker.close()


def _json(session: EditorSession) -> Json:
    state = session.state
    return {
        "uri": session.uri,
        "running": session.task is not None,
        "device": state and state.device,
        "hasScreen": bool(state and state.has_screen),
        "headed": bool(state and state.headed),
        "memoryKeys": state.memory_keys if state else [],
    }


def _in_thread(work: Callable[[], _T]) -> asyncio.Future[_T]:
    """On a thread of its own: asyncio's pool is small, and a run can last for minutes."""
    done: Future[_T] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as problem:
            done.set_exception(problem)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(done)
