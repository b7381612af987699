"""Runs steps, or one call, in the Trailblaze CLI."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.catalog.framework import DRIVER_BY_NAME
from trailblaze_lsp.executor.delegation.excerpt import excerpt
from trailblaze_lsp.executor.delegation.verdicts import verdict_of_run, verdict_of_tool
from trailblaze_lsp.executor.load_tokens import fill_load_tokens
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import Success, UnsupportedError
from trailblaze_lsp.executor.runners.helpers import find_program, run_helper
from trailblaze_lsp.executor.runners.janitor import temporary_file
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.model.formats.runner_settings import confines_commands
from trailblaze_lsp.model.steps import ALL_DEVICES
from trailblaze_lsp.model.trail import read_trail
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import listed

_REPLAY_ONLY = ("--use-recorded-steps", "--no-save-recording")
_SAVE_TIME = ("--no-report", "--no-capture-video")
_CLASSIFIER = "--device-classifier"
_DRIVER = "--driver"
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
    # None leaves the choice to the CLI's own setting.
    driver: str | None = None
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
        self._settings = values.get("trailblaze_cli", {})
        self._is_confined = confines_commands(values)
        self._root = root
        self._masker = masker
        self._agree = agree

    def obstacle(self) -> str | None:
        """Why nothing can be delegated, with the next step; None if the CLI is there to use."""
        if self._settings.get("enabled") is False:
            return "`trailblaze_cli.enabled` is false in trailblaze-lsp.yaml"
        if self._command() is None:
            if "command" in self._settings:
                return f"`trailblaze_cli.command` names no program: {self._settings['command'][0]}"
            return "the Trailblaze CLI is not installed; run `brew install block/tap/trailblaze`"
        if self._is_confined and "enabled" not in self._settings:
            return (
                "the Trailblaze CLI would run commands outside the limits of `commands`; "
                "set `trailblaze_cli.enabled` in trailblaze-lsp.yaml to accept that"
            )
        return None

    def run_steps(self, steps: Steps) -> Success:
        """The preferred way: the CLI's `tool` refuses the hidden tools that recordings use."""
        command = self._usable_command()
        platform = devices.platform_of(steps.device.partition("/")[0]) or ALL_DEVICES
        text = excerpt(steps.text, range(steps.first, steps.last + 1), steps.classifier, platform)
        name = f".trailblaze-lsp-{os.urandom(4).hex()}.trail.yaml"
        path = os.path.join(os.path.dirname(os.path.abspath(steps.path)), name)
        argv = [*command, "run", path, "-d", steps.device, *_REPLAY_ONLY, *self._seeds(steps, text)]
        argv += ["--no-headless"] if steps.headed else []
        own = self._settings.get("run_options", ())
        needed, optional = _device_options(steps, {option.partition("=")[0] for option in own})
        argv += [*needed, *own]
        optional += _SAVE_TIME
        with ExitStack() as stack:
            try:
                stack.enter_context(temporary_file(path, text))
            except OSError as problem:
                raise UnsupportedError(f"cannot write a trail for the CLI: {problem}") from None
            code, output = self._run([*argv, *optional])
            # A release that lacks one of these has run nothing.
            flags = (option for option in optional if option.startswith("--"))
            if code and "Unknown opt" in output and any(f"'{flag}'" in output for flag in flags):
                code, output = self._run(argv)
        return verdict_of_run(code, output)

    def run_call(
        self, name: str, arguments: Mapping[str, Json], *, device: str, target: str | None = None
    ) -> Success:
        """`arguments` have their tokens filled in. The message is the CLI's output."""
        command = self._usable_command()
        if self._holds_secret(arguments):
            self._get_agreement(f"the arguments of `{name}`")
        calls = json.dumps([{name: arguments}])
        options = ["-d", device, *(["--target", target] if target else []), "-s", f"Run {name}"]
        argv = [*command, "tool", "--yaml", calls, *options, "--no-screenshots"]
        return verdict_of_tool(*self._run(argv))

    def _command(self) -> list[str] | None:
        program, *rest = self._settings.get("command", ["trailblaze"])
        if os.path.dirname(program):
            program = os.path.join(self._root, os.path.expanduser(program))
        found = find_program(program)
        return [os.path.abspath(found), *rest] if found else None

    def _usable_command(self) -> list[str]:
        reason, command = self.obstacle(), self._command()
        if reason or not command:
            raise UnsupportedError(reason or "the Trailblaze CLI has gone")
        return command

    def _seeds(self, steps: Steps, text: str) -> list[str]:
        """The options that carry memory, secrets and args."""
        loaded = fill_load_tokens(text, self._root, self._masker).text
        # The CLI seeds these itself, and they may hold a secret from the environment.
        seeded = read_trail(loaded, tokens=False).config.get("memory") or {}
        memory = {key: value for key, value in steps.memory.items() if seeded.get(key) != value}
        tokens = ANY_TOKEN.finditer("\n".join((loaded, *memory.values(), *steps.args.values())))
        named = {token[0].strip("${} ").removeprefix("memory.") for token in tokens}
        secrets = {key: value for key, value in steps.secrets.items() if key in named}
        tainted = [k for k, v in (*memory.items(), *steps.args.items()) if self._holds_secret(v)]
        if keys := [*secrets, *tainted]:
            self._get_agreement(listed(keys, "and"))
        return [
            part
            for flag, pairs in (("--memory", memory), ("--secret", secrets), ("--arg", steps.args))
            for key, value in pairs.items()
            for part in (flag, f"{key}={value}")
        ]

    def _holds_secret(self, value: Json) -> bool:
        return bool(self._masker.mask_json(value) != value)

    def _get_agreement(self, what: str) -> None:
        if not self._agree(
            f"Put the secret in {what} on the command line of the Trailblaze CLI? "
            "Other users of this machine can read it there."
        ):
            raise UnsupportedError(
                f"the secret in {what} goes on the Trailblaze CLI's command line only if you agree"
            )

    def _run(self, argv: list[str]) -> tuple[int, str]:
        seconds = self._settings.get("timeout_seconds", _TIMEOUT_SECONDS)
        result = run_helper(
            argv,
            timeout_seconds=seconds,
            cwd=self._root,
            env={"TRAILBLAZE_SELF_HEAL_ENABLED": "false"},
            merged=True,
        )
        output = result.text.strip()
        if result.code is None:
            raise UnsupportedError(f"the Trailblaze CLI was stopped after {seconds} s:\n{output}")
        return result.code, output


def _device_options(steps: Steps, given: set[str]) -> tuple[list[str], list[str]]:
    """Those that the run needs, and those that it can do without. The CLI takes none twice."""
    needed: list[str] = []
    optional: list[str] = []
    if steps.driver and _DRIVER not in given:
        needed += [_DRIVER, next(n for n, key in DRIVER_BY_NAME.items() if key == steps.driver)]
    # The CLI takes only a classifier that starts with the platform and the kind of the device.
    full = devices.lineage(steps.classifier)[0]
    has_kind = "".join(full.split("-")[1:2]) in devices.IMPLIED_PLATFORMS
    if has_kind and steps.classifier not in DEFAULT_DRIVERS and _CLASSIFIER not in given:
        # A device reports a stock one by itself; the option only refuses one of another kind.
        (optional if full in devices.STOCK else needed).extend((_CLASSIFIER, full))
    return needed, optional
