"""The findings of a file. The editor and `check` both ask here."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from trailblaze_lsp.rules import descriptors, manifests, tool_files, workspace_files
from trailblaze_lsp.rules.repeated_run_ifs import RunIfIndex
from trailblaze_lsp.rules.scope import ConfigFile, File, Unchecked
from trailblaze_lsp.rules.scripts import check_script
from trailblaze_lsp.rules.silencing import apply_silencing
from trailblaze_lsp.rules.trails import TrailChecker
from trailblaze_lsp.rules.unused_tools import Vocabulary, check_unused
from trailblaze_lsp.text.findings import Finding, in_order
from trailblaze_lsp.workspace.discovery import Workspace
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

_Rule = Callable[[ConfigFile], Iterable[Finding]]

# These add to the findings of the file's format.
_RULES: dict[FileKind, _Rule] = {
    FileKind.WORKSPACE_CONFIG: workspace_files.check_workspace_config,
    FileKind.SETTINGS: workspace_files.check_settings,
    FileKind.FLAT_TARGET: workspace_files.check_flat_target,
    FileKind.WAYPOINT: workspace_files.check_waypoint,
    FileKind.MANIFEST: manifests.check_manifest,
    FileKind.TOOLSET: tool_files.check_toolset,
}
# These decide what becomes of them.
_WHOLE_RULES: dict[FileKind, _Rule] = {
    FileKind.TOOL_FILE: tool_files.check_tool_file,
    FileKind.DESCRIPTOR: descriptors.check_descriptor,
    FileKind.MISPLACED: tool_files.check_misplaced,
    FileKind.SHORTCUT: tool_files.check_shortcut,
}


class Report(NamedTuple):
    findings: list[Finding]
    unchecked: list[Unchecked]


class _Own(NamedTuple):
    """What a file's text and its catalog give, without the hints that compare it with others."""

    text: str
    generation: int
    findings: list[Finding]
    unchecked: list[Unchecked]


class _Indexes(NamedTuple):
    run_ifs: RunIfIndex
    vocabulary: Vocabulary


class Checker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._own: dict[str, _Own] = {}
        self._trails: dict[str, TrailChecker] = {}
        self._indexes: dict[Workspace, _Indexes] = {}

    def findings(self, path: str) -> list[Finding]:
        return self.report(path).findings

    def report(self, path: str, *, reading_others: bool = True) -> Report:
        """Without `reading_others`, it compares the file only with what `survey` has seen."""
        workspace, kind, _ = self._project.locate(path)
        if kind is None:
            return Report([], [])
        file = self._file(path)
        try:
            own = self._check(file, kind)
        except UnreadableError as problem:
            self.forget(path)
            return Report([problem.finding], [Unchecked.BROKEN_FILE])
        findings = own.findings
        if workspace:
            findings = [*findings, *self._compare(file, kind, workspace, reading_others)]
        file = file._replace(unchecked=list(own.unchecked))
        return Report(in_order(apply_silencing(findings, file, own.text)), file.unchecked)

    def survey(self, paths: Iterable[str], *, keep: Iterable[str] = ()) -> Iterator[None]:
        """Checks each file by itself, yielding in between. Only those to `keep` stay parsed."""
        scripted, kept = set[Workspace](), set(keep)
        for path in paths:
            workspace, kind, _ = self._project.locate(path)
            try:
                if kind:
                    self._check(self._file(path), kind)
            except UnreadableError:
                self.forget(path)
            if kind is FileKind.TRAIL and path not in kept:
                self._release(path)
            if workspace and kind is FileKind.SCRIPT:
                scripted.add(workspace)
            yield
        for workspace in scripted:
            yield from self._indexes_of(workspace).vocabulary.catch_up()

    def forget(self, path: str) -> None:
        self._own.pop(path, None)
        self._release(path)
        for indexes in self._indexes.values():
            indexes.run_ifs.record(path, None)

    def _release(self, path: str) -> None:
        self._trails.pop(path, None)
        self._project.sources.forget_trail(path)

    def _file(self, path: str) -> File:
        workspace, _, trailmap_id = self._project.locate(path)
        snapshot = self._project.snapshot(workspace)
        trailmap = snapshot.library.trailmaps.get(trailmap_id or "")
        # A folder with no manifest may share its name with a bundled trailmap.
        return File(
            self._project, snapshot, path, trailmap if trailmap and trailmap.path else None, []
        )

    def _check(self, file: File, kind: FileKind) -> _Own:
        text, own = self._project.files.read(file.path), self._own.get(file.path)
        if own is None or own.generation != self._project.generation or own.text != text:
            findings = list(self._run_rules(file, kind))
            own = self._own[file.path] = _Own(
                text, self._project.generation, findings, file.unchecked
            )
        return own

    def _run_rules(self, file: File, kind: FileKind) -> Iterable[Finding]:
        sources, workspace = self._project.sources, file.snapshot.workspace
        if kind is FileKind.SCRIPT:
            return check_script(file)
        if kind is FileKind.TRAIL:
            if workspace:
                self._indexes_of(workspace).run_ifs.record(file.path, sources.trail(file.path))
            return self._trails.setdefault(file.path, TrailChecker()).check(file)
        document = sources.document(file.path, kind)
        if not document.parses:
            file.unchecked.append(Unchecked.BROKEN_FILE)
        if kind in _WHOLE_RULES:
            return _WHOLE_RULES[kind](ConfigFile(file, document))
        return [
            *document.findings,
            *(_RULES[kind](ConfigFile(file, document)) if document.parses else ()),
        ]

    def _compare(
        self, file: File, kind: FileKind, workspace: Workspace, reading_others: bool
    ) -> Iterator[Finding]:
        run_ifs, vocabulary = self._indexes_of(workspace)
        if kind is FileKind.TRAIL:
            if reading_others:
                run_ifs.read_what_matters_to(file.path)
            yield from run_ifs.check(file.path)
        elif kind is FileKind.SCRIPT:
            if reading_others and vocabulary.revision != self._project.revision:
                list(vocabulary.catch_up())
            if vocabulary.revision is not None:
                yield from check_unused(file, vocabulary)

    def _indexes_of(self, workspace: Workspace) -> _Indexes:
        if workspace not in self._indexes:
            project = self._project
            indexes = _Indexes(RunIfIndex(project, workspace), Vocabulary(project, workspace))
            self._indexes[workspace] = indexes
        return self._indexes[workspace]
