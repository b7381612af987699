"""Times us and the peers at the same work, and holds the ratios against their targets."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from benchmarks.buffers import Script, Trail
from benchmarks.client import OURS, Client, Server
from benchmarks.commands import cli, index, spawn
from benchmarks.peers import inputs
from benchmarks.peers.install import install
from benchmarks.timing import Probe, Rounds, figure, median, print_table, timed, verdict
from benchmarks.workspace import Workspace, misspelt

Figures = dict[str, float]


def report(workspace: Workspace, rounds: Rounds) -> None:
    columns = ["Operation", "Ours", "Peer", "Its figure", "Peer ÷ ours", "Target", "Met"]
    print_table("Against the peers", columns, _rows(workspace, rounds))


def _rows(ours: Workspace, rounds: Rounds) -> Iterator[list[str]]:
    # The peers get a copy, so that what is generated for them is no work for us.
    theirs = ours._replace(root=ours.root.with_name("peers")).generate()
    schema = theirs.root / "trail.schema.json"
    peers = install(schema)
    inputs.write_schema(theirs, schema)
    inputs.write_typings(theirs)

    def both(session: Callable[..., Figures], peer: Server, *more: float) -> list[Figures]:
        return [session(OURS, ours, rounds, *more), session(peer, theirs, rounds, *more)]

    def in_turns(mine: Probe, other: Probe) -> list[float]:
        """So that both meet the same load. The first pair warms the disk cache."""
        pairs = [(mine(), other()) for _ in range(rounds.processes + 1)][1:]
        return list(map(statistics.median, zip(*pairs, strict=True)))

    trails = both(edit_trails, peers.yaml, peers.yaml.debounce_ms / 1000)
    for size, target in (("2,000", 10), ("100", 3)):
        for answer in ("diagnostics", "completion"):
            pair = [side[f"{answer} {size}"] for side in trails]
            yield _row(f"Keystroke to {answer}, {size} lines", peers.yaml, pair, target)
    scripts = both(edit_script, peers.typescript)
    for name, key in (("Keystroke to the `ctx.tools.` list", "list"), ("Hover on a tool", "hover")):
        yield _row(name, peers.typescript, [side[key] for side in scripts], 2)
    pair = [side["typed hover"] for side in scripts]
    yield _row("The same, from a keystroke", peers.typescript, pair, None)
    for name, start, peer, target in (
        ("diagnostic", start_to_diagnostic, peers.yaml, 1),
        ("`ctx.tools.` list", start_to_list, peers.vtsls, 3),
    ):
        pair = in_turns(partial(start, OURS, ours), partial(start, peer, theirs))
        yield _row(f"Process start to first {name}", peer, pair, target)
    yield _row("Memory after indexing", peers.yaml, [side["memory"] for side in trails], 2, "MB")

    every = {target: theirs.trails(target) for target in theirs.targets}
    every[theirs.target].append(theirs.long_trail)
    projects = [inputs.write_project(theirs, name, name, paths) for name, paths in every.items()]
    one = inputs.write_project(theirs, "one", theirs.target, [theirs.short_trail])
    for name, mine, other, target in (
        ("whole workspace, cold", check(ours, ours.root, ours.files), _tsc(peers.tsc, projects), 2),
        ("one trail", check(ours, ours.short_trail, 1), _tsc(peers.tsc, [one]), 1),
    ):
        yield _row(f"`check`, {name}", peers.typescript, in_turns(mine, other), target)


def _row(
    name: str, peer: Server, pair: list[float], target: int | None, unit: str = "ms"
) -> list[str]:
    ours, theirs = pair
    ratio = theirs / ours
    figures = [figure(ours, unit), peer.name, figure(theirs, unit), f"{ratio:.2f}x"]
    return [name, *figures, *([f"{target}x", verdict(ratio >= target)] if target else ["", ""])]


def edit_trails(server: Server, workspace: Workspace, rounds: Rounds, pause: float) -> Figures:
    """A server that has idled answers more slowly, so each idles as long as the peer's debounce."""
    figures, count = {}, rounds.requests
    with closing(_settled(server, workspace)) as client:
        for size, path in (("2,000", workspace.long_trail), ("100", workspace.short_trail)):
            trail = Trail(client, path)
            assert client.diagnostics(path) == []
            figures[f"completion {size}"] = median(trail.complete, count, warm_up=count * 3)

            def type_slip(trail: Trail = trail) -> float:
                client.idle(pause - server.debounce_ms / 1000)
                return trail.type_slip()

            figures[f"diagnostics {size}"] = median(type_slip, count, warm_up=count // 2)
            trail.type_comment()
        if server is OURS:
            index(client, workspace)
        return figures | {"memory": client.megabytes()}


def edit_script(server: Server, workspace: Workspace, rounds: Rounds) -> Figures:
    count = rounds.requests * 5
    with closing(_settled(server, workspace)) as client:
        script = Script(client, workspace.script)
        probes = {
            "list": script.complete,
            "typed hover": script.type_and_hover,
            "hover": script.hover,
        }
        return {key: median(probe, count, warm_up=count) for key, probe in probes.items()}


def _settled(server: Server, workspace: Workspace) -> Client:
    client = Client(workspace.root, server)
    if server is OURS:
        index(client, workspace)
    return client


def start_to_diagnostic(server: Server, workspace: Workspace) -> float:
    path = workspace.short_trail
    with misspelt([path]) as slips:
        text = path.read_text("utf-8")

    def first(client: Client) -> None:
        client.open(path, text)
        assert sum("web_clik" in each["message"] for each in client.diagnostics(path)) == slips

    return _from_start(server, workspace, first) - server.debounce_ms


def start_to_list(server: Server, workspace: Workspace) -> float:
    return _from_start(server, workspace, lambda c: Script(c, workspace.script).complete())


def _from_start(server: Server, workspace: Workspace, first: Callable[[Client], object]) -> float:
    with ExitStack() as stack:
        return timed(lambda: first(stack.enter_context(closing(Client(workspace.root, server)))))[0]


def check(workspace: Workspace, path: Path, files: int) -> Probe:
    """A clean result counts once the same command has found a slip."""
    with misspelt([workspace.short_trail]):
        cli(workspace, "check", path, prints="web_clik", exits=1)
    return partial(cli, workspace, "check", path, prints=f"Checked {files} file")


def _tsc(tsc: Path, projects: list[Path]) -> Probe:
    def compile_all() -> list[tuple[int, str]]:
        return [(done.returncode, done.stdout) for done in (spawn([tsc], p) for p in projects)]

    def probe() -> float:
        elapsed, results = timed(compile_all)
        assert set(results) == {(0, "")}, results
        return elapsed

    with misspelt(path for project in projects for path in project.glob("*.ts")):
        assert all("web_clik" in output for _, output in compile_all())
    return probe
