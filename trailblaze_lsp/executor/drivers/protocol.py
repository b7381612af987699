"""What the executor needs of a browser or a phone, and what it gives one.

`registry.tool_names` says which tools a driver runs, and `registry.Drivers.open` opens it. A driver
raises `FailedError` where Trailblaze's tool would fail, `UnsupportedError` where it cannot tell,
and `TimeoutError` on a runaway regex.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol

from trailblaze_lsp.catalog.library import Waypoint
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.memory import Memory
from trailblaze_lsp.executor.messages import Outline, Pick, Report
from trailblaze_lsp.executor.outcome import Success
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

# A browser's size until a tool changes it.
VIEWPORT = (1280, 800)

Arguments = dict[str, Json]


class RunProgram(Protocol):
    def __call__(self, argv: list[str], seconds: float, /) -> tuple[int, str]:
        """Gives the exit code, and all of standard output and standard error, merged.

        Raises `UnsupportedError` if the program cannot start or is stopped, as it is after
        `seconds`. Arguments may hold secrets.
        """


class DeviceRequest(NamedTuple):
    # A key of `catalog.framework.PLATFORM_OF_DRIVER`.
    driver: str
    run_program: RunProgram
    # The serial of `-d android/<serial>`.
    instance_id: str | None = None
    headed: bool = False
    # The target's candidates, in order.
    app_ids: tuple[str, ...] = ()
    # Gives one of the options, or None if the user picks none or cannot be asked.
    choose: Callable[[str, list[str]], str | None] = lambda _question, _options: None
    # False too if the user cannot be asked.
    confirm: Callable[[str], bool] = lambda _question: False
    # Asked at each wait, since the settings may change while the browser is open.
    wants_full_waits: Callable[[], bool] = lambda: False


class Sighting(NamedTuple):
    """The screen that a call looked at, with what it did not find there."""

    screen: Screen
    selector: Json = None
    ref: str | None = None
    # Whether `ref` did find an element.
    is_saved: bool = False

    @property
    def is_miss(self) -> bool:
        return bool(self.selector or self.ref)


class CallContext(NamedTuple):
    trail_folder: str
    memory: Memory
    masker: Masker
    # Called only by the tools that need them, since the first call reads files.
    waypoints: Callable[[], Mapping[str, Waypoint]]
    # Picks a waypoint's variant.
    classifier: str
    log: Callable[[str], None]
    # The run left out the first steps of its trail. A blank browser then says nothing about the
    # app, so whatever would judge it is unsupported.
    midway: bool = False
    # The last one of a call counts. A screen is read just for this only with `keeps_screens`, or
    # after a miss.
    note: Callable[[Sighting], None] = lambda _sighting: None
    keeps_screens: bool = False


class Overlay(Protocol):
    """What a browser draws for the editor. Nothing here can fail."""

    def outline(self, request: Outline) -> None: ...

    def pick(self, request: Pick, masker: Masker) -> Report: ...

    def clear(self) -> None: ...


class Driver(Protocol):
    @property
    def instance_id(self) -> str: ...

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""

    @property
    def app_id(self) -> str | None:
        """The first of the request's app ids that is installed."""

    @property
    def waited(self) -> float:
        """Seconds spent so far on waiting rather than acting. It only grows."""

    @property
    def is_blank(self) -> bool:
        """Whether it is a browser that has opened no page."""

    @property
    def is_alive(self) -> bool:
        """False once it is good only for `close`, and may be opened again by its id."""

    @property
    def overlay(self) -> Overlay | None: ...

    def before_call(self) -> None:
        """Trailblaze's wait before each recorded call, whatever its tool. It cannot fail."""

    def run(self, tool: str, arguments: Arguments, context: CallContext) -> Success:
        """The arguments are decoded, with their tokens filled in; defaults may be left out."""

    def find(self, selector: Json, context: CallContext) -> list[ScreenNode]:
        """The matches in one capture, with no wait, as for `runIf`.

        Unlike matching against `capture`, this refuses a selector that the capture cannot judge.
        It never raises `FailedError`.
        """

    def capture(self) -> ScreenNode: ...

    def look(self, refs: Iterable[str] = ()) -> Screen | None:
        """Reads the screen without waiting for it to settle. It cannot fail."""

    def left_screen(self) -> Screen | None:
        """The screen after a run, as well as it is known without a slow reading."""

    def screenshot(self) -> bytes | None:
        """A PNG, or None if there is none to be had. It cannot fail."""

    def close(self) -> None: ...
