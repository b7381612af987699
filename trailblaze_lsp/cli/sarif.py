"""Findings as a SARIF 2.1.0 log."""

import os
import re
from urllib.parse import quote

from trailblaze_lsp import __version__
from trailblaze_lsp.cli.check_output import Row
from trailblaze_lsp.cli.paths import in_repository
from trailblaze_lsp.rules.explanations import EXPLANATIONS
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Severity

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}
_REGION_KEYS = ("startLine", "startColumn", "endLine", "endColumn")
# SARIF would read this in a message as a link.
_LINK = re.compile(r"\[([^][]*)\](?=\()")


def sarif_log(rows: list[Row]) -> Json:
    codes = sorted({row.finding.code for row in rows})
    rules = [
        {"id": code, "shortDescription": {"text": EXPLANATIONS[code].meaning}} for code in codes
    ]
    run = {
        "tool": {"driver": {"name": "trailblaze-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(row) | {"ruleIndex": codes.index(row.finding.code)} for row in rows],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(row: Row) -> Json:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(in_repository(row.path)))},
        "region": dict(zip(_REGION_KEYS, row.region.values(), strict=True)),
    }
    return {
        "ruleId": row.finding.code,
        "level": _LEVELS.get(row.finding.severity, "note"),
        "message": {"text": _LINK.sub(r"\\[\1\\]", row.finding.message)},
        "locations": [{"physicalLocation": location}],
    }
