"""The editor's sessions, and how long they last. Each trail or script has a worker of its own."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.messages import EndSession, Event, Outline, Report, SessionState
from trailblaze_lsp.server.run_events import log_event
from trailblaze_lsp.server.run_jobs import Job
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.kinds import FileKind

if TYPE_CHECKING:
    from trailblaze_lsp.screen.screens import Screen

SESSIONS_NOTIFICATION = "trailblaze/sessions"

# Each may hold a browser.
_MAX_IDLE_SESSIONS = 4
_CLEANUP_SECONDS = 60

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
    # Its screen as last read, when that was, and the latest reading in the background.
    live: "Screen | None" = None
    looked_at: float = 0
    look: asyncio.Future[Report | None] | None = None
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


class Sessions:
    def __init__(self, server: Server) -> None:
        self._server = server
        # By path, the one that was used longest ago first.
        self._sessions: dict[str, EditorSession] = {}
        self._closing: dict[asyncio.Future[None], tuple[str, Worker]] = {}

    def session_of(self, path: str) -> EditorSession | None:
        return self._sessions.get(path)

    def device_of(self, path: str) -> str | None:
        session = self._sessions.get(path)
        return session.state.device if session and session.state else None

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

    def describe(self) -> Json:
        return {
            "trusted": self._server.is_trusted,
            "sessions": list(map(_json, self._sessions.values())),
        }

    def close(self) -> None:
        workers = [session.worker for session in self._sessions.values() if session.worker]
        workers += [worker for _, worker in self._closing.values()]
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.close()

    def _occupy(self, job: Job) -> EditorSession:
        """For the current task, until `_rest`."""
        session = self._sessions.pop(job.session, None) or EditorSession(job.session_uri)
        self._sessions[job.session] = session
        session.task, session.pick = asyncio.current_task(), None
        if session.timer:
            session.timer.cancel()
        return session

    def _rest(self, job: Job, session: EditorSession) -> None:
        session.task = None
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
            closing = in_thread(partial(_close, session.worker, log))
            self._closing[closing] = path, session.worker
            closing.add_done_callback(self._closing.pop)
        self._announce()

    async def _closed(self, path: str | None) -> None:
        if closing := [each for each, (its, _) in self._closing.items() if path in (None, its)]:
            await asyncio.wait(closing)

    def _relay(self, show: Callable[[Event], None]) -> Callable[[Event], None]:
        return lambda event: self._server.from_thread(partial(show, event))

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


def in_thread(work: Callable[[], _T]) -> asyncio.Future[_T]:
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
