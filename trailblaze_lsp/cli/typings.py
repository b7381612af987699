"""`trailblaze-lsp typings`."""

import os
from argparse import Namespace

from trailblaze_lsp.cli import exits
from trailblaze_lsp.cli.paths import files_at, shown
from trailblaze_lsp.ide.typings import write_typings
from trailblaze_lsp.text.wording import counted
from trailblaze_lsp.workspace.discovery import MANIFEST_FILE, Workspace
from trailblaze_lsp.workspace.files import normalise
from trailblaze_lsp.workspace.project import Project


def main(options: Namespace) -> int:
    project = Project()
    results = [
        write_typings(project, workspace, only_ours=False)
        for workspace in _workspaces(project, options.path)
    ]
    written = [path for result in results for path in result.written]
    unchanged = [path for result in results for path in result.unchanged]
    refused = [entry for result in results for entry in result.refused.items()]
    failed = [entry for result in results for entry in result.failed.items()]
    if not (written or unchanged or refused or failed):
        raise exits.UsageError(f"there is no trailmap in or around {options.path}")
    for path in written:
        print(f"wrote {shown(path)}")
    for path, reason in refused:
        print(f"left {shown(path)} alone: {reason}")
    print(
        f"{counted(len(written), 'file')} written, "
        f"{len(unchanged)} up to date, {len(refused)} left alone."
    )
    if failed:
        problems = (f"cannot write {shown(path)}: {reason}" for path, reason in failed)
        raise exits.UsageError("\n".join(problems))
    return exits.PASSED


def _workspaces(project: Project, argument: str) -> list[Workspace]:
    """The one that holds the path, and those under it."""
    path = normalise(argument)
    found = files_at(argument, project.trees)
    folders = [os.path.dirname(each) for each in found if each.endswith(os.sep + MANIFEST_FILE)]
    folders.append(path if os.path.isdir(path) else os.path.dirname(path))
    workspaces = filter(None, map(project.workspace_of, folders))
    return sorted({workspace.config_dir: workspace for workspace in workspaces}.values())
