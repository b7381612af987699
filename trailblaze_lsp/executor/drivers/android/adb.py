"""Chooses a device, and runs commands in its shell."""

import os
import re
import shutil
from typing import NamedTuple

from trailblaze_lsp.executor.drivers.protocol import DeviceRequest
from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.text.wording import listed

_SECONDS = 60.0
_READY = "device"
# adb's own exit code cannot tell a failed command from a lost device.
_EXIT_MARK = "trailblaze-lsp-exit:"
_ENDING = re.compile(rf"{_EXIT_MARK}(\d+)\s*\Z")


class Reply(NamedTuple):
    code: int
    output: str


class Adb:
    def __init__(self, request: DeviceRequest) -> None:
        self._run_program = request.run_program
        self._program = _find_adb()
        self.serial = self._choose(request)

    def shell(self, *commands: list[str], seconds: float = _SECONDS) -> Reply:
        """Runs each while they succeed. The device's shell interprets no argument."""
        line = " && ".join(" ".join(map(_quote, command)) for command in commands)
        script = f"({line}) 2>&1; echo {_EXIT_MARK}$?"
        output = self._run(["-s", self.serial, "shell", script], seconds).output
        if ending := _ENDING.search(output):
            return Reply(int(ending[1]), output[: ending.start()].rstrip())
        reason = output.strip().rpartition("\n")[2]
        raise UnsupportedError(f"lost the device `{self.serial}`, and no other is used: {reason}")

    def read(self, *commands: list[str]) -> str:
        """For our own commands, whose failure says nothing about the app."""
        code, output = self.shell(*commands)
        if code:
            raise UnsupportedError(f"`{commands[0][0]}` failed on `{self.serial}`: {output}")
        return output

    def _choose(self, request: DeviceRequest) -> str:
        states = self._states()
        serial = request.instance_id or os.environ.get("ANDROID_SERIAL")
        if not (serial or states):
            raise UnsupportedError("adb lists no device; connect one or start an emulator")
        # One that is offline or not authorized may still be the one that was meant.
        if not serial and len(states) > 1:
            serial = request.choose("Which Android device?", list(states))
            if serial is None:
                raise UnsupportedError(
                    f"adb lists {listed(states, 'and')}; "
                    f"choose one, as in `-d android/{min(states)}`"
                )
        serial = serial or min(states)
        if serial not in states:
            others = f", only {listed(states, 'and')}" if states else ""
            raise UnsupportedError(f"adb lists no device `{serial}`{others}")
        if states[serial] != _READY:
            raise UnsupportedError(f"adb says that the device `{serial}` is {states[serial]}")
        return serial

    def _states(self) -> dict[str, str]:
        code, output = self._run(["devices"], _SECONDS)
        if code:
            raise UnsupportedError(f"`adb devices` failed: {output.strip()}")
        return dict(re.findall(r"^([^\t\n]+)\t(.+)$", output, re.M))

    def _run(self, arguments: list[str], seconds: float) -> Reply:
        code, output = self._run_program([self._program, *arguments], seconds)
        return Reply(code, output.replace("\r\n", "\n"))


def _find_adb() -> str:
    sdk = os.environ.get("ANDROID_HOME")
    in_sdk = sdk and shutil.which("adb", path=os.path.join(sdk, "platform-tools"))
    if found := shutil.which("adb") or in_sdk:
        return found
    raise UnsupportedError(
        "adb is not on PATH or in $ANDROID_HOME; install Android's platform tools, as with "
        "`brew install android-platform-tools` or `apt install adb`"
    )


def _quote(word: str) -> str:
    """Always, where `shlex` would leave a first word such as `A=b` or `if` to the shell."""
    return "'" + word.replace("'", r"'\''") + "'"
