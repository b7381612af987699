"""What a runner is given, and what it must do."""

import os
import posixpath
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

# A program with its literal arguments, or a line for the runner's shell.
Command = tuple[str, ...] | str
Sink = Callable[[bytes], None]

# What a shell, or a prefix such as `nice`, exits with when it finds no such program.
NOT_FOUND_EXIT = 127


class ErrorCode(StrEnum):
    INVALID_INPUT = "INVALID_INPUT"
    CWD_NOT_FOUND = "CWD_NOT_FOUND"
    CWD_NOT_A_DIRECTORY = "CWD_NOT_A_DIRECTORY"
    SPAWN_FAILED = "SPAWN_FAILED"
    REFUSED = "REFUSED"
    DENIED = "DENIED"
    ABORTED = "ABORTED"
    OUTPUT_CAP = "OUTPUT_CAP"
    EXTENSION_FAILED = "EXTENSION_FAILED"
    # The runner is set up wrongly, or cannot do what a real machine could.
    RUNNER_FAILED = "RUNNER_FAILED"


class CommandError(Exception):
    """A command has no exit code to judge."""

    def __init__(self, code: ErrorCode, reason: str) -> None:
        super().__init__(f"{reason} ({code})")
        self.code = code
        self.reason = reason


@contextmanager
def extension(name: str) -> Iterator[None]:
    """Blames what the user's own code raises on that code, and never on the command."""
    try:
        yield
    except CommandError:
        raise
    except (Exception, SystemExit) as problem:
        raise CommandError(
            ErrorCode.EXTENSION_FAILED, f"{name} raised {type(problem).__name__}: {problem}"
        ) from problem


class Stop:
    """Asks a runner to end its command."""

    def __init__(self) -> None:
        self._asked: Future[None] = Future()
        self._first = threading.Lock()

    def set(self) -> None:
        if self._first.acquire(blocking=False):
            self._asked.set_result(None)

    def is_set(self) -> bool:
        return self._asked.done()

    def when_set(self, action: Callable[[], object]) -> None:
        """`action` runs on the thread that asks, or at once if one has. It must not block."""
        self._asked.add_done_callback(lambda _: action())


@dataclass(frozen=True)
class Call:
    """A command as its caller wrote it."""

    command: Command
    # Absolute, or relative to the folder that the call would otherwise start in.
    cwd: str | None = None
    # Laid over what the environment policy gives.
    env: Mapping[str, str] = field(default_factory=dict)
    timeout_seconds: float | None = None

    @property
    def text(self) -> str:
        return self.command if isinstance(self.command, str) else " ".join(self.command)


@dataclass(frozen=True, kw_only=True)
class Request:
    command: Command
    # Absolute.
    cwd: str
    # Complete: nothing else is inherited.
    env: Mapping[str, str]
    # The names in `env` that the call itself gave, for a runner with an environment of its own.
    call_env: tuple[str, ...] = ()
    # These take output as it arrives, from any thread. They are equal if order matters.
    stdout: Sink
    stderr: Sink
    stop: Stop
    # How long a command that is asked to stop may take before it is killed.
    kill_grace_seconds: float


class Exit(NamedTuple):
    # None if the command did not start, and then `error` says why.
    code: int | None
    error: str = ""


class Runner(Protocol):
    @property
    def id(self) -> str:
        """Shown in the run log."""

    @property
    def cwd(self) -> str:
        """The absolute folder in which commands start unless told otherwise."""

    def run(self, request: Request) -> Exit:
        """Returns when the command has ended. It is called on a thread of its own."""


def join_path(base: str, path: str) -> str:
    """A runner's folders may be POSIX ones on any host. `..` is left for it, as links matter."""
    return (posixpath if base.startswith("/") else os.path).join(base, path) if path else base


def check_folder(cwd: str, exists: Callable[[str], bool], is_folder: Callable[[str], bool]) -> None:
    """For a runner to call, since only it knows its files."""
    if not exists(cwd):
        raise CommandError(ErrorCode.CWD_NOT_FOUND, f"the working directory {cwd} does not exist")
    if not is_folder(cwd):
        raise CommandError(ErrorCode.CWD_NOT_A_DIRECTORY, f"the working directory {cwd} is a file")


def as_argv(command: Command, shell: Sequence[str]) -> tuple[str, ...]:
    return (*shell, command) if isinstance(command, str) else command
