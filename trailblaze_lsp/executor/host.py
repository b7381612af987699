"""The machine that tools run on, as `ctx.host` reports it."""

import platform
import sys
import sysconfig

_ARCHITECTURES = {
    "aarch64": "arm64",
    "arm64": "arm64",
    "amd64": "x64",
    "x86_64": "x64",
    "x64": "x64",
}


def describe_host() -> dict[str, str | None]:
    # On Windows `platform.machine` names the processor even under emulation; we want the process.
    machine = (
        sysconfig.get_platform().removeprefix("win-")
        if sys.platform == "win32"
        else platform.machine()
    )
    return {
        "os": {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux"),
        "arch": _ARCHITECTURES.get(machine.lower()),
    }
