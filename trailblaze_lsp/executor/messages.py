"""What goes to the worker and what comes back. Spans count from the start of the trail's file."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Span

if TYPE_CHECKING:
    from trailblaze_lsp.screen.repairs import Repair
    from trailblaze_lsp.screen.screens import Screen
    from trailblaze_lsp.screen.suggestions import Picked

# For one trail.
MAX_CAPTURES = 100
YES, NO = "Yes", "No"
DELEGATE_MODES = AUTO, ALWAYS, NEVER = "auto", "always", "never"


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
    # None leaves a session's browser as it is.
    headed: bool | None = None
    # What `ctx.host` reports in place of the truth, by field.
    host: dict[str, str | None] = field(default_factory=dict)
    # When to hand the run to the Trailblaze CLI.
    delegate: str = AUTO
    # Whether the session ends with this run.
    is_last: bool = False
    # Whether the report brings the screens that its calls saw.
    keeps_screens: bool = False
    # The editor's open files, by path.
    unsaved: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class TrailRequest(Request):
    path: str
    # Step numbers, both included. None is the trail's end, or its start in a fresh session.
    first: int | None = None
    last: int | None = None
    # The offset of the name of the only call to run.
    call: int | None = None

    @property
    def is_whole(self) -> bool:
        return self.first is None and self.last is None


@dataclass(frozen=True, kw_only=True)
class ToolRequest(Request):
    # None for the only tool of the script at `path`.
    name: str | None
    arguments: dict[str, Json]
    target: str | None = None
    # The script or trail whose tools it is one of.
    path: str | None = None
    # The trail or script whose session to run in; None is a fresh one.
    session: str | None = None


@dataclass(frozen=True)
class EndSession:
    """Asks for the session's cleanups and teardown."""


@dataclass(frozen=True)
class Look:
    """Asks for the session's screen as it is now, with the browser's counts for these refs."""

    refs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outline:
    """With neither a selector nor a `ref`, it clears the outline."""

    selector: Json = None
    ref: str | None = None
    # Whether they are a `web_*` tool's.
    is_locator: bool = False


class PickStep(Enum):
    START = auto()
    POLL = auto()
    STOP = auto()


@dataclass(frozen=True)
class Pick:
    """Each step returns at once, so that a run can take over while the user hesitates."""

    step: PickStep
    is_locator: bool = True


Inspection = Look | Outline | Pick


class Miss(NamedTuple):
    """A selector or a `ref` that found nothing."""

    # None if the tool made the selector itself, from a text.
    argument: str | None
    target: Json
    repairs: "tuple[Repair, ...]"
    # Whether the call's `ref` found an element in its place.
    is_saved: bool


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[str, ...] = (YES, NO)


@dataclass(frozen=True)
class Answer:
    option: str | None


class Timing(NamedTuple):
    """Milliseconds spent on starting devices and loading scripts, on waiting, and on the rest."""

    setup: int = 0
    wait: int = 0
    action: int = 0

    @property
    def total(self) -> int:
        return self.setup + self.wait + self.action

    def as_json(self) -> dict[str, Json]:
        return {"milliseconds": self.total, "timing": self._asdict()}


@dataclass(frozen=True)
class StepStarted:
    number: int
    title: str
    span: Span


@dataclass(frozen=True)
class StepReport:
    number: int
    status: Status
    timing: Timing
    span: Span


@dataclass(frozen=True)
class CallStarted:
    tool: str
    # How many calls enclose it.
    depth: int
    # None for a call that is not written in the trail.
    span: Span | None = None


@dataclass(frozen=True)
class CallReport:
    tool: str
    status: Status
    message: str
    timing: Timing
    depth: int
    # Whether it was a `runIf` condition, whose failure only picks a branch.
    is_condition: bool = False
    span: Span | None = None
    # The path of a PNG.
    screenshot: str | None = None
    miss: Miss | None = None

    @property
    def milliseconds(self) -> int:
        return self.timing.total


@dataclass(frozen=True)
class TeardownStarted:
    """The calls that follow are cleanups or the trailhead's teardown, and change no verdict."""


@dataclass(frozen=True)
class Logged:
    """A script's `console` output, or a note of ours."""

    text: str


Event = StepStarted | StepReport | CallStarted | CallReport | TeardownStarted | Logged


class SessionState(NamedTuple):
    device: str
    # Whether a browser or a phone is attached.
    has_screen: bool
    headed: bool
    memory_keys: tuple[str, ...]
    is_browser: bool = False


@dataclass(frozen=True)
class Report:
    status: Status
    message: str = ""
    device: str | None = None
    # The step that did not pass, and the place in the trail with its line and column from 1.
    step: int | None = None
    span: Span | None = None
    position: tuple[int, int] | None = None
    # A tool's structured result, or the `data` of a `ToolError`.
    result: Json = None
    # True when the request itself was wrong, so nothing ran.
    misuse: bool = False
    screenshot: str | None = None
    timing: Timing = field(default_factory=Timing)
    # What the run leaves open.
    session: SessionState | None = None
    # True when the worker exits after sending this.
    is_final: bool = False
    # What calls saw, by the offset of their names, and what the session shows now.
    captures: "dict[int, Screen]" = field(default_factory=dict)
    live: "Screen | None" = None
    picked: "Picked | None" = None


CANCELLED = Report(Status.CANCELLED, "the run was cancelled")
