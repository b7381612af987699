"""A runner on bashkit: a bash that starts no process and sees only its own files."""

import asyncio
import posixpath
import shlex
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from trailblaze_lsp.executor.runners.protocol import (
    NOT_FOUND_EXIT,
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

    def run(self, request: Request) -> Exit:
        from trailblaze_lsp.executor.runners import emulation_gaps as gaps

        check_folder(request.cwd, self._home.exists, self._is_folder)
        argv = as_argv(request.command, _SHELL)
        # Before the run, since a script can hide the shell's complaint and go on.
        if lack := next(gaps.Gaps(self._home, request.cwd).in_command(argv), None):
            raise CommandError(ErrorCode.RUNNER_FAILED, f"the emulated shell has no {lack}")
        try:
            result = asyncio.run(self._execute(gaps.keeping_errors(argv, self._home), request))
        except asyncio.CancelledError:
            return Exit(None, "stopped")
        finally:
            discarded = self._take_file(gaps.DISCARDED)
        if max(len(result.stdout.encode()), len(result.stderr.encode())) > _MAX_STREAM_BYTES:
            raise CommandError(ErrorCode.OUTPUT_CAP, "the emulated shell keeps only 1 MB of output")
        reason = result.error or gaps.complaint_in(f"{result.stderr}\n{discarded}\n{result.stdout}")
        if not reason and result.exit_code == NOT_FOUND_EXIT:
            reason = f"a program was not found (exit code {NOT_FOUND_EXIT})"
        if reason:
            raise CommandError(ErrorCode.RUNNER_FAILED, f"in the emulated shell, {reason}")
        return Exit(result.exit_code)

    async def _execute(self, argv: tuple[str, ...], request: Request) -> "ExecResult":
        """The blocking form cannot be stopped in a `sleep`."""
        shell = self._new_shell(request)

        def write(stdout: str, stderr: str) -> None:
            request.stdout(stdout.encode())
            request.stderr(stderr.encode())

        # The quotes keep a first word such as `a=b` or `if` from being syntax.
        running = asyncio.ensure_future(shell.execute("''" + shlex.join(argv), write))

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

    def _take_file(self, path: str) -> str:
        if not self._home.exists(path):
            return ""
        content = self._home.fs().read_file(path)
        self._home.remove(path)
        return content.decode(errors="replace")
