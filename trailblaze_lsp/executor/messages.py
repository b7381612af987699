"""What goes to the worker and what comes back."""

from dataclasses import dataclass, field
from enum import StrEnum

from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Span


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNSUPPORTED = "unsupported"
    CANCELLED = "cancelled"
    # A whole trail whose `config.skip` covers the device.
    SKIPPED = "skipped"


@dataclass(frozen=True, kw_only=True)
class Request:
    # Where commands run and relative paths start.
    cwd: str
    device: str | None = None
    memory: dict[str, str] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=dict)
    args: dict[str, str] = field(default_factory=dict)
    headed: bool = False
    # The editor's open files, by path.
    unsaved: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class TrailRequest(Request):
    path: str
    # Step numbers, both included; None is the trail's own start or end.
    first: int | None = None
    last: int | None = None


@dataclass(frozen=True, kw_only=True)
class ToolRequest(Request):
    name: str
    arguments: dict[str, Json]
    target: str | None = None


@dataclass(frozen=True)
class CallReport:
    tool: str
    status: Status
    message: str
    milliseconds: int
    # How many calls enclose it.
    depth: int
    # Whether it was a `runIf` condition, whose failure only picks a branch.
    is_condition: bool = False


@dataclass(frozen=True)
class StepStarted:
    number: int
    title: str


@dataclass(frozen=True)
class CallStarted:
    tool: str


@dataclass(frozen=True)
class Logged:
    """A script's `console` output, or a note of ours."""

    text: str


Event = StepStarted | CallStarted | CallReport | Logged


@dataclass(frozen=True)
class Report:
    status: Status
    message: str = ""
    device: str | None = None
    # The step that did not pass, and the place in the trail with its line and column from 1.
    step: int | None = None
    span: Span | None = None
    position: tuple[int, int] | None = None
    # A tool's structured result.
    result: Json = None
    # True when the request itself was wrong, so nothing ran.
    misuse: bool = False


CANCELLED = Report(Status.CANCELLED, "the run was cancelled")
