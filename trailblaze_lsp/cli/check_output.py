"""What `check` prints, in each of its formats."""

import json
import re
from collections import Counter
from functools import partial
from typing import NamedTuple

from trailblaze_lsp.cli.paths import in_repository, shown
from trailblaze_lsp.rules.scope import Unchecked
from trailblaze_lsp.rules.sensitive import sensitive_spans
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.edits import line_end, line_start
from trailblaze_lsp.text.findings import Finding, Severity, Span
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.text.wording import counted
from trailblaze_lsp.workspace.project import Project

_EXCERPT_WIDTH = 120
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# What a workflow command cannot hold as it is.
_IN_MESSAGE, _IN_PROPERTY = "%\r\n", "%\r\n:,"
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}


class Row(NamedTuple):
    path: str
    finding: Finding
    lines: LineIndex

    @property
    def region(self) -> dict[str, int]:
        (line, column), (end_line, end_column) = map(self.lines.position, self.finding.span)
        return {
            "line": line + 1,
            "column": column + 1,
            "endLine": end_line + 1,
            "endColumn": end_column + 1,
        }


class Outcome(NamedTuple):
    project: Project
    files: int
    rows: list[Row]
    unchecked: Counter[Unchecked]
    fixed: int


def print_outcome(outcome: Outcome, format_name: str) -> None:
    if format_name == "json":
        print(
            json.dumps(
                {"files": outcome.files, "diagnostics": list(map(_json, outcome.rows))}, indent=2
            )
        )
    elif format_name == "sarif":
        from trailblaze_lsp.cli.sarif import sarif_log

        print(json.dumps(sarif_log(outcome.rows), indent=2))
    else:
        form = _annotation if format_name == "github" else partial(_text, project=outcome.project)
        print("\n".join([*map(form, outcome.rows), *_summary(outcome)]))


def _json(row: Row) -> dict[str, Json]:
    _, code, severity, message, *_ = row.finding
    return {
        "path": shown(row.path),
        **row.region,
        "severity": severity,
        "code": code,
        "message": message,
    }


def _text(row: Row, project: Project) -> str:
    heading = "{path}:{line}:{column}: {severity}[{code}] {message}".format_map(_json(row))
    heading = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], heading)
    if not row.lines.text.strip():
        return heading
    return "\n".join([heading, *_excerpt(row, project)])


def _excerpt(row: Row, project: Project) -> list[str]:
    text, (start, end) = row.lines.text, row.finding.span
    first = max(line_start(text, start), start - _EXCERPT_WIDTH // 2)
    last = first + line_end(text[first : first + _EXCERPT_WIDTH], max(start - first, 0))
    hidden = list(sensitive_spans(project, row.path, Span(first, last)))
    line = "".join(
        "*" if any(span.start <= at < span.end for span in hidden) else text[at]
        for at in range(first, last)
    )
    line, number = _UNPRINTABLE.sub(" ", line), f"{row.region['line']:>4}"
    before, marked = line[: start - first], line[start - first : end - first]
    marks = " " * _width(before) + "^" * max(_width(marked), 1)
    return [f"{number} | {line}", f"{' ' * len(number)} | {marks}"]


def _width(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _annotation(row: Row) -> str:
    def escaped(value: object, specials: str) -> str:
        return re.sub(f"[{specials}]", lambda found: f"%{ord(found[0]):02X}", str(value))

    region = row.region
    fields = {"file": in_repository(row.path), "line": region["line"], "endLine": region["endLine"]}
    if region["line"] == region["endLine"]:
        # GitHub takes columns only within one line.
        fields |= {"col": region["column"], "endColumn": region["endColumn"]}
    fields["title"] = row.finding.code
    written = ",".join(f"{name}={escaped(value, _IN_PROPERTY)}" for name, value in fields.items())
    level = _GITHUB_LEVELS.get(row.finding.severity, "notice")
    return f"::{level} {written}::{escaped(row.finding.message, _IN_MESSAGE)}"


def _summary(outcome: Outcome) -> list[str]:
    counts = Counter(row.finding.severity for row in outcome.rows)
    totals = [counted(counts[s], s) for s in Severity if counts[s]] or ["no findings"]
    lines = [f"Fixed {counted(outcome.fixed, 'finding')}."] if outcome.fixed else []
    lines.append(f"Checked {counted(outcome.files, 'file')}: {', '.join(totals)}.")
    if outcome.unchecked:
        lines.append("Not checked:")
    for reason in filter(outcome.unchecked.get, Unchecked):
        noun, _, why = reason.partition(": ")
        lines.append(f"  {counted(outcome.unchecked[reason], noun)}: {why}")
    return lines
