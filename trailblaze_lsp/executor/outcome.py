"""How a call ends."""

from typing import NamedTuple

from trailblaze_lsp.executor.messages import Report, Status
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Span


class Success(NamedTuple):
    message: str | None = None
    structured: Json = None


class RunError(Exception):
    status = Status.FAILED
    # What a script's `ToolError` carries.
    data: Json = None
    screenshot: str | None = None

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        # The innermost call written in the trail, relative to its step.
        self.span = span


class FailedError(RunError):
    """The tool ran and failed. A script can catch this, and `runIf` reads it as false."""


class DispatchError(FailedError):
    """The tool never started. A script can catch this, but it fails a `runIf`."""


class UnsupportedError(RunError):
    """We cannot tell what Trailblaze would do. Nothing may absorb this."""

    status = Status.UNSUPPORTED


class StoppedError(UnsupportedError):
    """The run was cancelled."""

    status = Status.CANCELLED


class MisuseError(RunError):
    """The request is wrong, and nothing ran."""


def as_run_error(problem: Exception) -> RunError:
    """Our own fault says nothing about the trail, and its text may hold a secret too."""
    if isinstance(problem, RunError):
        return problem
    return UnsupportedError(f"the executor failed: {type(problem).__name__}: {problem}")


def report_of(problem: RunError) -> Report:
    return Report(
        problem.status,
        problem.message,
        result=problem.data,
        misuse=isinstance(problem, MisuseError),
        screenshot=problem.screenshot,
    )
