"""The one way a program starts on this machine."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence

import psutil

from trailblaze_lsp.executor.runners import janitor
from trailblaze_lsp.executor.runners.process_tree import end_groups, has_members
from trailblaze_lsp.executor.runners.protocol import CommandError, ErrorCode, check_folder
from trailblaze_lsp.executor.runners.windows import fold_names, windows_argv

if sys.platform == "win32":
    from trailblaze_lsp.executor.runners.job_object import Job

    # Suspended, so that it starts no child before it is in its job.
    _FLAGS = 0x4 | subprocess.CREATE_NO_WINDOW
else:
    _FLAGS = 0


class Process(subprocess.Popen[bytes]):
    """Has a process group or a Job Object of its own, which ends when this process does.

    Raises `CommandError` if it cannot start.
    """

    def __init__(
        self,
        argv: Sequence[str],
        cwd: str,
        env: Mapping[str, str],
        *,
        stdin: int = subprocess.DEVNULL,
        stderr: int = subprocess.PIPE,
        bufsize: int = 0,
        executable: str | None = None,
        verbatim: str | None = None,
    ) -> None:
        """`verbatim` ends a Windows command line as it is, for cmd.exe to parse in its own way."""
        check_folder(cwd, os.path.exists, os.path.isdir)
        try:
            line: Sequence[str] = argv
            if sys.platform == "win32":
                env = fold_names(env)
                line = subprocess.list2cmdline(windows_argv(argv, env, os.path.isfile))
                line += "" if verbatim is None else f" {verbatim}"
            super().__init__(
                line,
                bufsize=bufsize,
                executable=executable,
                cwd=cwd,
                env=env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
                creationflags=_FLAGS,
            )
        except (OSError, ValueError) as problem:
            reason = getattr(problem, "strerror", None) or problem
            raise CommandError(
                ErrorCode.SPAWN_FAILED, f"Cannot run {argv[0]}: {reason}"
            ) from problem
        if sys.platform == "win32":
            try:
                self._job = Job(self.pid)
            except OSError:
                self.kill()
                raise
            psutil.Process(self.pid).resume()
        else:
            janitor.watch_group(self.pid)

    def end(self, grace_seconds: float = 2) -> None:
        """Ends it and all that it started. Windows has no signal that asks first."""
        if sys.platform == "win32":
            self._job.end()
        # Once it has been waited for, a process with its number is a stranger.
        elif self.returncode is None or not psutil.pid_exists(self.pid):
            end_groups([self.pid], grace_seconds)
        self.wait()
        self.release()

    def release(self) -> bool:
        """For after it has exited. Tells whether it left background children, which go on."""
        if sys.platform == "win32":
            return self._job.release()
        return has_members(self.pid)
