"""Times the six `trails/playwright-native/test-*` trails of a block/trailblaze checkout.

python -m benchmarks.web_trails CHECKOUT [ROUNDS]
"""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

BUDGET_SECONDS = 14.8


def main(checkout: Path, rounds: int) -> int:
    trails = sorted(checkout.glob("trails/playwright-native/test-*/trail.yaml"))
    if not trails:
        sys.exit(f"{checkout} has no trails/playwright-native/test-* trails")
    calls = sum(len(re.findall(r"- web_\w+:", path.read_text("utf-8"))) for path in trails)
    times = [_time(checkout, trails) for _ in range(rounds)]
    median = statistics.median(times)
    print(
        f"{len(trails)} trails, {calls} calls: median {median:.1f} s "
        f"({min(times):.1f} to {max(times):.1f}) of {rounds}; budget {BUDGET_SECONDS} s; "
        f"load {psutil.getloadavg()[0]:.1f}"
    )
    return median > BUDGET_SECONDS


def _time(checkout: Path, trails: list[Path]) -> float:
    """One whole command, with the start of Python, the worker and the browser."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "trailblaze_lsp", "run", *map(str, trails)]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - started


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute(), int(sys.argv[2]) if sys.argv[2:] else 5))
