"""Comments that silence findings, and severities that the settings choose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trailblaze_lsp.model.formats.workspace import OFF
from trailblaze_lsp.rules.scope import File, Unchecked
from trailblaze_lsp.syntax.nodes import Kind, Scalar
from trailblaze_lsp.syntax.yaml_cursor import is_in_scalar
from trailblaze_lsp.text.edits import line_start
from trailblaze_lsp.text.findings import Finding, Severity, Span

_DIRECTIVE = re.compile(
    r"(?<!\S)(?:#|//) *trailblaze-lsp: *ignore(-file)?(?![\w-])(?: *\[([^]\r\n]*)\])?"
    # The author knows that the next line is wrong.
    r"|// *@ts-(?:expect-error|ignore)"
)
_CODE = re.compile(r"[^\s,]+")
# The rest of a line, the blank and comment lines after it, and the next line.
_TO_NEXT_LINE = re.compile(r"[^\r\n]*(?:\s+(?:#|//)[^\r\n]*)*\s*[^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


class _Directive(NamedTuple):
    covers: Span
    # Empty for every code.
    codes: list[Scalar]


def apply_silencing(findings: list[Finding], file: File, text: str) -> list[Finding]:
    directives = (
        list(_directives(file, text)) if "trailblaze-lsp:" in text or "@ts-" in text else []
    )
    chosen = file.snapshot.settings.rules
    if not directives and not chosen:
        return findings
    from trailblaze_lsp.rules.workspace_files import check_rule_code

    findings = [*findings, *(f for d in directives for c in d.codes for f in check_rule_code(c))]
    kept = []
    for finding in findings:
        severity = chosen.get(finding.code, finding.severity)
        if severity == OFF or any(_silences(each, finding) for each in directives):
            file.unchecked.append(Unchecked.SILENCED)
        else:
            kept.append(finding._replace(severity=Severity(severity)))
    return kept


def _silences(directive: _Directive, finding: Finding) -> bool:
    (start, end), codes = directive
    is_named = not codes or any(code.text == finding.code for code in codes)
    return is_named and start <= finding.span.start <= end


def _directives(file: File, text: str) -> Iterator[_Directive]:
    for found in _DIRECTIVE.finditer(text):
        at = found.start()
        if not _is_comment(file, text, at):
            continue
        start = line_start(text, at)
        stands_alone = not text[start:at].strip("\ufeff \t")
        line = (_TO_NEXT_LINE if stands_alone else _REST_OF_LINE).match(text, at)
        covers = Span(0, len(text)) if found[1] or not line else Span(start, line.end())
        codes = _CODE.finditer(text, *found.span(2)) if found[2] else ()
        yield _Directive(covers, [Scalar(*code.span(), code[0], Kind.TEXT) for code in codes])


def _is_comment(file: File, text: str, offset: int) -> bool:
    if file.path.endswith(".yaml"):
        return text[offset] == "#" and not is_in_scalar(text, offset)
    return (
        file.project.sources.script(file.path).source.node_at(offset, offset + 1).type == "comment"
    )
