"""Turns the remedies of findings into edits."""

import json
import re
from collections.abc import Iterator

from trailblaze_lsp.ide.scaffold import new_tool_source
from trailblaze_lsp.ide.signatures import as_key, as_literal
from trailblaze_lsp.model.script_uses import read_tool_uses
from trailblaze_lsp.syntax.nodes import Mapping, Node, is_null, is_opaque
from trailblaze_lsp.syntax.yaml_cursor import Link, path_to, region_at, spot_at
from trailblaze_lsp.syntax.yaml_edits import add_entries, add_to_list, as_yaml, fill_null
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
from trailblaze_lsp.text import remedies
from trailblaze_lsp.text.edits import Change, Edit, line_end, without_overlaps
from trailblaze_lsp.text.findings import Code, Finding, Span
from trailblaze_lsp.text.remedies import Remedy
from trailblaze_lsp.text.wording import listed
from trailblaze_lsp.workspace.project import Project

_COMMENT = re.compile(r"\s#")


def fixes_for(project: Project, path: str, finding: Finding) -> list[Change]:
    """The likeliest first."""
    fixer = _Fixer(project, path, finding)
    return list(filter(None, map(fixer.change, finding.remedies)))


def safe_edits(project: Project, path: str, findings: list[Finding]) -> list[Edit]:
    """The fixes that need no decision from the author. All are within the file."""
    return without_overlaps(
        edit
        for finding in findings
        for change in fixes_for(project, path, finding._replace(remedies=_safe(finding)))
        for edit in change.edits[path]
    )


def _safe(finding: Finding) -> tuple[Remedy, ...]:
    return tuple(remedy for remedy in finding.remedies if getattr(remedy, "safe", False))


class _Fixer:
    def __init__(self, project: Project, path: str, finding: Finding) -> None:
        self._project = project
        self._path = path
        self._finding = finding
        self._text = project.files.read(path)
        self._is_yaml = path.endswith(".yaml")

    def change(self, remedy: Remedy) -> Change | None:
        match remedy:
            case remedies.Respell(old, new):
                return self._here(f"Change to `{new}`", self._respell(old, new))
            case remedies.Quote():
                return self._here("Put the value in quotes", self._quote())
            case remedies.EmptyArguments():
                return self._here("Write `{}` for no arguments", self._empty_arguments())
            case remedies.AddKeys(entries):
                title = f"Add {listed((name for name, _ in entries), 'and')}"
                return self._here(title, self._add_keys(remedy)) if entries else None
            case remedies.ListNames():
                return self._list_names(remedy)
            case remedies.CreateTool(path):
                return self._create_tool(path)

    def _here(self, title: str, edit: Edit | None) -> Change | None:
        return Change(title, {self._path: [edit]}) if edit else None

    def _respell(self, old: str, new: str) -> Edit | None:
        start = self._text.rfind(old, *self._finding.span)
        if start < 0:
            return None
        span = Span(start, start + len(old))
        if not self._is_yaml and self._is_shorthand(span):
            # The word is also a variable, which keeps its name.
            return Edit(span, f"{new}: {old}")
        return Edit(span, new)

    def _is_shorthand(self, span: Span) -> bool:
        return (
            self._project.sources.script(self._path)
            .source.node_at(*span)
            .type.startswith("shorthand")
        )

    def _quote(self) -> Edit | None:
        text, span = self._text, self._finding.span
        ends = [span.end]
        if self._finding.code is not Code.LOAD_TOKEN:
            # The value runs to the line's end, unless it stands between braces.
            value = _COMMENT.split(text[span.start : line_end(text, span.start)])[0].rstrip()
            lengths = (len(value), *(closer.start() for closer in re.finditer(r" *[,\]}]", value)))
            ends = [span.start + length for length in lengths]
        for end in ends:
            written = text[span.start : end]
            edit = Edit(Span(span.start, end), json.dumps(written, ensure_ascii=False))
            quoted = text[: span.start] + edit.text + text[end:]
            is_balanced = written.count("{") == written.count("}") and "\n" not in written
            if is_balanced and not parse_yaml(region_at(quoted, span.start)[0], tokens=True).broken:
                return edit
        return None

    def _empty_arguments(self) -> Edit | None:
        spot = spot_at(self._text, self._finding.span.start) if self._is_yaml else None
        if spot is None:
            return None
        value = spot.path[-1].value
        span = value.span.shifted(spot.base)
        if is_null(value):
            return fill_null(self._text, Node(*span), "{}")
        written = f"{self._text[span.start : span.end]}: {{}}"
        # Only an item of a list can become a map just by gaining a colon.
        return Edit(span, f"{{{written}}}" if spot.path[-1].key else written)

    def _add_keys(self, remedy: remedies.AddKeys) -> Edit | None:
        region, base, path = self._path_here()
        if not path:
            return None
        holder = path[-1] if remedy.is_owned else path[-1].parent
        key, value = (as_yaml, as_yaml) if self._is_yaml else (as_key, as_literal)
        written = (f"{key(name)}: {value(blank)}" for name, blank in remedy.entries)
        edit = add_entries(region, holder, written) if isinstance(holder, Link | Mapping) else None
        return edit and edit._replace(span=edit.span.shifted(base))

    def _list_names(self, remedy: remedies.ListNames) -> Change | None:
        change = Change(remedy.title)
        for path, keys, name, inherited in remedy.additions:
            text = self._project.files.read(path)
            root = parse_yaml(text).root
            edit = isinstance(root, Mapping) and add_to_list(text, root, keys, [*inherited, name])
            if edit:
                change.edits.setdefault(path, []).append(edit)
        return change if change.edits else None

    def _create_tool(self, path: str) -> Change | None:
        links = self._path_here()[2]
        if not links or self._project.files.is_file(path):
            return None
        _, key, arguments = links[-1]
        name = key.text if key else getattr(arguments, "text", "")
        source = new_tool_source(name, None if is_opaque(arguments) else arguments)
        return Change(f"Create the tool `{name}`", new_files={path: source})

    def _path_here(self) -> tuple[str, int, list[Link]]:
        """The text that the nodes count in, what turns that into the file, and the nodes."""
        offset = self._finding.span.start
        if self._is_yaml:
            spot = spot_at(self._text, offset)
            return *region_at(self._text, offset), spot.path if spot else []
        return self._text, 0, next(self._script_paths(offset), [])

    def _script_paths(self, offset: int) -> Iterator[list[Link]]:
        uses = read_tool_uses(self._project.sources.script(self._path).source).uses
        for call in (use.call for use in reversed(uses)):
            entry = Mapping(
                call.key.start, call.arguments.end, {call.name: (call.key, call.arguments)}
            )
            if path := path_to(entry, offset):
                yield path
