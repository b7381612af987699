"""A run's events as lines of text, for a terminal or an editor's log."""

import re
import textwrap

from trailblaze_lsp.executor.messages import (
    CallReport,
    Event,
    Logged,
    Miss,
    Status,
    StepStarted,
    TeardownStarted,
    Timing,
)
from trailblaze_lsp.syntax.yaml_edits import as_yaml

_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def log_line(event: Event) -> str | None:
    """A call is shown when it ends, so after the calls that it made, which are indented further."""
    if isinstance(event, StepStarted):
        return step_line(event)
    if isinstance(event, TeardownStarted):
        return "teardown:"
    if isinstance(event, Logged):
        return textwrap.indent(printable(event.text), "  | ")
    if not isinstance(event, CallReport):
        return None
    indent = "  " * (event.depth + 1)
    line = f"{indent}{_mark(event)} {event.tool} ({_times(event.timing)})"
    if "\n" in event.message:
        line += f":\n{textwrap.indent(event.message, indent + '    ')}"
    elif event.message:
        line += f": {event.message}"
    if event.screenshot:
        line += f"\n{indent}    screenshot: {event.screenshot}"
    for advice in advice_lines(event.miss) if event.miss else ():
        line += f"\n{indent}    {advice}"
    return printable(line)


def advice_lines(miss: Miss) -> list[str]:
    lines = [f"warning: {stale_message(miss)}"] * miss.is_saved
    return lines + [f"try {as_yaml(target)} for {label}" for label, target in miss.repairs]


def stale_message(miss: Miss) -> str:
    return (
        f"`{miss.argument}` matched nothing, and only `ref` found an element; repair the selector"
    )


def step_line(step: StepStarted) -> str:
    title = " ".join(step.title.split())
    return printable(f"step {step.number}: {title}" if step.number else f"trailhead: {title}")


def step_name(number: int) -> str:
    return f"step {number}" if number else "the trailhead"


def printable(text: str) -> str:
    """Without the control codes with which a command's output could rewrite the terminal."""
    return _CONTROLS.sub("", text)


def _mark(call: CallReport) -> str:
    if call.is_condition and call.status is Status.FAILED:
        return "false"
    return "ok" if call.status is Status.PASSED else call.status.upper()


def _times(timing: Timing) -> str:
    if timing.action == timing.total:
        return f"{timing.total} ms"
    parts = zip(timing, ("set-up", "wait", "action"), strict=True)
    return f"{timing.total} ms: {', '.join(f'{spent} {on}' for spent, on in parts if spent)}"
