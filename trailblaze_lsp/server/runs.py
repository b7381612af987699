"""Runs a step for the editor. Each open trail has its own worker, and so its own session."""

import asyncio
import os
import threading
from dataclasses import replace
from functools import partial

from lsprotocol import types
from lsprotocol.types import MessageType

from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.log_lines import log_line, printable
from trailblaze_lsp.executor.messages import (
    CANCELLED,
    CallStarted,
    Event,
    Report,
    Status,
    TrailRequest,
)
from trailblaze_lsp.ide import runnable
from trailblaze_lsp.server.documents import Document
from trailblaze_lsp.server.progress import Progress
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.text.findings import Code, Finding, Severity

_MARKS = {
    Status.FAILED: (Code.RUN_FAILED, Severity.ERROR),
    Status.UNSUPPORTED: (Code.RUN_UNSUPPORTED, Severity.WARNING),
}
_MESSAGE_TYPES = {Status.FAILED: MessageType.Error, Status.UNSUPPORTED: MessageType.Warning}


class Runs:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._workers: dict[str, Worker] = {}
        self._running: dict[str, asyncio.Task[object]] = {}

    async def run_step(
        self,
        document: Document,
        path: str,
        number: int,
        device: str | None,
        token: types.ProgressToken | None,
    ) -> Report:
        """A newer run of the same trail takes over from one that is still going."""
        while earlier := self._running.get(document.uri):
            earlier.cancel()
            await asyncio.wait([earlier])
        task = asyncio.current_task()
        assert task is not None
        self._running[document.uri] = task
        name = f"Step {number}" if number else "The trailhead"
        progress, report, version = Progress(self._server, token), CANCELLED, document.version
        try:
            if device := device or await self._choose_device(path, number):
                await progress.begin(f"{name} on {device}", task.cancel)
                version = document.version
                report = await self._execute(document, path, number, device, progress)
        except asyncio.CancelledError:
            pass
        finally:
            del self._running[document.uri]
            progress.end(report.status)
        self._announce(name, report)
        if (
            report.span
            and report.status in _MARKS
            and document.version == version
            and self._server.documents.get(document.uri) is document
        ):
            document.run_finding = Finding(
                report.span, *_MARKS[report.status], printable(report.message)
            )
            self._server.publish(document)
        return report

    def has_session(self, uri: str) -> bool:
        return uri in self._workers

    def end_session(self, uri: str) -> None:
        if task := self._running.get(uri):
            task.cancel()
        self._discard_worker(uri)

    def close(self) -> None:
        for worker in self._workers.values():
            worker.stop()
        for worker in self._workers.values():
            worker.close()

    async def _choose_device(self, path: str, number: int) -> str | None:
        choices = runnable.devices_for(self._server.project.sources.trail(path), number)
        if len(choices) == 1:
            return choices[0]
        question = types.ShowMessageRequestParams(
            type=MessageType.Info,
            message="Run this step on which device?",
            actions=[types.MessageActionItem(title=choice) for choice in choices],
        )
        answer = await self._server.window_show_message_request_async(question)
        return answer.title if answer else None

    async def _execute(
        self, document: Document, path: str, number: int, device: str, progress: Progress
    ) -> Report:
        project = self._server.project
        workspace = project.locate(path).workspace
        request = TrailRequest(
            path=path,
            first=number,
            last=number,
            device=device,
            cwd=workspace.root if workspace else os.path.dirname(path),
            unsaved=dict(project.files.unsaved),
        )
        document.run_finding = None
        self._server.publish(document)
        worker = self._workers.get(document.uri)
        if worker is None or not worker.is_alive:
            worker = self._workers[document.uri] = Worker()

        def on_event(event: Event) -> None:
            self._server.from_thread(partial(self._show, event, progress))

        try:
            report = await asyncio.to_thread(worker.run, request, on_event)
        except asyncio.CancelledError:
            self._discard_worker(document.uri)
            raise
        # Nothing ran, so nothing failed.
        return replace(report, status=Status.UNSUPPORTED) if report.misuse else report

    def _discard_worker(self, uri: str) -> None:
        if worker := self._workers.pop(uri, None):
            threading.Thread(target=worker.close).start()

    def _show(self, event: Event, progress: Progress) -> None:
        if isinstance(event, CallStarted):
            progress.report(event.tool)
        elif line := log_line(event):
            self._server.window_log_message(
                types.LogMessageParams(type=MessageType.Info, message=line)
            )

    def _announce(self, name: str, report: Report) -> None:
        verb = "could not run here" if report.status is Status.UNSUPPORTED else report.status
        reason = printable(report.message).partition("\n")[0] if report.status in _MARKS else ""
        kind = _MESSAGE_TYPES.get(report.status, MessageType.Info)
        message = f"{name} {verb}: {reason[:300]}" if reason else f"{name} {verb}."
        self._server.window_log_message(types.LogMessageParams(type=kind, message=message))
        # VS Code turns Markdown links in a notification into buttons, and this text is the page's.
        self._server.window_show_message(
            types.ShowMessageParams(type=kind, message=message.replace("](", "] ("))
        )
