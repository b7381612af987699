"""Completion in every kind of YAML file."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from trailblaze_lsp.catalog import drivers, framework
from trailblaze_lsp.catalog.drivers import Drivers
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide import signatures
from trailblaze_lsp.ide.argument_completion import members_of
from trailblaze_lsp.ide.expected import Expected, expected_in
from trailblaze_lsp.ide.items import Completions, Item, ItemKind
from trailblaze_lsp.ide.known_names import known_names
from trailblaze_lsp.ide.token_completion import complete_token
from trailblaze_lsp.ide.tool_items import Form, tool_items
from trailblaze_lsp.ide.yaml_snippets import Layout, entry_snippet, entry_text
from trailblaze_lsp.model.calls import MAX_NESTING, RUN_IF
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.shape import TOOL_CALL, Shape
from trailblaze_lsp.syntax.nodes import Mapping, Scalar, Sequence, is_null
from trailblaze_lsp.syntax.yaml_cursor import MARKER, Cursor, cursor_at
from trailblaze_lsp.syntax.yaml_edits import as_yaml
from trailblaze_lsp.text.edits import line_start
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

_RIVALS = {"step": "verify", "verify": "step", "selector": "tool", "tool": "selector"}


def complete_yaml(project: Project, path: str, offset: int) -> Completions | None:
    text = project.files.read(path)
    before = text[line_start(text, offset) : offset]
    if project.locate(path).kind is FileKind.TRAIL and (
        tokens := complete_token(project, path, offset)
    ):
        return tokens
    cursor = cursor_at(text, offset)
    if cursor is None:
        return None
    indent = len(before) - len(before.lstrip(" "))
    layout = Layout(len(before) - (offset - cursor.word.start) - indent, cursor.is_flow)
    items = _Completer(project, path, cursor, layout).items(text[cursor.word.end :][:1] == ":")
    return Completions(cursor.word, items) if items else None


class _Completer:
    def __init__(self, project: Project, path: str, cursor: Cursor, layout: Layout) -> None:
        self._project = project
        self._path = path
        self._cursor = cursor
        self._layout = layout.with_dash() if cursor.lacks_dash else layout

    def items(self, has_colon: bool) -> tuple[Item, ...]:
        cursor, links = self._cursor, self._cursor.spot.path
        is_key, parent = cursor.spot.is_key, links[-1].parent
        expected = expected_in(self._project, self._path, links[:-1] if is_key else links)
        if expected is None:
            return ()
        if not is_key:
            return self._in_value(expected, parent)
        assert isinstance(parent, Mapping)
        taken = {name for name in parent.entries if MARKER not in name}
        if has_colon or cursor.is_quoted:
            self._layout = self._layout._replace(is_bare=True)
        elif not is_null(links[-1].value):
            # Its value is already written, on the lines below.
            self._layout = self._layout._replace(is_bare=True, after=":")
        is_alone = cursor.starts_entry and not taken and not parent.is_flow
        if is_alone and not expected.shape.takes("object") and (item := expected.inside(None)):
            self._layout, expected = self._layout.with_dash(), item
        outer = links[-2].parent if len(links) > 1 else None
        values = tuple(self._values(expected, outer)) if is_alone else ()
        keys = self._keys(expected, taken)
        return (*keys, *values) if values else keys

    def _in_value(self, expected: Expected, parent: Mapping | Sequence) -> tuple[Item, ...]:
        """After a key on the same line, a list or a map can only be written in brackets."""
        if values := tuple(self._values(expected, parent)):
            return values
        if self._cursor.is_quoted or getattr(self._cursor.spot.node, "text", "") != MARKER:
            return ()
        before, after = "{", "}"
        if not expected.shape.takes("object") and (item := expected.inside(None)):
            if values := tuple(self._values(item, None)):
                return tuple(value._replace(text=f"[{value.text}]") for value in values)
            before, after, expected = "[{", "}]", item
        self._layout = Layout(0, is_flow=True, before=before, after=after)
        return self._keys(expected, set())

    def _keys(self, expected: Expected, taken: set[str]) -> tuple[Item, ...]:
        if expected.shape.role == TOOL_CALL:
            nests = expected.depth < MAX_NESTING
            return () if taken else _tools(expected.catalogs, expected.drivers, nests, self._layout)
        items = sorted(self._fields(expected, taken), key=lambda item: item.rank)
        for shape in expected.shape.variants():
            known = (
                known_names(self._project, self._path, shape.key_role, expected)
                if shape.key_role
                else {}
            )
            items += [
                self._entry(name, shape.others)._replace(documentation=about, rank=1)
                for name, about in known.items()
                if name not in taken and shape.others
            ]
        return tuple(items)

    def _fields(self, expected: Expected, taken: set[str]) -> Iterator[Item]:
        platforms = {framework.PLATFORM_OF_DRIVER[driver] for driver in expected.drivers}
        needed = {name for shape in expected.shape.variants() for name in shape.needed()}
        is_ours = expected.tool is None or expected.tool.name == RUN_IF
        for name, known in signatures.current_properties(expected.shape).items():
            is_dialect = known.shape.role == Names.DIALECT
            if is_dialect and platforms.isdisjoint(framework.DIALECT_PLATFORMS[name]):
                continue
            if name not in taken and not (is_ours and _RIVALS.get(name) in taken):
                yield self._entry(name, known.shape)._replace(
                    detail=signatures.type_text(known.shape) if expected.tool else "",
                    origin="required" if name in needed else "",
                    documentation=signatures.property_documentation(known),
                    rank=name not in needed and not is_dialect,
                )

    def _entry(self, name: str, shape: Shape) -> Item:
        snippet = entry_snippet(name, shape, self._layout, count(1))
        return Item(name, ItemKind.FIELD, entry_text(name, shape, self._layout), snippet)

    def _values(self, expected: Expected, parent: Mapping | Sequence | None) -> Iterator[Item]:
        siblings = parent.items if isinstance(parent, Sequence) else []
        taken = {item.text for item in siblings if isinstance(item, Scalar)}
        known = {
            as_yaml(m) if not isinstance(m, str) else m: ""
            for m in members_of(expected.shape)
            if m is not None
        }
        for shape in expected.shape.variants():
            if shape.role and "string" in shape.types:
                known |= known_names(self._project, self._path, shape.role, expected)
        for name, about in known.items():
            if name not in taken:
                text = name if self._cursor.is_quoted else as_yaml(name)
                yield Item(name, ItemKind.VALUE, self._layout.before + text, documentation=about)


@lru_cache(maxsize=32)
def _tools(
    catalogs: tuple[Catalog, ...], here: Drivers, nests: bool, layout: Layout
) -> tuple[Item, ...]:
    items: dict[str, Item] = {}
    for catalog in catalogs:
        for item in tool_items(catalog, Form.KEY):
            tool = catalog.resolve(item.label)
            if tool and drivers.fits_any(tool, here) and (nests or tool.name != RUN_IF):
                text = entry_text(tool.name, tool.input, layout, is_call=True)
                snippet = entry_snippet(tool.name, tool.input, layout, count(1), is_call=True)
                items.setdefault(tool.name, item._replace(text=text, snippet=snippet))
    return tuple(items.values())
