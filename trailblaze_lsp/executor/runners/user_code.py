"""Loads the Python functions that the settings name as `file.py:name`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from trailblaze_lsp.executor.runners.protocol import CommandError, ErrorCode, extension


class UserCode:
    """Runs a file when one of its names is first needed, and again after it has been edited."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._modules: dict[tuple[Path, bytes], ModuleType] = {}

    def load(self, reference: str) -> Callable[..., Any]:
        file, _, name = reference.rpartition(":")
        with extension(f"loading {file}"):
            path = Path(self._root, os.path.expanduser(file))
            key = path, path.read_bytes()
            if key not in self._modules:
                self._modules[key] = _run(*key)
        found: Callable[..., Any] | None = getattr(self._modules[key], name, None)
        if not callable(found):
            raise CommandError(ErrorCode.EXTENSION_FAILED, f"{file} has no function `{name}`")
        return found


def _run(path: Path, source: bytes) -> ModuleType:
    """An import would leave bytecode in the workspace."""
    module = ModuleType(f"trailblaze_lsp_user_{path.stem}")
    module.__file__ = str(path)
    # A dataclass looks its module up here.
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module
