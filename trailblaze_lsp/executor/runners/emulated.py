"""A runner on bashkit: a bash that starts no process and sees only its own files."""

import asyncio
import posixpath
import re
import shlex
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from trailblaze_lsp.executor.runners.protocol import (
    Command,
    CommandError,
    ErrorCode,
    Exit,
    Request,
    as_argv,
    check_folder,
)
from trailblaze_lsp.model.formats.runner_settings import EMULATED

if TYPE_CHECKING:
    from bashkit import Bash, ExecResult

_SHELL = ("bash", "-c")
# How bashkit says that it fell short of a real machine, after which the script goes on.
_SHORTFALL = re.compile(
    r"^(?:\w+: line \d+: .+: command not found"
    r"|\w+: .* exceeded; output truncated|\w+: network access not configured"
    r"|\w+: .*realfs is mounted readonly)",
    re.MULTILINE,
)
# Near 1 MiB bashkit drops the rest of a stream, and does not always say so.
_MAX_STREAM_BYTES = 1_000_000
# The layer above owns the timeout.
_NO_TIMEOUT_SECONDS = 1e7


class EmulatedRunner:
    """Each command gets a fresh shell, and the files that earlier ones left."""

    cwd = "/workspace"

    def __init__(
        self,
        id: str = EMULATED,
        *,
        files: Mapping[str, str] | None = None,
        mounts: Mapping[str, str] | None = None,
        max_commands: int = 10_000,
        max_loop_iterations: int = 10_000,
    ) -> None:
        """`mounts` has, by path, absolute folders of this machine, which are never changed."""
        try:
            from bashkit import Bash
        except ImportError:
            raise CommandError(
                ErrorCode.RUNNER_FAILED,
                "the emulated runner needs the `sandbox` extra; "
                f"run `{sys.executable} -m pip install bashkit`",
            ) from None
        self.id = id
        self._max_commands = max_commands
        self._max_loop_iterations = max_loop_iterations
        self._home = Bash(
            files={posixpath.join(self.cwd, path): text for path, text in (files or {}).items()},
            mounts=[
                {"vfs_path": posixpath.normpath(posixpath.join(self.cwd, path)), "host_path": real}
                for path, real in (mounts or {}).items()
            ],
            allowed_mount_paths=list((mounts or {}).values()),
        )
        if not self._home.exists(self.cwd):
            self._home.mkdir(self.cwd)
        self._programs = set(self._home.capabilities().builtins)

    def run(self, request: Request) -> Exit:
        check_folder(request.cwd, self._home.exists, self._is_folder)
        self._check_programs(request.command)
        try:
            result = asyncio.run(self._execute(request))
        except asyncio.CancelledError:
            return Exit(None, "stopped")
        if max(len(result.stdout.encode()), len(result.stderr.encode())) > _MAX_STREAM_BYTES:
            raise CommandError(ErrorCode.OUTPUT_CAP, "the emulated shell keeps only 1 MB of output")
        shortfall = _SHORTFALL.search(f"{result.stderr}\n{result.stdout}")
        if reason := result.error or (shortfall and shortfall[0]):
            raise CommandError(ErrorCode.RUNNER_FAILED, f"in the emulated shell, {reason}")
        return Exit(result.exit_code)

    async def _execute(self, request: Request) -> "ExecResult":
        """The blocking form cannot be stopped in a `sleep`."""
        shell = self._new_shell(request)

        def write(stdout: str, stderr: str) -> None:
            request.stdout(stdout.encode())
            request.stderr(stderr.encode())

        running = asyncio.ensure_future(shell.execute(_line(request.command), write))

        def stop() -> None:
            shell.cancel()
            with suppress(RuntimeError):
                running.get_loop().call_soon_threadsafe(running.cancel)

        request.stop.when_set(stop)
        return await running

    def _new_shell(self, request: Request) -> "Bash":
        shell = type(self._home)(
            cwd=posixpath.normpath(request.cwd),
            env=dict(request.env),
            max_commands=self._max_commands,
            max_loop_iterations=self._max_loop_iterations,
            timeout_seconds=_NO_TIMEOUT_SECONDS,
        )
        shell.mount("/", self._home.fs())
        return shell

    def _is_folder(self, path: str) -> bool:
        return bool(self._home.stat(path)["file_type"] == "directory")

    def _check_programs(self, command: Command) -> None:
        """Before the run, since a script can hide the shell's complaint and go on."""
        argv = as_argv(command, _SHELL)
        names = {argv[0]} if "/" not in argv[0] or not self._is_own(argv[0]) else set()
        if posixpath.basename(argv[0]) in ("sh", "bash") and len(argv) > 2 and argv[1] == "-c":
            from bashkit import BashError

            # The shell itself reports bad syntax.
            with suppress(BashError):
                script = self._home.analyze(argv[2])
                names |= {n for n in script.command_names if "/" not in n} - {*script.functions}
        if missing := sorted(names - self._programs):
            raise CommandError(ErrorCode.RUNNER_FAILED, f"the emulated shell has no `{missing[0]}`")

    def _is_own(self, path: str) -> bool:
        return not path.startswith("/") or self._home.exists(path)


def _line(command: Command) -> str:
    # The quotes keep a first word such as `a=b` or `if` from being syntax.
    return "''" + shlex.join(as_argv(command, _SHELL))
