"""A runner that puts a prefix, such as `nice` or `docker exec`, before each command."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trailblaze_lsp.executor.runners.local import SHELL
from trailblaze_lsp.executor.runners.protocol import (
    NOT_FOUND_EXIT,
    CommandError,
    ErrorCode,
    Exit,
    Request,
    Runner,
    Sink,
    as_argv,
)

# A prefix that cannot find the program says so at once, and nothing else.
_COMPLAINT_BYTES = 4096


@dataclass(frozen=True)
class WrappedRunner:
    id: str
    inner: Runner
    prefix: Sequence[str]
    shell: Sequence[str] = SHELL
    # `nice`, `env`, `timeout` and `docker run` report a failure of their own with this one.
    failure_codes: Sequence[int] = (125,)

    @property
    def cwd(self) -> str:
        return self.inner.cwd

    def run(self, request: Request) -> Exit:
        """A broken prefix must not read as a command that failed, which `runIf` takes for false."""
        argv = as_argv(request.command, self.shell)
        said = bytearray()

        def overhearing(sink: Sink) -> Sink:
            def write(chunk: bytes) -> None:
                said.extend(chunk[: _COMPLAINT_BYTES - len(said)])
                sink(chunk)

            return write

        stdout = overhearing(request.stdout)
        stderr = stdout if request.stderr == request.stdout else overhearing(request.stderr)
        command = (*self._prefix(request), *argv)
        try:
            ended = self.inner.run(replace(request, command=command, stdout=stdout, stderr=stderr))
        except CommandError as problem:
            if problem.code is not ErrorCode.SPAWN_FAILED:
                raise
            ended = Exit(None, problem.reason)
        if ended.code is None or ended.code in self.failure_codes:
            reason = ended.error or f"{self.prefix[0]} exited with {ended.code}"
            raise CommandError(ErrorCode.RUNNER_FAILED, f"the runner `{self.id}` failed: {reason}")
        # As `nice`, `env`, `timeout` and `docker exec` word it. The program may exit with 127 too.
        complaint = rf" \W?{re.escape(argv[0])}\W?: (?:No such file|[a-z ]*not found)"
        if ended.code == NOT_FOUND_EXIT and re.search(complaint, said.decode(errors="replace")):
            return Exit(None, f"Cannot run {argv[0]}: not found by the runner `{self.id}`")
        return ended

    def _prefix(self, request: Request) -> Iterator[str]:
        for part in self.prefix:
            for name in request.call_env if "{env}" in part else ("",):
                yield part.replace("{env}", name).replace("{cwd}", request.cwd)
