"""Times what an editor asks for, in any workspace: once it is indexed, and while it is not."""

import re
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.buffers import Script, Trail, position
from benchmarks.client import Client
from benchmarks.commands import ask_to_check, check_workspace
from benchmarks.timing import Probe, Rounds, figure, sample, timed

COLUMNS = ["Operation", "Rounds", "Median", "Worst", "Worst in the first indexing", "Over 50 ms"]

_LIMIT_MS = 50
# A keystroke puts the indexing off for up to half a second, so the next must wait for longer.
_TYPING_PAUSE, _READING_PAUSE, _WATCHED_SECONDS = 0.55, 0.01, 2.5


class Subject(NamedTuple):
    root: Path
    trail: Path
    # Of the tools to look up and rename. The first is typed in.
    scripts: list[Path]


class _Editor:
    def __init__(self, client: Client, subject: Subject) -> None:
        self.client, self.trail = client, Trail(client, subject.trail)
        client.diagnostics(subject.trail)
        self.scripts = [Script(client, path) for path in subject.scripts]
        # Nothing is timed until the server has taken the files in.
        self.scripts[-1].hover()
        self._steps = len(re.findall(r"(?m)^ *- (?:step|verify):", self.trail.text))

    def references(self, index: int, users: set[str]) -> float:
        context = {"includeDeclaration": True}
        elapsed, found = self._at_export(index, "references", context=context)
        assert users <= {each["uri"] for each in found}, found
        return elapsed

    def rename(self, index: int, users: set[str]) -> float:
        elapsed, edit = self._at_export(index, "rename", newName="renamed_tool")
        changes = [each for each in edit["documentChanges"] if "edits" in each]
        assert users <= {each["textDocument"]["uri"] for each in changes}, edit
        return elapsed

    def document_symbols(self) -> float:
        elapsed, found = timed(self.trail.request, "documentSymbol")
        assert sum(bool(each["children"]) for each in found) >= self._steps, found
        return elapsed

    def workspace_symbols(self) -> float:
        name = self.scripts[0].path.stem
        elapsed, found = timed(self.client.request, "workspace/symbol", {"query": name[:-1]})
        assert name in {each["name"] for each in found}, found
        return elapsed

    def code_actions(self) -> float:
        here = {"start": self.trail.at_tool, "end": self.trail.at_tool}
        ask = partial(self.trail.request, range=here, context={"diagnostics": []})
        elapsed, found = timed(ask, "codeAction")
        assert any(each["title"].startswith("Run this step") for each in found), found
        return elapsed

    def quick_fix(self) -> float:
        tool = self.trail.tool
        self.trail.type_lines(f"- {tool[:-2]}{tool[-1]}: {{}} # {time.monotonic_ns()}")
        self.client.diagnostics(self.trail.path)
        here = {"start": self.trail.cursor, "end": self.trail.cursor}
        ask = partial(self.trail.request, range=here, context={"diagnostics": []})
        elapsed, found = timed(ask, "codeAction")
        assert any(tool in each["title"] and "edit" in each for each in found), found
        return elapsed

    def lenses(self) -> float:
        elapsed, found = timed(self.trail.request, "codeLens")
        assert len(found) >= self._steps, found
        return elapsed

    def hints(self) -> float:
        text = self.trail.text
        whole = {"start": position(text, 0), "end": position(text, len(text))}
        elapsed, found = timed(partial(self.trail.request, range=whole), "inlayHint")
        assert len(found) == self._steps, found
        return elapsed

    def _at_export(self, index: int, method: str, **params: Any) -> tuple[float, Any]:
        script = self.scripts[index]
        at = position(script.text, script.text.index(f"const {script.path.stem}") + len("const "))
        return timed(partial(script.request, position=at, **params), method)


class Request(NamedTuple):
    name: str
    probe: Callable[[_Editor], float]
    types: bool = False


def requests(subject: Subject) -> Iterator[Request]:
    yield Request("Keystroke to diagnostics", lambda e: e.trail.type_comment(), types=True)
    yield Request("The same, making an error", lambda e: e.trail.type_slip(), types=True)
    yield Request("Keystroke to completion", lambda e: e.trail.complete(), types=True)
    yield Request("Keystroke to `ctx.tools.`", lambda e: e.scripts[0].complete(), types=True)
    yield Request("Hover", lambda e: e.trail.hover())
    for index, script in enumerate(subject.scripts):
        users = _users(script)
        for name, probe in (("References", _Editor.references), ("Rename", _Editor.rename)):
            yield Request(f"{name}, {len(users):,} files", partial(probe, index=index, users=users))
    yield Request("Document symbols", _Editor.document_symbols)
    yield Request("Workspace symbols", _Editor.workspace_symbols)
    yield Request("Code actions on a call", _Editor.code_actions)
    yield Request("Code actions on an error", _Editor.quick_fix, types=True)
    yield Request("Code lenses", _Editor.lenses)
    yield Request("Inlay hints", _Editor.hints)


def _users(script: Path) -> set[str]:
    """The files that declare or call its tool, found with no help from the product."""
    use = re.compile(rf"(?m)(^ *- |await ctx\.tools\.|^export const ){script.stem}\b")
    trails = next(folder for folder in script.parents if folder.name == "trails")
    paths = [*trails.rglob("*trail.yaml"), *script.parent.glob("*.ts")]
    return {path.as_uri() for path in paths if use.search(path.read_text("utf-8"))}


def rows(subject: Subject, rounds: Rounds) -> Iterator[list[str]]:
    for request, times in once_indexed(subject, rounds):
        yield row(request.name, times, while_indexing(subject, request))


def row(name: str, times: list[float], early: float | None = None, waits: bool = True) -> list[str]:
    """`waits` if the user cannot go on without the answer."""
    is_over = waits and max(*times, early or 0) > _LIMIT_MS
    figures = [statistics.median(times), max(times), early]
    cells = [figure(each) if each else "" for each in figures]
    return [name, str(len(times)), *cells, "**over**" if is_over else ""]


def once_indexed(subject: Subject, rounds: Rounds) -> list[tuple[Request, list[float]]]:
    """Nothing is warmed up, and a keystroke comes before each request, as it does in an editor."""
    with closing(Client(subject.root)) as client:
        editor, results = _Editor(client, subject), []
        check_workspace(client)
        for request in requests(subject):
            probe = _after_typing(editor, request)
            results.append((request, sample(probe, rounds.requests, rounds.seconds)))
            if request.types:
                editor.trail.restore()
                editor.scripts[0].restore()
                check_workspace(client)
        return results


def _after_typing(editor: _Editor, request: Request) -> Probe:
    def probe() -> float:
        if not request.types:
            editor.trail.type_comment()
        return request.probe(editor)

    return probe


def while_indexing(subject: Subject, request: Request) -> float:
    """The worst time in a new server, so that no other kind of request has done its work."""
    with closing(Client(subject.root)) as client:
        editor, times = _Editor(client, subject), []
        checked, end = ask_to_check(client), time.monotonic() + _WATCHED_SECONDS
        while checked not in client.answers and time.monotonic() < end:
            times.append(request.probe(editor))
            client.idle(_TYPING_PAUSE if request.types else _READING_PAUSE)
        return max(times)
