"""`ctx.host`: the machine that tools run on, and the Python functions that they may call."""

import io
import json
import platform
import sys
import sysconfig
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout

from trailblaze_lsp.catalog.framework import HOST_VALUES
from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError
from trailblaze_lsp.executor.runners.protocol import CommandError
from trailblaze_lsp.executor.runners.user_code import UserCode
from trailblaze_lsp.syntax.nodes import Json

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


class HostFunctions:
    def __init__(
        self, references: Mapping[str, str], root: str, log: Callable[[str], None]
    ) -> None:
        """A reference is `file.py:function`. No file is read until a script calls its function."""
        for name in sorted(references.keys() & HOST_VALUES.keys()):
            log(f"the host function `{name}` is skipped, since `ctx.host.{name}` is reserved")
        self._references = {n: r for n, r in references.items() if n not in HOST_VALUES}
        self._code = UserCode(root)
        self._log = log

    def call(self, name: str, arguments: Json = None) -> Json:
        """What the function raises rejects the script's promise."""
        if name not in self._references:
            raise UnsupportedError(
                f"the host function `ctx.host.{name}` is not available here; "
                "register one under `scripts.host_functions` in trailblaze-lsp.yaml"
            )
        try:
            function = self._code.load(self._references[name])
        except CommandError as problem:
            raise UnsupportedError(f"`ctx.host.{name}`: {problem.reason}") from None
        printed = io.StringIO()
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                return json.loads(json.dumps(function(arguments or {}), allow_nan=False))
        except (Exception, SystemExit) as problem:
            raise FailedError(
                f"ctx.host.{name} failed: {type(problem).__name__}: {problem}"
            ) from None
        finally:
            if text := printed.getvalue().rstrip():
                self._log(text)
