"""What `run` and `tool` share: their memory flags, their JSON and their exit codes."""

import os
from argparse import Namespace

from trailblaze_lsp.cli import exits
from trailblaze_lsp.executor.messages import CallReport, Event, Logged, Report, Status
from trailblaze_lsp.syntax.nodes import Json


def request_fields(options: Namespace) -> dict[str, Json]:
    return {
        "cwd": os.getcwd(),
        "device": options.device,
        "memory": pairs(options.memory, "--memory"),
        "secrets": dict(map(_secret, options.secret)),
        "headed": options.headed,
    }


def pairs(given: list[str], flag: str) -> dict[str, str]:
    if any("=" not in pair[1:] for pair in given):
        raise exits.UsageError(f"{flag} takes KEY=VALUE")
    return dict(pair.split("=", 1) for pair in given)


def exit_code(reports: list[Report]) -> int:
    statuses = {report.status for report in reports}
    if any(report.misuse for report in reports):
        return exits.MISUSE
    if Status.FAILED in statuses:
        return exits.FAILED
    return exits.PASSED if statuses <= {Status.PASSED, Status.SKIPPED} else exits.CANNOT_RUN_HERE


def events_json(events: list[Event]) -> dict[str, Json]:
    calls = [
        {
            "tool": e.tool,
            "status": e.status,
            "message": e.message,
            "milliseconds": e.milliseconds,
            "depth": e.depth,
        }
        for e in events
        if isinstance(e, CallReport)
    ]
    return {"calls": calls, "log": [event.text for event in events if isinstance(event, Logged)]}


def _secret(given: str) -> tuple[str, str]:
    key, has_value, value = given.partition("=")
    if not key or not (has_value or key in os.environ):
        # The key is not repeated: it may be the secret itself, given without a name.
        raise exits.UsageError(
            "--secret takes KEY=VALUE, or the name of an environment variable that is set"
        )
    return key, value if has_value else os.environ[key]
