"""Paths on the command line, and in what commands print."""

import os
from functools import cache

from trailblaze_lsp.cli.exits import UsageError
from trailblaze_lsp.workspace.files import normalise
from trailblaze_lsp.workspace.trees import Trees


def files_at(argument: str, trees: Trees | None = None) -> list[str]:
    """The file itself, or the files under a folder."""
    path = normalise(argument)
    if os.path.isdir(path):
        return (trees or Trees()).files_under(path)
    if not os.path.exists(path):
        raise UsageError(f"there is no file or folder {argument}")
    return [path]


def shown(path: str) -> str:
    """From the working directory if it is below that, with forward slashes."""
    return path.removeprefix(normalise(".").rstrip(os.sep) + os.sep).replace(os.sep, "/")


def in_repository(path: str) -> str:
    """From the root of its Git repository, which is how CI systems place a finding."""
    root = _repository_of(os.path.dirname(path))
    return os.path.relpath(path, root).replace(os.sep, "/") if root else shown(path)


@cache
def _repository_of(folder: str) -> str | None:
    if os.path.exists(os.path.join(folder, ".git")):
        return folder
    above = os.path.dirname(folder)
    return None if above == folder else _repository_of(above)
