"""What analysis reports."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from trailblaze_lsp.text.codes import Code
from trailblaze_lsp.text.remedies import Remedy, respelling
from trailblaze_lsp.text.wording import closest, did_you_mean

__all__ = [
    "Code",
    "Finding",
    "Place",
    "Related",
    "Severity",
    "Span",
    "error",
    "first_error",
    "hint",
    "in_order",
    "misspelt",
    "warning",
]


class Severity(StrEnum):
    """An error means that Trailblaze cannot run it; anything less certain is not one."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    HINT = "hint"


class Span(NamedTuple):
    start: int
    end: int

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end


class Place(NamedTuple):
    path: str
    span: Span


class Related(NamedTuple):
    place: Place
    message: str


class Finding(NamedTuple):
    span: Span
    code: Code
    severity: Severity
    message: str
    remedies: tuple[Remedy, ...] = ()
    related: tuple[Related, ...] = ()

    def shifted(self, by: int) -> "Finding":
        return Finding(self.span.shifted(by), *self[1:])


def error(span: Span, code: Code, message: str, *remedies: Remedy) -> Finding:
    return Finding(span, code, Severity.ERROR, message, remedies)


def warning(span: Span, code: Code, message: str, *remedies: Remedy) -> Finding:
    return Finding(span, code, Severity.WARNING, message, remedies)


def hint(span: Span, code: Code, message: str, *remedies: Remedy) -> Finding:
    return Finding(span, code, Severity.HINT, message, remedies)


def misspelt(finding: Finding, word: str, known: Iterable[str], otherwise: str = "") -> Finding:
    """Adds the known word that was probably meant, as advice and as a remedy."""
    known = list(known)
    return finding._replace(
        message=finding.message + did_you_mean(word, known, otherwise),
        remedies=finding.remedies + respelling(word, closest(word, known), known),
    )


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding[:4])


def first_error(findings: Iterable[Finding]) -> Finding | None:
    return next((f for f in in_order(findings) if f.severity is Severity.ERROR), None)
