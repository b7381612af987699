"""Times the product through LSP and the command line. A wrong answer stops the benchmark."""

import compileall
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks import workspace
from benchmarks.client import COMMAND, Client

TOOL = "trails/config/trailmaps/app19/tools/app19_search0.ts"


def measure(name: str, rounds: int, action: Callable[[int], object]) -> None:
    times = []
    for number in range(rounds):
        started = time.perf_counter()
        action(number)
        times.append((time.perf_counter() - started) * 1000)
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"| {name} | {statistics.median(times):.2f} | {slow:.2f} |", flush=True)


def time_trail(client: Client, path: Path, size: str) -> None:
    """Types in a call's value, then in a tool's name, so that no text is ever seen twice."""
    text = path.read_text(encoding="utf-8")
    lines = text.split("\n")
    line = next(n for n in range(len(lines) // 2, len(lines)) if "web_click:" in lines[n])
    column, end = lines[line].index("web_click"), len(lines[line - 1])
    client.open(path, text)
    assert client.diagnostics(path) == []

    def type_comment(number: int) -> None:
        client.edit(path, line - 1, end, 999, f" # {number}")
        assert client.diagnostics(path) == []

    def type_name(number: int) -> None:
        client.edit(path, line, column, 999, f"web_click{number}_{len(lines)}:")
        assert [found["code"] for found in client.diagnostics(path)] == ["unknown-tool"]

    measure(f"Keystroke to diagnostics, {size} lines", 300, type_comment)
    measure("The same, making a new error with a suggestion", 300, type_name)


def time_completion(client: Client, path: Path) -> None:
    text = path.read_text(encoding="utf-8")
    line = text.split("\n").index("  return `Opened ${input.query}`;")
    client.open(path, text.replace("  return `", "\n  return `"))

    def type_dot(number: int) -> None:
        typed = f"  const a{number} = await ctx.tools."
        client.edit(path, line, 0, 999, typed)
        at = {
            "textDocument": {"uri": path.as_uri()},
            "position": {"line": line, "character": len(typed)},
        }
        assert len(client.request("textDocument/completion", at)["items"]) > 150

    measure("Keystroke to the `ctx.tools.` list", 300, type_dot)


def time_running(client: Client, root: Path) -> None:
    long, path = root / "trails/long.trail.yaml", root / "trails/noop.trail.yaml"

    def lenses(_: int) -> None:
        assert client.request("textDocument/codeLens", {"textDocument": {"uri": long.as_uri()}})

    def run(_: int) -> None:
        command = {
            "command": "trailblaze.runStep",
            "arguments": [{"uri": path.as_uri(), "step": 1}],
        }
        assert client.request("workspace/executeCommand", command)["status"] == "passed"

    measure("Code lenses, 2,000 lines", 50, lenses)
    client.open(path, path.read_text(encoding="utf-8"))
    measure("Run a step of one empty scripted call, warm", 100, run)


def time_start(root: Path) -> None:
    path, clients = root / "trails/app19/0.trail.yaml", []

    def start(_: int) -> None:
        clients.append(client := Client(root))
        client.open(path, path.read_text(encoding="utf-8") + "  - typo: 1\n")
        assert client.diagnostics(path)

    measure("Process start to first diagnostic", 7, start)
    for client in clients:
        client.close()


def time_commands(root: Path) -> None:
    for name, arguments in (
        ("`check`, one trail", "check trails/app19/0.trail.yaml"),
        ("`check`, whole workspace", "check trails"),
        ("`toolbox`", "toolbox -d web --target app19"),
        ("`run`, one empty scripted call", "run trails/noop.trail.yaml"),
    ):
        command = [*COMMAND, *arguments.split()]
        measure(
            name,
            7,
            lambda _, c=command: subprocess.run(c, cwd=root, check=True, capture_output=True),
        )


def main() -> None:
    # As pip does when it installs the package.
    compileall.compile_dir(Path(__file__).parent.parent / "trailblaze_lsp", quiet=1)
    print("| Operation | Median (ms) | 95th percentile |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        workspace.generate(root)
        with closing(Client(root)) as client:
            time_trail(client, root / "trails/app19/0.trail.yaml", "100")
            time_trail(client, root / "trails/long.trail.yaml", "2,000")
            time_completion(client, root / TOOL)
            time_running(client, root)
            time_trail(client, root / "huge/huge.trail.yaml", "20,000")
        time_start(root)
        time_commands(root)


if __name__ == "__main__":
    main()
