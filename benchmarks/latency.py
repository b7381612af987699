"""Times the product through LSP and the command line. A wrong answer stops the benchmark."""

import argparse
import compileall
import itertools
import os
import tempfile
from pathlib import Path

from benchmarks import bulk, interactive, scale, versus
from benchmarks.interactive import COLUMNS, Subject
from benchmarks.timing import Rounds, print_table
from benchmarks.workspace import Workspace

_REPOSITORY = Path(__file__).parent.parent


def generated(workspace: Workspace) -> Subject:
    shared = workspace.scripts(workspace.targets[0])[0]
    return Subject(workspace.root, workspace.long_trail, [workspace.script, shared])


def _features(workspace: Workspace, rounds: Rounds) -> None:
    requests = interactive.rows(generated(workspace), rounds)
    rows = itertools.chain(requests, bulk.rows(workspace, rounds))
    print_table("Everything else, with the 2,000-line trail open", COLUMNS, rows)


def _shop(_: Workspace, rounds: Rounds) -> None:
    root = _REPOSITORY / "examples/shop"
    script = root / "trails/config/trailmaps/shop/tools/shop_addToCart.ts"
    subject = Subject(root, root / "trails/web/buy-tea.trail.yaml", [script])
    print_table("examples/shop", COLUMNS, interactive.rows(subject, rounds))


def _upstream(_: Workspace, rounds: Rounds) -> None:
    if not (checkout := os.environ.get("TRAILBLAZE_UPSTREAM")):
        print("\nSet TRAILBLAZE_UPSTREAM to a checkout of block/trailblaze to time that too.")
        return
    root = Path(checkout).resolve()
    trail = root / "trails/playwright-native/test-search-duplicates/trail.yaml"
    tools = root / "examples/wikipedia/trails/config/trailmaps/wikipedia/tools"
    subject = Subject(root, trail, [tools / "wikipedia_web_verifyArticleStructure.ts"])
    print_table("block/trailblaze", COLUMNS, interactive.rows(subject, rounds))


_PARTS = {
    "peers": versus.report,
    "features": _features,
    "scale": scale.report,
    "shop": _shop,
    "upstream": _upstream,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.latency", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=_PARTS, default=_PARTS, help="default: all")
    parser.add_argument("--rounds", type=int, default=20, help="of each request (default: 20)")
    parser.add_argument(
        "--process-rounds",
        type=int,
        default=5,
        help="of each new process and each change to many files (default: 5)",
    )
    parser.add_argument(
        "--seconds",
        type=float,
        default=2,
        help="after which a row that has no target starts no more rounds (default: 2)",
    )
    options = parser.parse_args()
    rounds = Rounds(options.rounds, options.process_rounds, options.seconds)
    # As pip does when it installs the package.
    compileall.compile_dir(_REPOSITORY / "trailblaze_lsp", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder).resolve() / "ours").generate()
        for part in options.parts:
            _PARTS[part](workspace, rounds)


if __name__ == "__main__":
    main()
