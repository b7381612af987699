"""`trailblaze-lsp run`."""

import json
import os
import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack, closing

from trailblaze_lsp.cli import exits, running
from trailblaze_lsp.cli.paths import files_at, shown
from trailblaze_lsp.cli.run_display import display_for
from trailblaze_lsp.cli.run_results import TrailResult, trails_json
from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.log_lines import printable
from trailblaze_lsp.executor.messages import Event, Report, Status, TrailRequest
from trailblaze_lsp.syntax.nodes import Mapping, Scalar, to_json
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
from trailblaze_lsp.text.findings import first_error
from trailblaze_lsp.workspace import kinds
from trailblaze_lsp.workspace.files import UnreadableError, read_text


def main(options: Namespace) -> int:
    if options.step is not None and (options.first, options.last) != (None, None):
        raise exits.UsageError("--step cannot go with --from or --to")
    first, last = (options.first, options.last) if options.step is None else (options.step,) * 2
    fields = running.request_fields(options)
    args = _args_in(options.args_file) | running.pairs(options.arg, "--arg")
    paths = [path for argument in options.trails for path in _trails_at(argument)]
    is_text, results = options.format == "text", list[TrailResult]()
    with ExitStack() as stack:
        display, worker = stack.enter_context(display_for(sys.stdout, is_text)), None
        for path in paths:
            if worker is None or not worker.is_alive:
                worker = stack.enter_context(closing(Worker()))
            request = TrailRequest(path=path, first=first, last=last, args=args, **fields)
            events: list[Event] = []
            display.write(printable(shown(path)))
            report = worker.run(
                request, display.show if is_text else events.append, running.asker(options, display)
            )
            results.append(TrailResult(shown(path), report, events))
            if report.misuse:
                with display.paused():
                    print(f"trailblaze-lsp: {_verdict(path, report)}", file=sys.stderr)
            else:
                display.write(_verdict(path, report), report.status)
    if options.format == "json":
        print(json.dumps(trails_json(results), indent=2))
    elif options.format == "junit":
        from trailblaze_lsp.cli.junit import junit_xml

        print(junit_xml(results))
    elif len(paths) > 1:
        counts = Counter(result.report.status for result in results)
        print(f"{len(paths)} trails: {', '.join(f'{counts[s]} {s}' for s in Status if counts[s])}.")
    return running.exit_code([result.report for result in results])


def _trails_at(argument: str) -> list[str]:
    paths = files_at(argument)
    if os.path.isdir(argument):
        paths = [path for path in paths if kinds.locate(path, None)[0] is kinds.FileKind.TRAIL]
    if not paths:
        raise exits.UsageError(f"there are no trails in {argument}")
    return paths


def _args_in(path: str | None) -> dict[str, str]:
    if path is None:
        return {}
    try:
        parsed = parse_yaml(read_text(path), tokens=False)
    except UnreadableError as problem:
        raise exits.UsageError(f"{path}: {problem}") from None
    if first_error(parsed.findings) or not isinstance(parsed.root, Mapping):
        raise exits.UsageError(f"{path} must hold one YAML or JSON map of args")
    return {
        name: value.text if isinstance(value, Scalar) else json.dumps(to_json(value))
        for name, (_, value) in parsed.root.entries.items()
        if to_json(value) is not None
    }


def _verdict(path: str, report: Report) -> str:
    place = ":".join(map(str, (shown(path), *(report.position or ()))))
    said = [report.message] if report.misuse else [report.status, report.message.partition("\n")[0]]
    return printable(": ".join(filter(None, (place, *said))))
