"""Starts and stops runs in the editor's sessions."""

import asyncio
import time
from dataclasses import replace
from functools import partial
from importlib import import_module

from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.messages import CANCELLED, Pick, PickStep, Question, Report, Status
from trailblaze_lsp.server.run_events import RunEvents, ask
from trailblaze_lsp.server.run_jobs import Job
from trailblaze_lsp.server.run_sessions import EditorSession, Sessions, in_thread
from trailblaze_lsp.server.screen_diagnostics import ScreenDiagnostics
from trailblaze_lsp.server.screen_inspection import inspect, refresh_hints
from trailblaze_lsp.server.screen_store import ScreenStore
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.server.uris import path_of
from trailblaze_lsp.syntax.nodes import Json

_UNTRUSTED = Report(Status.UNSUPPORTED, "nothing runs in a workspace that is not trusted")


class Runs(Sessions):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self.screens = ScreenStore()
        self.diagnostics = server.diagnostics = ScreenDiagnostics(server, self.screens)

    async def run(self, job: Job) -> Json:
        """A newer run in the same session takes over from one that is still going."""
        events = RunEvents(self._server, job, self.screens)
        if not self._server.is_trusted:
            return events.end(_UNTRUSTED)
        try:
            while (earlier := self._sessions.get(job.session)) and earlier.task:
                await self.stop(job.session)
        except asyncio.CancelledError:
            return events.end(CANCELLED)
        session = self._occupy(job)
        try:
            report = await self._run(job, session, events)
        except asyncio.CancelledError:
            report = CANCELLED
        finally:
            self._rest(job, session)
        result = events.end(report)
        if report.live or report.captures:
            # Now, so that the first keystroke in a selector does not wait for them.
            for name in ("completion", "counts"):
                import_module(f"trailblaze_lsp.ide.selectors.{name}")
            refresh_hints(self._server)
        return result

    async def stop(self, path: str | None) -> None:
        """None stands for every session."""
        for each, session in list(self._sessions.items()):
            if session.pick and path in (None, each):
                session.pick = None
                await inspect(self._server, session, Pick(PickStep.STOP))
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

    async def _run(self, job: Job, session: EditorSession, events: RunEvents) -> Report:
        assert session.task
        device = next(iter(job.devices), None)
        if len(job.devices) > 1:
            device = await ask(
                self._server, Question("Run this on which device?", tuple(job.devices))
            )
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

        def answer(question: Question) -> str | None:
            return asyncio.run_coroutine_threadsafe(ask(self._server, question), loop).result()

        request = replace(job.request, device=device, keeps_screens=not job.request.is_last)
        try:
            report = await in_thread(partial(worker.run, request, self._relay(events.show), answer))
        except asyncio.CancelledError:
            worker.stop()
            session.state = None
            raise
        session.state, session.live = report.session, report.live
        session.looked_at = time.monotonic()
        # Nothing ran, so nothing failed.
        return replace(report, status=Status.UNSUPPORTED) if report.misuse else report
