"""One session's Android device: its screen, its waits and its input."""

import base64
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from trailblaze_lsp.executor.drivers.android.adb import Adb
from trailblaze_lsp.executor.drivers.device import Device
from trailblaze_lsp.executor.drivers.protocol import DeviceRequest
from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.screen import uiautomator
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.tree import ScreenNode
from trailblaze_lsp.syntax.nodes import Json

DIALECTS = {
    "android-ondevice-accessibility": uiautomator.ACCESSIBILITY,
    "android-ondevice-instrumentation": uiautomator.MAESTRO,
}
KEYS = {"BACK": 4, "HOME": 3, "ENTER": 66, "BACKSPACE": 67, "TAB": 61, "ESCAPE": 111}
SETTLE_SECONDS = 5.0

_DUMP_FILE = "/data/local/tmp/trailblaze-lsp.xml"
_DUMP_TRIES = 3
_XML = re.compile(r"<\?xml.*</hierarchy>", re.S)


class _NoDumpError(UnsupportedError):
    pass


class Phone(Device):
    is_blank = False
    overlay = None

    def __init__(self, request: DeviceRequest) -> None:
        super().__init__()
        self.adb = Adb(request)
        self.dialect = DIALECTS[request.driver]
        self._request = request
        self._is_turned: bool | None = None
        self._may_clear = False

    @property
    def instance_id(self) -> str:
        return self.adb.serial

    @property
    def size(self) -> tuple[int, int]:
        """As the screen was turned when it was last read."""
        if self._is_turned is None:
            self._is_turned = False
            with suppress(_NoDumpError):
                self._dump(compressed=True)
        width, height = self._natural_size
        return (height, width) if self._is_turned else (width, height)

    @cached_property
    def app_id(self) -> str | None:
        installed = self.installed_apps() if self._request.app_ids else []
        return next((app for app in self._request.app_ids if app in installed), None)

    @property
    def is_alive(self) -> bool:
        with suppress(UnsupportedError):
            return self.adb.shell(["true"]).code == 0
        return False

    def before_call(self) -> None:
        """Trailblaze waits only after an action."""

    def close(self) -> None:
        """Nothing of ours stays on the device."""

    def capture(self, *, compressed: bool = True) -> ScreenNode:
        """Compressed, it holds only what matters to accessibility, as Trailblaze's queries do."""
        for _ in range(_DUMP_TRIES - 1):
            with suppress(_NoDumpError):
                return self._dump(compressed=compressed)[1]
        return self._dump(compressed=compressed)[1]

    def look(self, refs: Iterable[str] = ()) -> Screen | None:
        with suppress(UnsupportedError):
            self.capture()
            self.capture(compressed=False)
            return self.last_screen
        return None

    def left_screen(self) -> Screen | None:
        """Every action ends with a dump."""
        return self.last_screen

    def screenshot(self) -> bytes | None:
        with suppress(UnsupportedError, ValueError):
            image = base64.b64decode(self.adb.read(["sh", "-c", "screencap -p | base64"]))
            return image if image.startswith(b"\x89PNG") else None
        return None

    def match(self, root: ScreenNode, selector: Json) -> list[ScreenNode]:
        if name := uiautomator.unanswerable(root, selector):
            if name == uiautomator.MAESTRO:
                raise UnsupportedError(
                    f"`{name}` selectors run here only on the instrumentation driver"
                )
            raise UnsupportedError(
                f"this device's screen dump cannot answer `{name}` in a selector"
            )
        return super().match(root, selector)

    def resolve(self, selector: Json) -> list[ScreenNode]:
        """As for taps and assertions: the whole tree counts if the compressed one has no match."""
        selector = self.for_target(selector)
        return self.match(self.capture(), selector) or self.match(
            self.capture(compressed=False), selector
        )

    def point_at(self, x_percent: float, y_percent: float) -> tuple[int, int]:
        width, height = self.size
        return int(width * x_percent / 100), int(height * y_percent / 100)

    def input(self, *arguments: object) -> None:
        # The device's reply may quote what was typed.
        if self.adb.shell(["input", *map(str, arguments)]).code:
            raise UnsupportedError(
                f"`{self.instance_id}` refused `input {arguments[0]}`; "
                "some devices allow it only by a developer option"
            )

    def settle(self, seconds: float = SETTLE_SECONDS) -> str | None:
        """Waits for two equal dumps, and gives the last. A screen that never rests is no fault."""
        dumps: list[str | None] = []

        def is_still() -> bool:
            dumps.append(None)
            with suppress(_NoDumpError):
                dumps[-1] = self._dump(compressed=True)[0]
            return dumps[-1] is not None and dumps[-2:-1] == dumps[-1:]

        with self.waiting():
            self.poll(is_still, seconds)
        return dumps[-1]

    def hide_keyboard(self) -> None:
        if "mInputShown=true" in self.adb.read(["dumpsys", "input_method"]):
            self.input("keyevent", KEYS["BACK"])
            self.settle()

    def installed_apps(self) -> list[str]:
        return sorted(
            re.findall(r"^package:(\S+)", self.adb.read(["pm", "list", "packages"]), re.M)
        )

    def allow_clearing(self, what: str) -> None:
        """A physical device may be someone's own."""
        if self._may_clear or self._is_emulator():
            return
        question = (
            f"Clear {what} on the physical device {self.instance_id}? "
            "This session will then clear app data without asking."
        )
        with self.waiting():
            self._may_clear = self._request.confirm(question)
        if not self._may_clear:
            raise UnsupportedError(
                f"clearing {what} on the physical device `{self.instance_id}` was not agreed to"
            )

    def _is_emulator(self) -> bool:
        flags = self.adb.read(["getprop", "ro.kernel.qemu"], ["getprop", "ro.boot.qemu"])
        return "1" in flags.split()

    def _target_app_ids(self) -> tuple[str, ...]:
        return (self.app_id,) if self.app_id else self._request.app_ids

    @cached_property
    def _natural_size(self) -> tuple[int, int]:
        # An override is listed after the physical size.
        if not (sizes := re.findall(r"size: (\d+)x(\d+)", self.adb.read(["wm", "size"]))):
            raise UnsupportedError(f"`{self.instance_id}` did not tell its screen's size")
        return int(sizes[-1][0]), int(sizes[-1][1])

    def _dump(self, *, compressed: bool) -> tuple[str, ScreenNode]:
        # A dump can fail with exit code 0, so an older file must not be there to be read.
        remove = ["rm", "-f", _DUMP_FILE]
        dump = ["uiautomator", "dump", *["--compressed"] * compressed, _DUMP_FILE]
        output = self.adb.shell(remove, dump, ["cat", _DUMP_FILE], remove).output
        try:
            if not (xml := _XML.search(output)):
                raise ValueError(output.partition("<")[0].partition("\n")[0] or "it gave nothing")
            root, self._is_turned = uiautomator.read_dump(xml[0], self.dialect)
        except ValueError as problem:
            raise _NoDumpError(
                f"uiautomator cannot read the screen ({problem}); "
                "it needs the screen at rest, and Trailblaze's own driver stopped"
            ) from None
        if compressed:
            # The installed app is known only if a call has had to ask for it.
            known = self._target_app_ids() if "app_id" in vars(self) else self._request.app_ids
            self.last_screen = Screen(root, is_dump=True, app_ids=known)
        elif self.last_screen:
            self.last_screen.whole = root
        return xml[0], root
