"""Probes of our commands, in the server and on the command line."""

import subprocess
from pathlib import Path
from typing import Any

from benchmarks.client import COMMAND, Client
from benchmarks.timing import timed
from benchmarks.workspace import Workspace, misspelt


def ask_to_check(client: Client) -> int:
    command = {"command": "trailblaze.checkWorkspace", "arguments": []}
    return client.ask("workspace/executeCommand", command)


def check_workspace(client: Client) -> dict[str, int]:
    return client.answer(ask_to_check(client))


def index(client: Client, workspace: Workspace) -> float:
    elapsed, totals = timed(check_workspace, client)
    assert totals == {"files": workspace.files, "errors": 0, "warnings": 0}, totals
    return elapsed


def run_step(client: Client, trail: Path) -> float:
    command = {"command": "trailblaze.runStep", "arguments": [{"uri": trail.as_uri(), "step": 1}]}
    elapsed, result = timed(client.request, "workspace/executeCommand", command)
    assert result["status"] == "passed", result
    return elapsed


def spawn(command: list[Any], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def cli(workspace: Workspace, *arguments: Any, prints: str, exits: int = 0) -> float:
    elapsed, done = timed(spawn, [*COMMAND, *arguments], workspace.root)
    assert done.returncode == exits and prints in done.stdout, done
    return elapsed


def fix(workspace: Workspace, trails: list[Path]) -> float:
    before = [path.read_bytes() for path in trails]
    with misspelt(trails):
        elapsed = cli(workspace, "check", "--fix", prints="Checked")
        assert [path.read_bytes() for path in trails] == before
    return elapsed
