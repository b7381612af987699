"""A runner that puts a prefix, such as `nice` or `docker exec`, before each command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trailblaze_lsp.executor.runners.local import SHELL
from trailblaze_lsp.executor.runners.protocol import (
    CommandError,
    ErrorCode,
    Exit,
    Request,
    Runner,
    as_argv,
)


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
        try:
            ended = self.inner.run(replace(request, command=(*self._prefix(request), *argv)))
        except CommandError as problem:
            if problem.code is not ErrorCode.SPAWN_FAILED:
                raise
            ended = Exit(None, problem.reason)
        if ended.code is None or ended.code in self.failure_codes:
            reason = ended.error or f"{self.prefix[0]} exited with {ended.code}"
            raise CommandError(ErrorCode.RUNNER_FAILED, f"the runner `{self.id}` failed: {reason}")
        return ended

    def _prefix(self, request: Request) -> Iterator[str]:
        for part in self.prefix:
            for name in request.call_env if "{env}" in part else ("",):
                yield part.replace("{env}", name).replace("{cwd}", request.cwd)
