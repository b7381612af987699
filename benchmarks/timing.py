"""Takes times, in milliseconds, and prints them."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

import psutil

# Does one round, checks the answer once the clock has stopped, and returns the time.
Probe = Callable[[], float]

_T = TypeVar("_T")


class Rounds(NamedTuple):
    requests: int
    # For what takes long: a new process, or a check of every file.
    processes: int
    # A row that has no target takes fewer rounds if they are slow.
    seconds: float


def timed(action: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = action(*arguments)
    return (time.perf_counter() - started) * 1000, result


def sample(probe: Callable[[], _T], rounds: int, seconds: float) -> list[_T]:
    """No round but the first starts after `seconds`."""
    end, results = time.monotonic() + seconds, [probe()]
    while len(results) < rounds and time.monotonic() < end:
        results.append(probe())
    return results


def median(probe: Probe, rounds: int, warm_up: int) -> float:
    return statistics.median([probe() for _ in range(warm_up + rounds)][warm_up:])


def figure(value: float, unit: str = "ms") -> str:
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}"


def verdict(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


def print_table(title: str, columns: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print(f"\nLoad {psutil.getloadavg()[0]:.1f} on {psutil.cpu_count()} cores.")
