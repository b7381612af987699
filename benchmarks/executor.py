"""Times the executor: `python -m benchmarks.executor`. Exits with 1 if a figure misses its goal."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.client import Client
from trailblaze_lsp.executor.clock import Clock
from trailblaze_lsp.executor.device import Device
from trailblaze_lsp.executor.dispatcher import Dispatcher
from trailblaze_lsp.executor.drivers.registry import Drivers
from trailblaze_lsp.executor.messages import Request
from trailblaze_lsp.executor.outcome import Success
from trailblaze_lsp.executor.reporter import Reporter
from trailblaze_lsp.executor.scope import scope_of
from trailblaze_lsp.executor.script_host import ScriptHost
from trailblaze_lsp.executor.scripting.engine import Alarm
from trailblaze_lsp.executor.session import Session, Workbench
from trailblaze_lsp.workspace.project import Project

TOOL = """import {{ trailblaze }} from "@trailblaze/scripting";
export const {name} = trailblaze.tool(async (_, ctx) => {{ {body} }});
"""
NESTED = (
    'for (let i = 0; i < 10; i++) await ctx.tools.assertEquals({ actual: "a", expected: "a" });'
)
TRAIL = "config: {target: shop}\ntrail: [{step: Nothing, recording: {web: [empty: {}]}}]\n"
FILES = {
    "trails/config/trailblaze.yaml": "",
    "trails/config/trailmaps/shop/trailmap.yaml": "id: shop\ntarget: {display_name: Shop}\n",
    "trails/config/trailmaps/shop/tools/empty.ts": TOOL.format(name="empty", body=""),
    "trails/config/trailmaps/shop/tools/nested.ts": TOOL.format(name="nested", body=NESTED),
    "trails/a.trail.yaml": TRAIL,
}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        session = _session(root)
        # As in Trailblaze's own figures, the host answers a nested call at once.
        host, dispatcher = ScriptHost(session, lambda *_: Success()), Dispatcher(session)
        empty, nested = map(session.scope.catalog.resolve, ("empty", "nested"))
        figures = [
            ("warm step, from LSP command to result", _warm_step(root), 20),
            ("empty scripted call", _median(lambda: host.run(empty, {})), 0.05),
            ("scripted call with ten nested calls", _median(lambda: host.run(nested, {})), 0.15),
            ("empty, checked and reported", _median(lambda: dispatcher.by_name("empty", {})), None),
            (
                "ten nested, each checked, run and reported",
                _median(lambda: dispatcher.by_name("nested", {})),
                None,
            ),
        ]
    for name, milliseconds, goal in figures:
        print(f"{name:44} {milliseconds:7.3f} ms" + (f"  (goal: under {goal})" if goal else ""))
    return int(any(goal and milliseconds >= goal for _, milliseconds, goal in figures))


def _session(root: Path) -> Session:
    project = Project()
    snapshot = project.snapshot(project.workspace_of(str(root)))
    catalog, device = snapshot.target("shop").catalog, Device("web", "playwright-native")
    scope = scope_of(Request(cwd=str(root)), snapshot, catalog, device, str(root), midway=False)
    reporter = Reporter(lambda _: None, lambda _: None)
    drivers = Drivers(str(root / "scratch"))
    return Session(Workbench(project.sources, reporter, drivers, Clock(), Alarm()), None, scope)


def _warm_step(root: Path) -> float:
    client, path = Client(root), root / "trails/a.trail.yaml"
    client.open(path, TRAIL)
    command = {"command": "trailblaze.runStep", "arguments": [{"uri": path.as_uri(), "step": 1}]}

    def run() -> None:
        result = client.request("workspace/executeCommand", command)
        assert result["status"] == "passed", result

    try:
        return _median(run, 200)
    finally:
        client.close()


def _median(action: Callable[[], Any], rounds: int = 5000) -> float:
    """In milliseconds, after one round that is not counted."""
    times = []
    for _ in range(rounds + 1):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:]) * 1000


if __name__ == "__main__":
    sys.exit(main())
