"""Takes a call through its stages: runner, folder, rewriting, permission, environment and run."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from trailblaze_lsp.executor.runners.environment import EnvPolicy
from trailblaze_lsp.executor.runners.protocol import (
    Call,
    CommandError,
    ErrorCode,
    Runner,
    Stop,
    extension,
    join_path,
)
from trailblaze_lsp.executor.runners.supervisor import Launch, Limits, Result, supervise
from trailblaze_lsp.executor.runners.view import View


class Prepared(NamedTuple):
    """A command that may run."""

    runner: Runner
    launch: Launch
    limits: Limits

    def run(self) -> Result:
        return supervise(*self)


@dataclass(frozen=True, kw_only=True)
class Commands:
    """Raises `CommandError` for whatever leaves a call without an exit code or a timeout."""

    # These three see the call before any rewriting, so that they agree on which call it is.
    runner: Runner | Callable[[Call], Runner]
    env: EnvPolicy
    # Absolute, from `~`, or relative to the runner's. None is the runner's.
    cwd: str | Callable[[Call], str | None] | None = None
    # Whether `~` counts in a call's own folder too. Trailblaze takes it for a plain name.
    expand_home: bool = False
    # Gives the call to run instead, None to keep it, or as text the reason to refuse it.
    before_run: Callable[[Call], Call | str | None] = lambda _: None
    # Sees the rewritten call with its absolute folder. Gives True, False or the reason to deny it.
    authorize: Callable[[Call], bool | str] = lambda _: True
    limits: Limits = field(default_factory=Limits)
    view: View = field(default_factory=View)

    def run(self, call: Call, abort: Stop | None = None) -> Result:
        return self.prepare(call, abort).run()

    def prepare(self, call: Call, abort: Stop | None = None) -> Prepared:
        _check_input(call)
        with extension("the choice of runner"):
            runner = self.runner(call) if callable(self.runner) else self.runner
            if not (isinstance(runner.id, str) and isinstance(runner.cwd, str)):
                raise TypeError("a runner's `id` and `cwd` must be text")
        written = replace(call, cwd=self._folder(runner, call))
        call = self._rewrite(written)
        folder = join_path(runner.cwd, call.cwd or "")
        self._authorize(replace(call, cwd=folder))
        with extension("`env`"):
            env = {**self.env(written), **call.env}
            if not all(isinstance(part, str) for entry in env.items() for part in entry):
                raise TypeError("names and values must be text")
        limits = self.limits
        if call.timeout_seconds is not None:
            limits = limits._replace(timeout_seconds=call.timeout_seconds)
        launch = Launch(call.command, folder, env, tuple(call.env), abort=abort or Stop())
        return Prepared(runner, launch, limits)

    def _folder(self, runner: Runner, call: Call) -> str:
        with extension("`cwd`"):
            chosen = self.cwd(call) if callable(self.cwd) else self.cwd
            base = join_path(runner.cwd, os.path.expanduser(chosen or ""))
        own = call.cwd or ""
        return join_path(base, os.path.expanduser(own) if self.expand_home else own)

    def _rewrite(self, call: Call) -> Call:
        with extension("`before_run`"):
            answer = self.before_run(call)
            if not isinstance(answer, Call | str | None):
                raise TypeError(f"it must return a Call, a reason or None, not {answer!r}")
            if isinstance(answer, Call) and not answer.command:
                raise ValueError("it returned an empty command")
        if isinstance(answer, str):
            raise CommandError(ErrorCode.REFUSED, answer or "`before_run` refused the command")
        return answer or call

    def _authorize(self, call: Call) -> None:
        with extension("`authorize`"):
            answer = self.authorize(call)
        if answer is not True:
            reason = answer if isinstance(answer, str) else ""
            raise CommandError(ErrorCode.DENIED, reason or "`authorize` did not allow the command")


def _check_input(call: Call) -> None:
    if call.command == ():
        raise CommandError(ErrorCode.INVALID_INPUT, "exec requires a non-empty argv")
    if "\0" in "".join((call.text, call.cwd or "", *call.env, *call.env.values())):
        raise CommandError(ErrorCode.INVALID_INPUT, "a command cannot hold a NUL character")
