"""Builds `Commands` from the values of `trailblaze-lsp.yaml`."""

from collections.abc import Mapping

from trailblaze_lsp.executor.runners.commands import Commands
from trailblaze_lsp.executor.runners.environment import everything
from trailblaze_lsp.executor.runners.local import LocalRunner
from trailblaze_lsp.syntax.nodes import Json


def commands_for(values: Mapping[str, Json], root: str) -> Commands:
    """Runs none of the user's code, and raises nothing: both wait for the first command.

    Keep the result while the session and the values last, as it holds an emulated shell's files.
    """
    return Commands(runner=LocalRunner(), env=everything)
