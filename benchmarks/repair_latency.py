"""Times completion, hover and match counts over LSP, on large pages and the largest capture.

python -m benchmarks.repair_latency CHECKOUT

Each round types a character into a selector first, so no answer is that of the round before.
"""

import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.client import Client
from benchmarks.timing import figure, print_table, timed
from trailblaze_lsp.text.lines import LineIndex

TARGET_MILLISECONDS = 50

_ROUNDS, _CALLS = 30, 20
# A row is four elements, and no capture is kept of a screen with over 10,000.
_ROWS = (250, 2400)
_WORDS = ("red", "green", "small", "large", "tea", "boots", "compass", "tent", "rope", "lamp")
_ROW = "<h2>{0}</h2><a href=#>About {0}</a><input aria-label='Count {0}'><button>Add {0}</button>"
_STEP = """  - step: Look
    recording:
      web:
        - web_hover: {nodeSelector: {web: {ariaRole: button, ariaNameRegex: Add %s}}}
        - runIf: {condition: {selector: {web: {ariaNameRegex: About %s}}}, then: []}
"""

_Times = tuple[str, list[float]]


def on_page(rows: int) -> Iterator[_Times]:
    """The trail has a selector for each engine in each of its steps."""
    random = Random(rows)
    names = [f"{' '.join(random.sample(_WORDS, 3))} {number}" for number in range(rows)]
    text = "trail:\n  - {step: Open, recording: {web: [web_navigate: {url: page.html}]}}\n"
    text += "".join(_STEP % (name, name) for name in names[: _CALLS // 2])
    with tempfile.TemporaryDirectory() as folder, closing(Client(Path(folder))) as client:
        path = Path(folder, "a.trail.yaml")
        path.with_name("page.html").write_text("".join(map(_ROW.format, names)))
        path.write_text(text)
        client.open(path, text)
        run = {"command": "trailblaze.runStep", "arguments": [{"uri": path.as_uri(), "step": 1}]}
        assert client.request("workspace/executeCommand", run)["status"] == "passed"
        for tool, at in (("web_hover", "Add "), ("runIf", "About ")):
            yield from _time(f"{4 * rows:,} elements, `{tool}`", client, path, text, text.index(at))


def on_capture(checkout: Path) -> Iterator[_Times]:
    capture = max(checkout.glob("trails/**/*.example.json"), key=lambda each: each.stat().st_size)
    path = capture.with_name(capture.name.replace(".example.json", ".waypoint.yaml"))
    text = path.read_text()
    with closing(Client(checkout / "trails")) as client:
        client.open(path, text)
        client.idle(3)
        offset = next(re.finditer(r"^ +\w+Regex: ['\"]?", text, re.M)).end()
        yield from _time(
            f"Capture of {capture.stat().st_size // 1000} kB", client, path, text, offset
        )


def main(checkout: Path) -> int:
    rows = [*on_capture(checkout), *(row for size in _ROWS for row in on_page(size))]
    print_table(
        "Selectors that know the screen",
        ["Request", "First", "Median", "Slowest"],
        ([name, *map(figure, (t[0], statistics.median(t), max(t)))] for name, t in rows),
    )
    return any(statistics.median(times) > TARGET_MILLISECONDS for _, times in rows)


def _time(screen: str, client: Client, path: Path, text: str, offset: int) -> Iterator[_Times]:
    """The typing breaks the selector, so hover has to find the nearest element."""
    line, character = LineIndex(text).position(offset)
    at = {"line": line, "character": character}
    everything = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}
    requests: dict[str, tuple[dict[str, Any], str]] = {
        "completion": ({"position": at}, "filterText"),
        "hover": ({"position": at}, "the nearest is"),
        "inlayHint": ({"range": everything}, "no match"),
    }
    for method, (params, expected) in requests.items():
        times = []
        for number in range(_ROUNDS):
            replaced = at | {"character": character + 2 * bool(number)}
            client.edit(path, at, replaced, f"{number:02}")
            client.idle(0.1)
            message = params | {"textDocument": {"uri": path.as_uri()}}
            milliseconds, answer = timed(client.request, f"textDocument/{method}", message)
            assert expected in str(answer), answer
            times.append(milliseconds)
        client.edit(path, at, at | {"character": character + 2}, "")
        yield f"{screen}: {method}", times


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute()))
