"""`trailblaze-lsp check`."""

import json
import os
import sys
from argparse import Namespace
from collections import Counter

from trailblaze_lsp.cli import exits
from trailblaze_lsp.cli.paths import files_at, shown
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Code, Finding, Severity
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.text.wording import counted
from trailblaze_lsp.workspace.project import Project


def main(options: Namespace) -> int:
    project = Project()
    paths = _collect(options.paths or ["."], project)
    checker, rows = Checker(project), list[dict[str, Json]]()
    for path in paths:
        findings = checker.findings(path)
        if findings:
            readable = findings[0].code is not Code.UNREADABLE_FILE
            lines = LineIndex(project.files.read(path) if readable else "")
            rows += [_row(path, finding, lines) for finding in findings]
        checker.forget(path)
    counts = Counter(row["severity"] for row in rows)
    if options.format == "json":
        print(json.dumps({"files": len(paths), "diagnostics": rows}, indent=2))
    else:
        for row in rows:
            print("{path}:{line}:{column}: {severity}[{code}] {message}".format_map(row))
        totals = [counted(counts[s], s) for s in Severity if counts[s]] or ["no findings"]
        print(f"Checked {counted(len(paths), 'file')}: {', '.join(totals)}.")
    failing = counts[Severity.ERROR] or (options.strict and counts[Severity.WARNING])
    return exits.FAILED if failing else exits.PASSED


def _collect(arguments: list[str], project: Project) -> list[str]:
    paths: dict[str, None] = {}
    for argument in arguments:
        ours = [
            p
            for p in files_at(argument, project.trees)
            if p.endswith((".yaml", ".ts", ".js")) and project.locate(p).kind
        ]
        if not ours and os.path.isfile(argument):
            print(
                f"trailblaze-lsp: skipped {argument}, which is no trail or trailmap file",
                file=sys.stderr,
            )
        paths |= dict.fromkeys(ours)
    return list(paths)


def _row(path: str, finding: Finding, lines: LineIndex) -> dict[str, Json]:
    (line, column), (end_line, end_column) = map(lines.position, finding.span)
    return {
        "path": shown(path),
        "line": line + 1,
        "column": column + 1,
        "endLine": end_line + 1,
        "endColumn": end_column + 1,
        "severity": finding.severity,
        "code": finding.code,
        "message": finding.message,
    }
