"""Sees one command through on any runner: its timeout, its stop and its output."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from trailblaze_lsp.executor.runners.protocol import (
    Command,
    CommandError,
    ErrorCode,
    Exit,
    Request,
    Runner,
    Stop,
    extension,
)

# How long past the grace time a runner has to confirm that its command has ended.
_CONFIRM_SECONDS = 1.0


class Limits(NamedTuple):
    timeout_seconds: float = 600
    kill_grace_seconds: float = 2
    max_capture_bytes: int = 10 << 20


@dataclass(frozen=True)
class Launch:
    command: Command
    cwd: str
    env: Mapping[str, str]
    call_env: tuple[str, ...] = ()
    # Whether standard error goes into `stdout`, in the order written.
    merged: bool = True
    abort: Stop = field(default_factory=Stop)


class Result(NamedTuple):
    # None after a timeout.
    code: int | None
    stdout: bytes
    stderr: bytes
    # False if the runner ignored a stop, so that the command may still be running.
    has_ended: bool = True

    @property
    def timed_out(self) -> bool:
        return self.code is None

    @property
    def text(self) -> str:
        return self.stdout.decode(errors="replace")


def supervise(runner: Runner, launch: Launch, limits: Limits) -> Result:
    """Raises `CommandError` unless the command exits or times out."""
    if launch.abort.is_set():
        raise CommandError(ErrorCode.ABORTED, "the command was stopped before it started")
    wake: Future[_Why] = Future()
    stdout, stderr, first = bytearray(), bytearray(), threading.Lock()

    def end(why: _Why) -> None:
        if first.acquire(blocking=False):
            wake.set_result(why)

    def keep(chunk: bytes, into: bytearray = stdout) -> None:
        if not wake.done() or wake.result() is _Why.TIMEOUT:
            into.extend(chunk[: limits.max_capture_bytes + 1 - len(stdout) - len(stderr)])
            if len(stdout) + len(stderr) > limits.max_capture_bytes:
                end(_Why.OUTPUT)

    request = Request(
        command=launch.command,
        cwd=launch.cwd,
        env=launch.env,
        call_env=launch.call_env,
        stdout=keep,
        stderr=keep if launch.merged else lambda chunk: keep(chunk, stderr),
        stop=Stop(),
        kill_grace_seconds=limits.kill_grace_seconds,
    )
    running = _start(runner, request)
    running.add_done_callback(lambda _: end(_Why.EXIT))
    launch.abort.when_set(lambda: end(_Why.ABORT))
    wait([wake], min(limits.timeout_seconds, threading.TIMEOUT_MAX))
    end(_Why.TIMEOUT)
    if (why := wake.result()) is not _Why.EXIT:
        request.stop.set()
        wait([running], limits.kill_grace_seconds + _CONFIRM_SECONDS)
    if why is _Why.ABORT:
        raise CommandError(ErrorCode.ABORTED, "the command was stopped")
    if why is _Why.OUTPUT:
        raise CommandError(
            ErrorCode.OUTPUT_CAP, f"stopped after {limits.max_capture_bytes:,} bytes of output"
        )
    # A start can fail after a timeout as short as 0, and that is the better reason.
    failure = running.exception() if running.done() else None
    code = _exit_code(runner, running) if why is _Why.EXIT or failure else None
    return Result(code, bytes(stdout), bytes(stderr), running.done())


class _Why(Enum):
    EXIT = auto()
    TIMEOUT = auto()
    OUTPUT = auto()
    ABORT = auto()


def _start(runner: Runner, request: Request) -> Future[Exit]:
    """On a daemon thread, so that a runner that never returns holds up nothing."""
    running: Future[Exit] = Future()

    def run() -> None:
        try:
            running.set_result(runner.run(request))
        except BaseException as problem:
            running.set_exception(problem)

    threading.Thread(target=run, daemon=True).start()
    return running


def _exit_code(runner: Runner, running: Future[Exit]) -> int:
    with extension(f"the runner `{runner.id}`"):
        ended = running.result()
        if not isinstance(ended, Exit) or not isinstance(ended.code, int | None):
            raise TypeError(f"`run` must return an Exit, not {ended!r}")
    if ended.code is None:
        raise CommandError(ErrorCode.SPAWN_FAILED, ended.error)
    return ended.code
