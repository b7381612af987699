"""Paths on the command line, and in what commands print."""

import os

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
