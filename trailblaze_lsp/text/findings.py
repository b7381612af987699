"""What analysis reports."""

from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    """An error means that Trailblaze cannot run it; anything less certain is not one."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    HINT = "hint"


class Code(StrEnum):
    """The stable names of findings, each explained in docs/rules.md."""

    UNREADABLE_FILE = "unreadable-file"
    YAML_SYNTAX = "yaml-syntax"
    YAML_ALIAS = "yaml-alias"
    DUPLICATE_KEY = "duplicate-key"
    EMPTY_FILE = "empty-file"
    UNKNOWN_KEY = "unknown-key"
    MISSING_KEY = "missing-key"
    INVALID_VALUE = "invalid-value"
    CONFLICTING_KEYS = "conflicting-keys"
    LEGACY_TRAIL = "legacy-trail"
    CALL_SHAPE = "call-shape"
    EXTRA_CALL_KEY = "extra-call-key"
    UNKNOWN_TOOL = "unknown-tool"
    WRONG_PLATFORM = "wrong-platform"
    UNKNOWN_ARGUMENT = "unknown-argument"
    MISSING_ARGUMENT = "missing-argument"
    INVALID_ARGUMENT = "invalid-argument"
    DEPRECATED = "deprecated"
    RUNIF_SHAPE = "runif-shape"
    RUNIF_DEPTH = "runif-depth"
    RUNIF_DRIVER = "runif-driver"
    RUN_FAILED = "run-failed"
    RUN_UNSUPPORTED = "run-unsupported"


class Span(NamedTuple):
    start: int
    end: int

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


class Finding(NamedTuple):
    span: Span
    code: Code
    severity: Severity
    message: str

    def shifted(self, by: int) -> "Finding":
        return Finding(self.span.shifted(by), self.code, self.severity, self.message)


def error(span: Span, code: Code, message: str) -> Finding:
    return Finding(span, code, Severity.ERROR, message)


def warning(span: Span, code: Code, message: str) -> Finding:
    return Finding(span, code, Severity.WARNING, message)


def first_error(findings: list[Finding]) -> Finding | None:
    return min((f for f in findings if f.severity is Severity.ERROR), default=None)
