"""Times the changes that reach many files of the generated workspace, and the other commands."""

import math
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from benchmarks import commands
from benchmarks.buffers import Buffer, Trail
from benchmarks.client import Client
from benchmarks.interactive import row
from benchmarks.timing import Rounds, sample, timed
from benchmarks.workspace import SHARED_TOOL, Workspace, misspelt


def rows(workspace: Workspace, rounds: Rounds) -> Iterator[list[str]]:
    base, count = workspace.trailmap(workspace.targets[0]), rounds.processes
    with closing(Client(workspace.root)) as client:
        trail = Trail(client, workspace.long_trail)
        for name, path, pattern in (
            ("Manifest edit", base / "trailmap.yaml", f"(?P<over>{SHARED_TOOL}, )"),
            ("Shared type edit", base / "tools/types.ts", r'(?P<over> \| "L")'),
        ):
            buffer = Buffer(client, path, pattern)
            commands.index(client, workspace)
            pairs = sample(partial(_break_trails, workspace, buffer, trail), count, rounds.seconds)
            yield row(f"{name}, to the open trail's findings", [first for first, _ in pairs])
            yield row("The same, to every trail's", [last for _, last in pairs], waits=False)
        times = sample(partial(_switch_branch, client, workspace), count, rounds.seconds)
        yield row("Branch switch of a fifth of the files, to all findings", times, waits=False)
        client.open(workspace.noop_trail, workspace.noop_trail.read_text("utf-8"))
        times = sample(
            partial(commands.run_step, client, workspace.noop_trail), rounds.requests + 1, math.inf
        )
        yield row("Run a step of one empty call, first", times[:1], waits=False)
        yield row("The same, warm", times[1:])
    cli, trails = partial(commands.cli, workspace), workspace.trails(workspace.target)
    toolbox = ["toolbox", "-d", "web", "--target", workspace.target]
    for name, probe in (
        ("`toolbox`", partial(cli, *toolbox, prints=workspace.script.stem)),
        ("`run`, one empty call", partial(cli, "run", workspace.noop_trail, prints="passed")),
        (f"`check --fix`, mending {len(trails)} trails", partial(commands.fix, workspace, trails)),
    ):
        yield row(name, sample(probe, count, rounds.seconds), waits=False)


def _break_trails(workspace: Workspace, buffer: Buffer, trail: Trail) -> tuple[float, float]:
    """Deletes what the trails' first call needs. Times the open trail's findings, and all."""
    client = buffer.client

    def delete() -> list[object]:
        buffer.type("")
        return client.diagnostics(trail.path)

    first, found = timed(delete)
    rest, totals = timed(commands.check_workspace, client)
    # A trailmap's own trails need no export.
    broken = (workspace.trailmaps - 1) * workspace.trails_each
    assert found and totals["errors"] + totals["warnings"] > broken, totals
    buffer.restore()
    commands.index(client, workspace)
    return first, first + rest


def _switch_branch(client: Client, workspace: Workspace) -> float:
    """From the end of the writing, with the notice that an editor sends."""
    paths = [p for t in workspace.targets for p in (*workspace.trails(t), *workspace.scripts(t))]
    changed = paths[::5]
    changes = [{"uri": path.as_uri(), "type": 2} for path in changed]

    def notice() -> dict[str, int]:
        client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
        return commands.check_workspace(client)

    with misspelt(changed) as slips:
        elapsed, totals = timed(notice)
        assert totals["errors"] == slips, (totals, slips)
    assert notice()["errors"] == 0
    return elapsed
