"""Runs steps, or one call, in the Trailblaze CLI."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from trailblaze_lsp.executor.delegation.excerpt import excerpt
from trailblaze_lsp.executor.delegation.verdicts import verdict_of_run, verdict_of_tool
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import Success, UnsupportedError
from trailblaze_lsp.executor.runners.helpers import find_program, run_helper
from trailblaze_lsp.executor.runners.janitor import temporary_file
from trailblaze_lsp.syntax.nodes import Json

_REPLAY_ONLY = ("--use-recorded-steps", "--no-save-recording", "--no-report", "--no-capture-video")
_TIMEOUT_SECONDS = 600


@dataclass(frozen=True, kw_only=True)
class Steps:
    """Steps to replay. Memory that they write does not come back."""

    path: str
    # As the author wrote it, with its load-time tokens unfilled.
    text: str
    # Both included; the trailhead is 0. On the web start at the trail's first step, since the
    # CLI has a browser of its own.
    first: int
    last: int
    # Picks each step's slot.
    classifier: str
    # The CLI's `-d`: a platform, which may go on with `/` and an instance id.
    device: str
    memory: Mapping[str, str] = field(default_factory=dict)
    # Only those that the steps name are passed on.
    secrets: Mapping[str, str] = field(default_factory=dict)
    args: Mapping[str, str] = field(default_factory=dict)
    headed: bool = False


class Delegate:
    """Gives a `Success`, or raises `FailedError` or `UnsupportedError`. It is cheap to make."""

    def __init__(
        self,
        values: Mapping[str, Json],
        root: str,
        masker: Masker,
        agree: Callable[[str], bool],
    ) -> None:
        """`values` are the settings and `root` the workspace's folder.

        `agree` puts a yes-or-no question to the user, each time that a secret would go on the
        command line. It may remember a yes, and must give False if nobody can be asked.
        """
        self._values = values
        self._root = root
        self._masker = masker
        self._agree = agree

    def obstacle(self) -> str | None:
        """Why nothing can be delegated, with the next step; None if the CLI is there to use."""
        if find_program("trailblaze") is None:
            return "the Trailblaze CLI is not installed; run `brew install block/tap/trailblaze`"
        return None

    def run_steps(self, steps: Steps) -> Success:
        """The preferred way: the CLI's `tool` refuses the hidden tools that recordings use."""
        text = excerpt(steps.text, range(steps.first, steps.last + 1), steps.classifier)
        name = f".trailblaze-lsp-{os.urandom(4).hex()}.trail.yaml"
        path = os.path.join(os.path.dirname(os.path.abspath(steps.path)), name)
        secrets = {key: value for key, value in steps.secrets.items() if key in text}
        options = [
            part
            for flag, pairs in (
                ("--memory", steps.memory),
                ("--secret", secrets),
                ("--arg", steps.args),
            )
            for key, value in pairs.items()
            for part in (flag, f"{key}={value}")
        ]
        options += ["--no-headless"] if steps.headed else []
        argv = self._argv("run", path, "-d", steps.device, *_REPLAY_ONLY, *options)
        with temporary_file(path, text):
            return verdict_of_run(*self._run(argv))

    def run_call(
        self, name: str, arguments: Mapping[str, Json], *, device: str, target: str | None = None
    ) -> Success:
        """`arguments` have their tokens filled in. The message is the CLI's output."""
        calls = json.dumps([{name: arguments}])
        options = ["-d", device, *(["--target", target] if target else []), "-s", f"Run {name}"]
        argv = self._argv("tool", "--yaml", calls, *options, "--no-screenshots")
        return verdict_of_tool(*self._run(argv))

    def _argv(self, *arguments: str) -> list[str]:
        if reason := self.obstacle():
            raise UnsupportedError(reason)
        if any(self._masker.mask(part) != part for part in arguments) and not self._agree(
            "Pass a secret to the Trailblaze CLI? Other users can read its command line."
        ):
            raise UnsupportedError("a secret would have to go on the Trailblaze CLI's command line")
        return ["trailblaze", *arguments]

    def _run(self, argv: list[str]) -> tuple[int, str]:
        result = run_helper(
            argv,
            timeout_seconds=_TIMEOUT_SECONDS,
            cwd=self._root,
            env={"TRAILBLAZE_SELF_HEAL_ENABLED": "false"},
            merged=True,
        )
        if result.code is None:
            raise UnsupportedError(f"the Trailblaze CLI was stopped after {_TIMEOUT_SECONDS} s")
        return result.code, result.text.strip()
