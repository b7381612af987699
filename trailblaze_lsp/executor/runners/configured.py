"""Builds `Commands` from the values of `trailblaze-lsp.yaml`."""

import ntpath
import os
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from trailblaze_lsp.executor.runners import environment
from trailblaze_lsp.executor.runners.commands import Commands
from trailblaze_lsp.executor.runners.local import SHELL
from trailblaze_lsp.executor.runners.named import NamedRunners
from trailblaze_lsp.executor.runners.protocol import (
    Call,
    CommandError,
    ErrorCode,
    Runner,
    as_argv,
)
from trailblaze_lsp.executor.runners.supervisor import Limits
from trailblaze_lsp.executor.runners.user_code import UserCode
from trailblaze_lsp.executor.runners.view import View
from trailblaze_lsp.model.formats.runner_settings import LOCAL
from trailblaze_lsp.syntax.nodes import Json


def commands_for(values: Mapping[str, Json], root: str) -> Commands:
    """Runs none of the user's code, and raises nothing: both wait for the first command.

    Keep the result while the session and the values last, as it holds an emulated shell's files.
    """
    section = values.get("commands", {})
    stages = _Stages(section, values.get("runners", {}), root)
    return Commands(
        runner=stages.runner,
        env=stages.env,
        cwd=stages.cwd,
        expand_home=section.get("expand_home", False),
        before_run=stages.before_run,
        authorize=stages.authorize,
        limits=Limits(**{key: section[key] for key in Limits._fields if key in section}),
        view=View(**section.get("shown", {})),
    )


class _Stages:
    def __init__(self, section: Mapping[str, Json], runners: Mapping[str, Json], root: str) -> None:
        self._section = section
        self._root = root
        self._code = UserCode(root)
        self._runners = NamedRunners(runners, root, self._code)

    def runner(self, call: Call) -> Runner:
        return self._runners.get(self._choice(call, "runner", LOCAL))

    def cwd(self, call: Call) -> str | None:
        folder: str | None = self._choice(call, "cwd", None)
        if folder is None or self._is_emulated(call):
            return folder
        path = os.path.join(self._root, os.path.expanduser(folder))
        # Left to the runner, this would read as the call's own fault if it names a subfolder.
        if call.cwd and not os.path.isdir(path):
            reason = f"trailblaze-lsp.yaml: the `cwd` {path} is not a folder"
            raise CommandError(ErrorCode.RUNNER_FAILED, reason)
        return path

    def env(self, call: Call) -> Mapping[str, str]:
        settings = self._choice(call, "env", {})
        inherit = settings.get("inherit", "none" if self._is_emulated(call) else "all")
        policy = (
            environment.everything
            if inherit == "all"
            else environment.allow_list(() if inherit == "none" else inherit)
        )
        if settings.get("non_interactive"):
            policy = environment.non_interactive(policy)
        computed = self._code.load(settings["function"])(call) if "function" in settings else {}
        return {**policy(call), **computed, **settings.get("set", {})}

    def before_run(self, call: Call) -> Call | str | None:
        reference = self._section.get("before_run")
        return self._code.load(reference)(call) if reference else None

    def authorize(self, call: Call) -> bool | str:
        program, *arguments = argv = as_argv(call.command, SHELL)
        # Any path to a program is denied with it, but only the allowed spelling is allowed.
        name = ntpath.basename(program)
        for spelling in (program, name, ntpath.splitext(name)[0].lower()):
            if _starts_with_any((spelling, *arguments), self._section.get("deny", ())):
                return "`commands.deny` in trailblaze-lsp.yaml lists this command"
        if not _starts_with_any(argv, self._section.get("allow", ["*"])):
            return "`commands.allow` in trailblaze-lsp.yaml does not list this command"
        reference = self._section.get("authorize")
        return self._code.load(reference)(call) if reference else True

    def _choice(self, call: Call, key: str, default: Json) -> Json:
        argv = as_argv(call.command, SHELL)
        overrides = self._section.get("overrides", ())
        override: Json = next((o for o in overrides if _starts_with_any(argv, o["match"])), {})
        return override.get(key, self._section.get(key, default))

    def _is_emulated(self, call: Call) -> bool:
        return self._runners.is_emulated(self._choice(call, "runner", LOCAL))


def _starts_with_any(argv: Sequence[str], patterns: Iterable[str]) -> bool:
    """Word by word, so that `git` says nothing of a shell line that begins with it."""
    return any(
        len(words) <= len(argv) and all(map(fnmatchcase, argv, words))
        for words in map(str.split, patterns)
    )
