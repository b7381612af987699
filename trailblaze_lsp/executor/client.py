"""Starts a worker process and hands it requests. A stuck run cannot block the caller's process."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import trailblaze_lsp
from trailblaze_lsp.executor.messages import (
    CANCELLED,
    Answer,
    EndSession,
    Event,
    Inspection,
    Question,
    Report,
    Request,
    Status,
)

# `-P` keeps the working directory, and so a workspace's own `yaml.py`, off the import path.
_COMMAND = (
    sys.executable,
    "-P",
    "-c",
    "import sys; sys.path.append(sys.argv[1]); "
    "from trailblaze_lsp.executor.worker import main; main()",
    os.path.dirname(os.path.dirname(os.path.abspath(trailblaze_lsp.__file__))),
)
_EXIT_SECONDS = 6.0


class Worker:
    """Runs one request at a time. `stop` may be called from another thread, and cancels it."""

    def __init__(self) -> None:
        # In its own session, so that Ctrl-C reaches only the caller, which then stops it in order.
        self._process = subprocess.Popen(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._stopped = False
        self._turn = threading.Lock()

    @property
    def is_alive(self) -> bool:
        return not self._stopped and self._process.poll() is None

    def run(
        self,
        request: Request | EndSession | Inspection,
        on_event: Callable[[Event], None],
        ask: Callable[[Question], str | None] = lambda _: None,
    ) -> Report:
        """`ask` gives the option that the user picks, if any."""
        with self._turn:
            self._send(request)
            while not isinstance(message := self._receive(), Report):
                if isinstance(message, Question):
                    self._send(Answer(ask(message)))
                else:
                    on_event(message)
        report = CANCELLED if self._stopped else message
        if message.is_final:
            self.stop()
        return report

    def stop(self) -> None:
        """Returns at once; the worker ends its browser and commands, and exits."""
        self._stopped = True
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def close(self) -> None:
        """Stops the worker and waits until it is gone."""
        self.stop()
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            from trailblaze_lsp.executor.runners.process_tree import end_tree

            end_tree(self._process.pid)
            self._process.wait()

    def _send(self, message: Request | EndSession | Inspection | Answer) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def _receive(self) -> Event | Question | Report:
        assert self._process.stdout
        try:
            message: Event | Question | Report = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            code = self._process.wait()
            return Report(
                Status.UNSUPPORTED,
                f"the executor's process ended with code {code}; the next run starts a new one",
                is_final=True,
            )
        return message
