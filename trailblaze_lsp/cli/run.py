"""`trailblaze-lsp run`."""

import json
import os
import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack, closing

from trailblaze_lsp.cli import exits, running
from trailblaze_lsp.cli.paths import files_at, shown
from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.log_lines import log_line, printable
from trailblaze_lsp.executor.messages import Event, Report, Status, StepStarted, TrailRequest
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace import kinds


def main(options: Namespace) -> int:
    if options.step is not None and (options.first, options.last) != (None, None):
        raise exits.UsageError("--step cannot go with --from or --to")
    first, last = (options.first, options.last) if options.step is None else (options.step,) * 2
    fields, args = running.request_fields(options), running.pairs(options.arg, "--arg")
    paths = [path for argument in options.trails for path in _trails_at(argument)]
    reports, entries = list[Report](), list[Json]()
    with ExitStack() as workers:
        worker = None
        for path in paths:
            if worker is None or not worker.is_alive:
                worker = workers.enter_context(closing(Worker()))
            request = TrailRequest(
                path=path, first=first, last=last, args=args, is_last=True, **fields
            )
            events: list[Event] = []
            if options.format == "text":
                print(shown(path), flush=True)
            reports.append(
                worker.run(request, events.append if options.format == "json" else _print_event)
            )
            entries.append(_entry(path, reports[-1], events))
            if options.format == "text" or reports[-1].misuse:
                _print_verdict(path, reports[-1])
    counts = Counter(report.status for report in reports)
    if options.format == "json":
        worst = next(
            s
            for s in (Status.FAILED, Status.UNSUPPORTED, Status.PASSED, Status.SKIPPED)
            if counts[s]
        )
        print(json.dumps({"status": worst, "trails": entries}, indent=2))
    elif len(paths) > 1:
        print(f"{len(paths)} trails: {', '.join(f'{counts[s]} {s}' for s in Status if counts[s])}.")
    return running.exit_code(reports)


def _trails_at(argument: str) -> list[str]:
    paths = files_at(argument)
    if os.path.isdir(argument):
        paths = [path for path in paths if kinds.locate(path, None)[0] is kinds.FileKind.TRAIL]
    if not paths:
        raise exits.UsageError(f"there are no trails in {argument}")
    return paths


def _print_event(event: Event) -> None:
    if line := log_line(event):
        print(line, flush=True)


def _print_verdict(path: str, report: Report) -> None:
    place = ":".join(map(str, (shown(path), *(report.position or ()))))
    if report.misuse:
        print(f"trailblaze-lsp: {place}: {printable(report.message)}", file=sys.stderr)
        return
    summary = printable(report.message).partition("\n")[0]
    print(f"{place}: {report.status}{': ' * bool(summary)}{summary}", flush=True)


def _entry(path: str, report: Report, events: list[Event]) -> dict[str, Json]:
    starts = [
        (index, event) for index, event in enumerate(events) if isinstance(event, StepStarted)
    ]
    ends = [index for index, _ in starts[1:]] + [len(events)]
    steps = [
        {
            "step": step.number,
            "title": step.title,
            "status": report.status if end == len(events) else Status.PASSED,
        }
        | running.events_json(events[start:end])
        for (start, step), end in zip(starts, ends, strict=False)
    ]
    line, column = report.position or (None, None)
    return {
        "path": shown(path),
        "status": report.status,
        "device": report.device,
        "message": report.message,
        "step": report.step,
        "line": line,
        "column": column,
        "steps": steps,
    }
