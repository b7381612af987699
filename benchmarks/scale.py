"""Compares the generated workspace with one of ten times the size."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.buffers import Script, Trail
from benchmarks.client import Client
from benchmarks.commands import index
from benchmarks.timing import Rounds, figure, median, print_table, verdict
from benchmarks.workspace import Workspace

_FACTOR = 10
# The most growth that counts as none, given the noise in times of about a millisecond.
_FLAT = 1.5


def report(workspace: Workspace, rounds: Rounds) -> None:
    root, trailmaps = workspace.root.with_name("large"), workspace.trailmaps * _FACTOR
    large = workspace._replace(root=root, trailmaps=trailmaps).generate()
    sides = [list(measure(workspace, rounds, 2000)), list(measure(large, rounds, 2000 * _FACTOR))]
    rows = [
        [
            name,
            figure(a, unit),
            figure(b, unit),
            f"{b / a:.2f}x",
            f"{most}x",
            verdict(b <= a * most),
        ]
        for (name, a, unit, most), (_, b, _, _) in zip(*sides, strict=True)
    ]
    sizes = [f"{each.files:,} files" for each in (workspace, large)]
    print_table("At ten times the size", ["Operation", *sizes, "Growth", "At most", "Met"], rows)


def measure(
    workspace: Workspace, rounds: Rounds, longest: int
) -> Iterator[tuple[str, float, str, float]]:
    """Each figure with its name, its unit and the growth that it is allowed."""
    count, path = rounds.requests * 5, workspace.root / "trails/longest.trail.yaml"
    with closing(Client(workspace.root)) as client:
        yield "Indexing", index(client, workspace), "ms", _FACTOR
        yield "Memory after indexing", client.megabytes(), "MB", _FACTOR
        listing = median(Script(client, workspace.script).complete, count, warm_up=count)
        yield "Keystroke to the `ctx.tools.` list", listing, "ms", _FLAT
        workspace.write_trail(path, workspace.target, longest)
        for size, each, most in (
            ("100 lines", workspace.short_trail, _FLAT),
            ("2,000 lines", workspace.long_trail, _FLAT),
            ("2,000 and then 20,000 lines", path, _FACTOR),
        ):
            trail = Trail(client, each)
            for answer, probe in (("diagnostics", trail.type_slip), ("completion", trail.complete)):
                yield f"Keystroke to {answer}, {size}", median(probe, count, count), "ms", most
    path.unlink()
