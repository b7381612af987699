"""The worker process. It runs requests until its input closes, then leaves nothing behind."""

import os
import pickle
import queue
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from typing import NoReturn

from trailblaze_lsp.executor.executor import Executor
from trailblaze_lsp.executor.messages import (
    Answer,
    EndSession,
    Event,
    Inspection,
    Question,
    Report,
    Request,
)
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.runners.process_tree import end_tree
from trailblaze_lsp.executor.stdio import claim_stdio

# QuickJS overruns a smaller stack before it notices deep recursion.
_STACK_BYTES = 64 << 20
# With the grace that processes get, everything is gone within five seconds.
_NOTICE_SECONDS = 0.3
_CLOSE_SECONDS = 2.0
_WATCH_SECONDS = 0.1


def main() -> None:
    _Worker().read()


class _Worker:
    """The main thread only reads, so that it notices the end of input whatever a run is doing."""

    def __init__(self) -> None:
        self._reader, self._writer = claim_stdio()
        self._requests: queue.SimpleQueue[Request | EndSession | Inspection | None] = (
            queue.SimpleQueue()
        )
        self._answers: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._busy = threading.Event()
        self._writing = threading.Lock()
        self._scratch = os.path.join(tempfile.gettempdir(), f"tb-{os.urandom(6).hex()}")
        self._executor = Executor(Reporter(self._send, self._ask), self._scratch)

    def read(self) -> NoReturn:
        threading.Thread(target=self._watch, daemon=True).start()
        threading.stack_size(_STACK_BYTES)
        runner = threading.Thread(target=self._serve, daemon=True)
        runner.start()
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                message = pickle.load(self._reader)
                if isinstance(message, Answer):
                    self._answers.put(message.option)
                else:
                    self._busy.set()
                    self._requests.put(message)
        self._executor.stop()
        self._answers.put(None)
        self._requests.put(None)
        if self._executor.has_cleanups and self._busy.is_set():
            runner.join(_NOTICE_SECONDS)
            if runner.is_alive() and not self._executor.is_cleaning_up:
                # A call that waits for a browser or a program returns once that has ended.
                end_tree(os.getpid(), spare_root=True)
        if self._executor.has_cleanups or not self._busy.is_set():
            runner.join(_CLOSE_SECONDS)
        if self._executor.has_cleanups:
            self._send(self._executor.abandon("the session had to end at once"))
        self._leave()

    def _serve(self) -> None:
        while request := self._requests.get():
            report = self._executor.run(request)
            self._busy.clear()
            self._send(report)
        self._executor.close()

    def _watch(self) -> None:
        """Nothing can interrupt a script that never calls out, so the process ends with it."""
        while self._busy.wait():
            time.sleep(_WATCH_SECONDS)
            if reason := self._executor.alarm.overdue():
                self._send(self._executor.abandon(f"{reason}, and its session ended with it"))
                self._leave()

    def _ask(self, question: Question) -> str | None:
        self._send(question)
        return self._answers.get()

    def _send(self, message: Event | Question | Report) -> None:
        """Cleanups go on when nobody is left to listen."""
        data = pickle.dumps(message)
        with self._writing, suppress(OSError, ValueError):
            self._writer.write(data)
            self._writer.flush()

    def _leave(self) -> NoReturn:
        # A run that is cut off stops at its next message, and so starts nothing more.
        self._writing.acquire(timeout=_WATCH_SECONDS)
        end_tree(os.getpid(), spare_root=True)
        shutil.rmtree(self._scratch, ignore_errors=True)
        os._exit(0)
