"""`trailblaze-lsp tool`."""

import json
import os
import sys
from argparse import Namespace
from contextlib import closing

from trailblaze_lsp.cli import exits, running
from trailblaze_lsp.cli.run_display import display_for
from trailblaze_lsp.cli.run_results import events_json, report_json
from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.log_lines import printable
from trailblaze_lsp.executor.messages import CallReport, Event, Status, TeardownStarted, ToolRequest
from trailblaze_lsp.workspace.files import normalise


def main(options: Namespace) -> int:
    request, events = _request(options), list[Event]()
    is_json, is_teardown = options.format == "json", False
    # Standard output holds the result alone, so that it can be piped.
    with display_for(sys.stderr, not is_json) as display, closing(Worker()) as worker:

        def on_event(event: Event) -> None:
            nonlocal is_teardown
            is_teardown |= isinstance(event, TeardownStarted)
            if is_json:
                events.append(event)
            elif is_teardown or not (isinstance(event, CallReport) and event.depth == 0):
                display.show(event)

        report = worker.run(request, on_event, running.asker(options, display))
    if report.misuse:
        raise exits.UsageError(printable(report.message))
    if is_json:
        outcome = report_json(report) | {"result": report.result} | events_json(events)
        print(json.dumps(outcome, indent=2))
    elif report.status is not Status.PASSED:
        screenshot = f"\nscreenshot: {report.screenshot}" if report.screenshot else ""
        print(printable(f"{report.status}: {report.message}{screenshot}"), file=sys.stderr)
    elif report.result is not None:
        print(printable(json.dumps(report.result, indent=2, ensure_ascii=False)))
    elif report.message:
        print(printable(report.message))
    return running.exit_code([report])


def _request(options: Namespace) -> ToolRequest:
    try:
        arguments = json.loads(options.args)
    except ValueError as problem:
        raise exits.UsageError(f"--args is not JSON: {problem}") from None
    if not isinstance(arguments, dict):
        raise exits.UsageError("--args must be a JSON object")
    is_file = options.name.endswith((".ts", ".js"))
    if is_file and not os.path.isfile(options.name):
        raise exits.UsageError(f"there is no file {options.name}")
    return ToolRequest(
        name=None if is_file else options.name,
        path=normalise(options.name) if is_file else None,
        arguments=arguments,
        target=options.target,
        **running.request_fields(options),
    )
