"""`trailblaze-lsp tool`."""

import json
import sys
from argparse import Namespace
from contextlib import closing

from trailblaze_lsp.cli import exits, running
from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.log_lines import log_line, printable
from trailblaze_lsp.executor.messages import CallReport, Event, Status, ToolRequest


def main(options: Namespace) -> int:
    try:
        arguments = json.loads(options.args)
    except ValueError as problem:
        raise exits.UsageError(f"--args is not JSON: {problem}") from None
    if not isinstance(arguments, dict):
        raise exits.UsageError("--args must be a JSON object")
    request = ToolRequest(
        name=options.name,
        arguments=arguments,
        target=options.target,
        is_last=True,
        **running.request_fields(options),
    )
    events: list[Event] = []
    with closing(Worker()) as worker:
        report = worker.run(request, events.append if options.format == "json" else _print_progress)
    if report.misuse:
        raise exits.UsageError(printable(report.message))
    if options.format == "json":
        outcome = {
            "status": report.status,
            "device": report.device,
            "message": report.message,
            "result": report.result,
        }
        print(json.dumps(outcome | running.events_json(events), indent=2))
    elif report.status is not Status.PASSED:
        print(f"{report.status}: {printable(report.message)}", file=sys.stderr)
    elif report.result is not None:
        print(json.dumps(report.result, indent=2, ensure_ascii=False))
    elif report.message:
        print(printable(report.message))
    return running.exit_code([report])


def _print_progress(event: Event) -> None:
    """Standard output holds the result alone, so that it can be piped."""
    is_result = isinstance(event, CallReport) and event.depth == 0
    if not is_result and (line := log_line(event)):
        print(line, file=sys.stderr, flush=True)
