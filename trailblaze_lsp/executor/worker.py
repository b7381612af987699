"""The worker process. It runs requests until its input closes, then leaves nothing behind."""

import os
import pickle
import queue
import shutil
import tempfile
import threading
from contextlib import suppress
from typing import BinaryIO

from trailblaze_lsp.executor.messages import Event, Report, Request
from trailblaze_lsp.executor.replay import Executor
from trailblaze_lsp.executor.runners.process_tree import end_tree
from trailblaze_lsp.executor.stdio import claim_stdio

# QuickJS overruns a smaller stack before it notices deep recursion.
_STACK_BYTES = 64 << 20
_CLOSE_SECONDS = 2.0


def main() -> None:
    """The main thread only reads, so that it notices the end of input whatever a run is doing."""
    reader, writer = claim_stdio()
    requests: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
    idle = threading.Event()
    scratch = os.path.join(tempfile.gettempdir(), f"tb-{os.urandom(6).hex()}")
    threading.stack_size(_STACK_BYTES)
    runner = threading.Thread(target=_serve, args=(requests, writer, idle, scratch), daemon=True)
    runner.start()
    with suppress(EOFError, OSError):
        while True:
            request = pickle.load(reader)
            idle.clear()
            requests.put(request)
    requests.put(None)
    if idle.is_set():
        runner.join(_CLOSE_SECONDS)
    # A run that is cut off must not go on to its next call while its last one is being ended.
    writer.close()
    end_tree(os.getpid(), spare_root=True)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _serve(
    requests: "queue.SimpleQueue[Request | None]",
    writer: BinaryIO,
    idle: threading.Event,
    scratch: str,
) -> None:
    def send(message: Event | Report) -> None:
        try:
            writer.write(pickle.dumps(message))
            writer.flush()
        except (OSError, ValueError):
            raise SystemExit from None

    executor = Executor(send, scratch)
    while request := requests.get():
        report = executor.run(request)
        idle.set()
        send(report)
    executor.close()
