"""What a rule is given, and what a check could not see."""

from enum import StrEnum
from typing import NamedTuple

from trailblaze_lsp.catalog.drivers import Drivers
from trailblaze_lsp.catalog.library import Library, Trailmap
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.documents import Document
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Mapping, Scalar
from trailblaze_lsp.text.findings import Finding, Related, Severity, Span
from trailblaze_lsp.workspace.places import tool_place
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.snapshot import Snapshot


class Unchecked(StrEnum):
    """A noun, and why such a thing could not be checked."""

    BROKEN_FILE = "file: it cannot be read as YAML"
    BROKEN_STEP = "step: it cannot be read as YAML"
    NO_TARGET = "trail: no known target, so only the default's tools were considered"
    UNKNOWN_TOOL = "call: the tool is not known"
    OPEN_TOOL = "call: the tool's parameters are not in the workspace"
    COMPUTED = "call: the arguments are only known at run time"
    SILENCED = "finding: silenced by a comment or by trailblaze-lsp.yaml"


class File(NamedTuple):
    project: Project
    snapshot: Snapshot
    path: str
    # The trailmap whose folder holds the file.
    trailmap: Trailmap | None
    # Rules add to this.
    unchecked: list[Unchecked]

    @property
    def library(self) -> Library:
        return self.snapshot.library

    def pointing_at(self, finding: Finding, *tools: Tool) -> Finding:
        places = ((tool, tool_place(self.project, tool)) for tool in tools)
        related = (Related(p, f"`{tool.name}` is defined here") for tool, p in places if p)
        return finding._replace(related=tuple(related))


class ConfigFile(NamedTuple):
    file: File
    document: Document

    @property
    def root(self) -> Mapping:
        return self.document.root

    @property
    def heading(self) -> Span:
        """Where to report what concerns the whole file."""
        name = self.root.text_at("id")
        return name.span if name else next((k.span for k, _ in self.root.entries_at()), Span(0, 0))

    def mentions(self, role: str) -> list[Scalar]:
        return [mention.node for mention in self.document.mentions if mention.role == role]


class CallScope(NamedTuple):
    """Where calls stand."""

    file: File
    # More than one where it is not known which device of a configuration is active.
    catalogs: tuple[Catalog, ...]
    drivers: Drivers
    # Why the machine that runs it may use another catalog; None if it cannot.
    doubt: str | None = None
    # Whether the calls are made from TypeScript.
    scripted: bool = False


def error_if(certain: object, finding: Finding) -> Finding:
    return finding._replace(severity=Severity.ERROR if certain else Severity.WARNING)
