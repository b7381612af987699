"""A run's events as lines of text, for a terminal or an editor's log."""

import re
import textwrap

from trailblaze_lsp.executor.messages import CallReport, Event, Logged, Status, StepStarted

_MARKS = {Status.PASSED: "ok", Status.FAILED: "FAILED", Status.UNSUPPORTED: "UNSUPPORTED"}
_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def log_line(event: Event) -> str | None:
    """A call is shown when it ends, so after the calls that it made, which are indented further."""
    if isinstance(event, StepStarted):
        title = " ".join(event.title.split())
        return printable(f"step {event.number}: {title}" if event.number else f"trailhead: {title}")
    if isinstance(event, Logged):
        return textwrap.indent(printable(event.text), "  | ")
    if not isinstance(event, CallReport):
        return None
    indent = "  " * (event.depth + 1)
    mark = "false" if event.is_condition and event.status is Status.FAILED else _MARKS[event.status]
    head = f"{indent}{mark} {event.tool} ({event.milliseconds} ms)"
    if "\n" not in event.message:
        return printable(f"{head}: {event.message}" if event.message else head)
    return printable(f"{head}:\n{textwrap.indent(event.message, indent + '    ')}")


def printable(text: str) -> str:
    """Without the control codes with which a command's output could rewrite the terminal."""
    return _CONTROLS.sub("", text)
