"""`trailblaze-lsp check`."""

import gc
import os
import sys
from argparse import Namespace
from collections import Counter
from contextlib import closing

from trailblaze_lsp.cli import exits
from trailblaze_lsp.cli.check_output import Outcome, Row, print_outcome
from trailblaze_lsp.cli.check_workers import examine_all
from trailblaze_lsp.cli.paths import files_at
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.text.findings import Code, Severity
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.project import Project


def main(options: Namespace) -> int:
    project, arguments = Project(), options.paths or ["."]
    for argument in arguments:
        if not _files(argument, project) and os.path.isfile(argument):
            message = f"skipped {argument}, which is no trail or trailmap file"
            print(f"trailblaze-lsp: {message}", file=sys.stderr)
    code = _check(project, Checker(project), arguments, options)
    if options.watch:
        return _watch(project, arguments, options)
    # Python would otherwise take a twentieth of the time to collect it all as it exits.
    gc.freeze()
    return code


def _check(project: Project, checker: Checker, arguments: list[str], options: Namespace) -> int:
    paths = list({path: None for argument in arguments for path in _files(argument, project)})
    if not options.watch:
        examine_all(project, checker, paths)
    fixed = 0
    if options.fix:
        from trailblaze_lsp.cli.check_fix import fix_files

        fixed = fix_files(project, checker, paths)
    for path in paths:
        checker.examine(path)
        checker.release(path)
    checker.read_around(paths)
    outcome = Outcome(project, len(paths), [], Counter(), fixed)
    for path in paths:
        findings, unchecked = checker.report(path)
        outcome.unchecked.update(unchecked)
        if findings:
            readable = findings[0].code is not Code.UNREADABLE_FILE
            lines = LineIndex(project.files.read(path) if readable else "")
            outcome.rows.extend(Row(path, finding, lines) for finding in findings)
    print_outcome(outcome, options.format)
    failing = {Severity.ERROR, Severity.WARNING} if options.strict else {Severity.ERROR}
    return (
        exits.FAILED if any(r.finding.severity in failing for r in outcome.rows) else exits.PASSED
    )


def _files(argument: str, project: Project) -> list[str]:
    return [path for path in files_at(argument, project.trees) if project.locate(path).kind]


def _watch(project: Project, arguments: list[str], options: Namespace) -> int:
    """It ends only by being interrupted."""
    from queue import SimpleQueue

    from trailblaze_lsp.workspace.watcher import Scans, Watcher

    gc.enable()
    changes = SimpleQueue[Scans]()
    with closing(Watcher(changes.put)) as watcher:
        while True:
            print("Watching for changes; press Ctrl+C to stop.", file=sys.stderr, flush=True)
            sys.stdout.flush()
            revision = project.revision
            while revision == project.revision:
                watcher.watch(project.config_dirs(), set(project.trees.roots))
                project.refresh(changes.get())
            if options.format == "text":
                print("\033[2J\033[H" if sys.stdout.isatty() else "\n", end="")
            there = [argument for argument in arguments if os.path.exists(argument)]
            _check(project, Checker(project), there, options)
