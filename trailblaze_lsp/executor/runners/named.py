"""The runners that the settings name, each made when it is first needed."""

import os
from collections.abc import Callable, Mapping

from trailblaze_lsp.executor.runners.local import LocalRunner
from trailblaze_lsp.executor.runners.protocol import CommandError, ErrorCode, Runner, extension
from trailblaze_lsp.executor.runners.user_code import UserCode
from trailblaze_lsp.executor.runners.wrapped import WrappedRunner
from trailblaze_lsp.model.formats.runner_settings import (
    EMULATED,
    LOCAL,
    PYTHON,
    RUNNER_KEYS,
    WRAPPED,
)
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import did_you_mean


class NamedRunners:
    """A wrong entry is an error, and never falls back to this machine."""

    def __init__(self, entries: Mapping[str, Json], root: str, code: UserCode) -> None:
        self._entries = {LOCAL: {"type": LOCAL}, EMULATED: {"type": EMULATED}, **entries}
        self._root = root
        self._code = code
        self._emulated: dict[str, Runner] = {}
        self._users: dict[Callable[[], Runner], Runner] = {}

    def get(self, name: str, wrappers: tuple[str, ...] = ()) -> Runner:
        kind, options = self._entry(name, wrappers)
        if kind == WRAPPED:
            inner = self.get(options.pop("inner", LOCAL), (*wrappers, name))
            return WrappedRunner(name, inner, **options)
        if kind == PYTHON:
            factory = self._code.load(options["factory"])
            if factory not in self._users:
                with extension(options["factory"]):
                    self._users[factory] = factory()
            return self._users[factory]
        if kind == EMULATED:
            if name not in self._emulated:
                self._emulated[name] = self._emulate(name, options)
            return self._emulated[name]
        return LocalRunner(name, **options)

    def is_emulated(self, name: str) -> bool:
        """For a name that `get` has accepted."""
        entry = self._entries[name]
        if entry["type"] == WRAPPED:
            return self.is_emulated(entry.get("inner", LOCAL))
        return bool(entry["type"] == EMULATED)

    def _entry(self, name: str, wrappers: tuple[str, ...]) -> tuple[str, dict[str, Json]]:
        if name not in self._entries:
            advice = did_you_mean(name, self._entries, "define it under `runners`")
            raise _fault(f"there is no runner `{name}`{advice}")
        if name in wrappers:
            raise _fault(f"the runner `{name}` wraps itself; name another as its `inner`")
        options = dict(self._entries[name])
        kind = options.pop("type")
        for key in sorted(options.keys() - {key.rstrip("*") for key in RUNNER_KEYS[kind]}):
            raise _fault(f"the runner `{name}` is of type {kind}, which takes no `{key}`")
        for key in RUNNER_KEYS[kind]:
            if key.endswith("*") and key[:-1] not in options:
                raise _fault(f"the runner `{name}` needs `{key[:-1]}`")
        return kind, options

    def _emulate(self, name: str, options: dict[str, Json]) -> Runner:
        from trailblaze_lsp.executor.runners.emulated import EmulatedRunner

        mounts = {
            path: os.path.realpath(os.path.join(self._root, os.path.expanduser(folder)))
            for path, folder in options.pop("mounts", {}).items()
        }
        for folder in mounts.values():
            if not os.path.isdir(folder):
                raise _fault(f"the runner `{name}` mounts {folder}, which is not a folder")
        return EmulatedRunner(name, mounts=mounts, **options)


def _fault(reason: str) -> CommandError:
    return CommandError(ErrorCode.RUNNER_FAILED, f"trailblaze-lsp.yaml: {reason}")
