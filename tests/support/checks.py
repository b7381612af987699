"""One function for each feature, which tests feed with data."""

from dataclasses import dataclass
from pathlib import Path

from trailblaze_lsp.executor.messages import CallReport, Logged, Report
from trailblaze_lsp.ide.completion import complete
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.text.edits import apply_edits
from trailblaze_lsp.workspace.project import Project


def check_findings(fixture, *expected):
    """Each marked span has the next `severity code: part of the message`, and nothing else has."""
    checker = Checker(Project())
    found = [(path, finding) for path in fixture.texts for finding in checker.findings(path)]
    # Most fixtures have a tool that nothing calls.
    wanted = any("unused-tool" in each for each in expected)
    found = [(path, finding) for path, finding in found if wanted or finding.code != "unused-tool"]
    described = [f"{f.severity} {f.code}: {f.message}" for _, f in found]
    assert [(path, *finding.span) for path, finding in found] == fixture.spans, described
    assert len(described) == len(expected), described
    for actual, wanted in zip(described, expected, strict=True):
        head, _, part = wanted.partition(": ")
        assert actual.startswith(head + ":") and part in actual, actual
    return [finding for _, finding in found]


def apply_change(change):
    """Does on disk what an editor would."""
    for path, edits in change.edits.items():
        Path(path).write_bytes(apply_edits(Path(path).read_bytes().decode(), edits).encode())
    for path, text in change.new_files.items():
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_bytes(text.encode())
    for old, new in change.moves.items():
        Path(old).rename(new)


def problems(root):
    """The errors and warnings of every file on disk."""
    project = Project()
    checker = Checker(project)
    found = [f for path in project.files_under(str(root)) for f in checker.findings(path)]
    return [f"{f.severity} {f.code}: {f.message}" for f in found if f.severity != "hint"]


def catalog_of(fixture, trailmap="shop"):
    project = Project()
    return project.snapshot(project.workspace_of(str(fixture.root))).catalog(trailmap)


def completions(fixture):
    """The items at the cursor, by label."""
    path, offset = fixture.cursor
    found = complete(fixture.texts[path], offset, Project().script_catalog(path), path)
    return {item.label: item for item in found.items} if found else {}


@dataclass
class Run:
    report: Report
    events: list

    @property
    def status(self):
        return self.report.status

    @property
    def calls(self):
        return [event for event in self.events if isinstance(event, CallReport)]

    @property
    def said(self):
        """The messages of the recorded calls."""
        return [call.message for call in self.calls if call.depth == 0]

    @property
    def logged(self):
        return [event.text for event in self.events if isinstance(event, Logged)]
