"""The findings of a file. The editor and `check` both ask here."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from trailblaze_lsp.model.calls import RUN_IF
from trailblaze_lsp.rules.repeated_run_ifs import Copy, RunIfIndex, copies_of
from trailblaze_lsp.rules.scope import File, Unchecked
from trailblaze_lsp.rules.silencing import apply_silencing
from trailblaze_lsp.rules.trails import TrailChecker
from trailblaze_lsp.rules.unused_tools import Suspect, Vocabulary, suspects_in, words_of
from trailblaze_lsp.text.findings import Code, Finding, Span, error, in_order
from trailblaze_lsp.workspace.discovery import Workspace
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

# Up to this many, searching a text for each word beats splitting it into words.
_FEW_CLUES = 20


class Report(NamedTuple):
    findings: list[Finding]
    unchecked: list[Unchecked]


class Examined(NamedTuple):
    """What a file's text and its catalog give, and what to compare with other files."""

    findings: list[Finding]
    unchecked: list[Unchecked]
    run_ifs: list[Copy]
    suspects: list[Suspect]


class _Indexes(NamedTuple):
    run_ifs: RunIfIndex
    vocabulary: Vocabulary


class Checker:
    def __init__(self, project: Project) -> None:
        self._project = project
        # With the text and the generation that each is for.
        self._examined: dict[str, tuple[str, int, Examined]] = {}
        self._trails: dict[str, TrailChecker] = {}
        self._indexes: dict[Workspace, _Indexes] = {}

    def findings(self, path: str) -> list[Finding]:
        self.examine(path)
        self.read_around([path])
        return self.report(path).findings

    def report(self, path: str) -> Report:
        """It compares the file only with what has been examined, or read around."""
        findings, unchecked, _, suspects = self.examine(path)
        workspace = self._project.locate(path).workspace
        if workspace:
            run_ifs, vocabulary = self._indexes_of(workspace)
            findings = [*findings, *run_ifs.check(path), *vocabulary.check(suspects, path)]
        if path not in self._examined:
            return Report(findings, unchecked)
        file = self._file(path, list(unchecked))
        return Report(
            in_order(apply_silencing(findings, file, self._examined[path][0])), file.unchecked
        )

    def examine(self, path: str) -> Examined:
        kind = self._project.locate(path).kind
        try:
            text = self._project.files.read(path) if kind else None
        except UnreadableError as problem:
            self.forget(path)
            return Examined([problem.finding], [Unchecked.BROKEN_FILE], [], [])
        if kind is None or text is None:
            return Examined([], [], [], [])
        known = self._examined.get(path)
        if known is None or known[1] != self._project.generation or known[0] != text:
            self.adopt(path, self._run_rules(path, kind))
        return self._examined[path][2]

    def adopt(self, path: str, examined: Examined) -> None:
        """Takes what `examine` gave for today's text, here or in another process."""
        workspace, kind, _ = self._project.locate(path)
        with suppress(UnreadableError):
            self._examined[path] = (
                self._project.files.read(path),
                self._project.generation,
                examined,
            )
        if workspace and kind is FileKind.TRAIL:
            self._indexes_of(workspace).run_ifs.record(path, examined.run_ifs)

    def read_around(self, paths: list[str]) -> None:
        """Reads as much of their workspaces as the hints on examined files depend on."""
        for workspace, (run_ifs, _) in list(self._indexes.items()):
            if clues := run_ifs.clues_of(paths):
                self._examine_trails_with(clues, workspace)
        for _ in self.read_words(paths):
            pass

    def read_words(self, paths: Iterable[str]) -> Iterator[None]:
        """Learns who mentions the tools of examined files, yielding after each file it reads."""
        with_tools = (
            path for path in paths if path in self._examined and self._examined[path][2].suspects
        )
        for workspace in filter(
            None, {self._project.locate(path).workspace for path in with_tools}
        ):
            yield from self._indexes_of(workspace).vocabulary.catch_up()

    def forget(self, path: str) -> None:
        self._examined.pop(path, None)
        self.release(path)
        for indexes in self._indexes.values():
            indexes.run_ifs.record(path, None)

    def release(self, path: str) -> None:
        """Frees what only a next edit of a trail would need."""
        self._trails.pop(path, None)
        self._project.sources.forget_trail(path)

    def _file(self, path: str, unchecked: list[Unchecked]) -> File:
        workspace, _, trailmap_id = self._project.locate(path)
        snapshot = self._project.snapshot(workspace)
        trailmap = snapshot.library.trailmaps.get(trailmap_id or "")
        # A folder with no manifest may share its name with a bundled trailmap.
        return File(
            self._project,
            snapshot,
            path,
            trailmap if trailmap and trailmap.path else None,
            unchecked,
        )

    def _run_rules(self, path: str, kind: FileKind) -> Examined:
        """The rules of other kinds than trails are imported late: many checks are of one trail."""
        unchecked: list[Unchecked] = []
        try:
            file = self._file(path, unchecked)
            if kind is FileKind.TRAIL:
                findings, copies = self._trails.setdefault(path, TrailChecker()).check(file)
                return Examined(findings, unchecked, copies, [])
            if kind is FileKind.SCRIPT:
                from trailblaze_lsp.rules.scripts import check_script

                return Examined(list(check_script(file)), unchecked, [], suspects_in(file))
            from trailblaze_lsp.rules.documents import check_document

            return Examined(list(check_document(file, kind)), unchecked, [], [])
        except Exception as problem:
            # It is an error so that CI does not pass a file that nobody has checked.
            self.release(path)
            message = f"trailblaze-lsp failed on this file, so it is not checked: {problem!r:.200}"
            return Examined(
                [error(Span(0, 0), Code.UNREADABLE_FILE, message)], [Unchecked.BROKEN_FILE], [], []
            )

    def _examine_trails_with(self, clues: set[str], workspace: Workspace) -> None:
        run_ifs, encoded = self._indexes_of(workspace).run_ifs, set(map(str.encode, clues))
        for path, kind in self._project.members(workspace).items():
            if kind is FileKind.TRAIL and path not in run_ifs:
                with suppress(UnreadableError):
                    text = self._project.files.read(path)
                    if RUN_IF in text and (
                        any(map(text.__contains__, clues))
                        if len(clues) <= _FEW_CLUES
                        else not encoded.isdisjoint(words_of(text))
                    ):
                        run_ifs.record(path, copies_of(self._project.sources.trail(path)))
                        self.release(path)

    def _indexes_of(self, workspace: Workspace) -> _Indexes:
        if workspace not in self._indexes:
            self._indexes[workspace] = _Indexes(RunIfIndex(), Vocabulary(self._project, workspace))
        return self._indexes[workspace]
