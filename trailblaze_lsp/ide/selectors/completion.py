"""The texts, ids and roles that are on the screen, as values of a selector's fields or a `ref`."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from trailblaze_lsp.ide.argument_completion import expected_of
from trailblaze_lsp.ide.expected import Expected, expected_in
from trailblaze_lsp.ide.items import Completions, Item, ItemKind
from trailblaze_lsp.ide.selectors.known import LAST_RUN, LIVE, Known, Seen
from trailblaze_lsp.ide.selectors.sites import DROP_REF, REF, site_at
from trailblaze_lsp.ide.signatures import as_literal
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.screen.engines import Engine, Finder, engine_of
from trailblaze_lsp.screen.matcher import having
from trailblaze_lsp.screen.suggestions import refs_of
from trailblaze_lsp.screen.traits import is_control, label_of, shortened, shown, written
from trailblaze_lsp.screen.tree import ScreenNode, values_for
from trailblaze_lsp.syntax import ts_cursor, yaml_cursor
from trailblaze_lsp.syntax.nodes import Mapping
from trailblaze_lsp.syntax.typescript import ancestors, field, key_name, member
from trailblaze_lsp.syntax.yaml_edits import as_yaml
from trailblaze_lsp.text.edits import line_end, line_start
from trailblaze_lsp.text.findings import Span

_MAX_ITEMS = 500
_KEY = re.compile(
    r"""\b(\w+Regex|ariaRole|role|cssSelector|dataTestId|testTag|uniqueId|ref|dropRef)["']? *: +"""
)
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|'(?:''|\\.|[^'\\])*'""")
_PLAIN = {False: re.compile(r".*?(?= +#| *$)"), True: re.compile(r"[^,}\]]*?(?= *(?:[,}\]]|$))")}


class _Place(NamedTuple):
    expected: Expected
    # The key of the block that the field is in, and that block as far as it is written.
    dialect: str | None
    block: Mapping | None
    is_flow: bool
    variant: str = ""


def complete_from_screen(known: Known, offset: int) -> Completions | None:
    text = known.project.files.read(known.path)
    keys = list(_KEY.finditer(text, line_start(text, offset), offset))
    is_yaml = known.path.endswith(".yaml")
    place = keys and (_in_yaml if is_yaml else _in_script)(known, text, offset, keys[-1][1])
    if not place:
        return None
    name, start = keys[-1][1], keys[-1].end()
    span = _value_span(text, start, offset, place.is_flow)
    tool, quote = place.expected.tool, text[start] if text[start : start + 1] in ("'", '"') else ""
    engine = engine_of(tool.name) if tool else Engine.QUERY
    is_ref = name in (REF, DROP_REF) and engine is Engine.LOCATOR
    write: Callable[[str], str] = as_yaml if is_yaml else as_literal
    typed = text[start + len(quote) : offset].casefold()
    # By value: its label, its element and its screen.
    found: dict[str, tuple[str, ScreenNode, str]] = {}
    for seen in _screens(known, text, offset, place):
        if seen.screen.dialect == ("web" if is_ref else place.dialect):
            nodes = _candidates(Finder(seen.screen, engine), name, place.block, typed)
            for value, label, node in islice(_values(nodes, name), _MAX_ITEMS):
                found.setdefault(value, (label, node, seen.name))
    items = [
        Item(
            label,
            ItemKind.VALUE,
            write(value),
            None,
            label_of(node),
            origin,
            filter_text=quote + label,
        )
        for value, (label, node, origin) in found.items()
    ]
    items.sort(key=lambda item: typed not in item.label.casefold())
    is_cut = len(items) >= _MAX_ITEMS
    return Completions(span, tuple(items[:_MAX_ITEMS]), is_cut) if items else None


def _in_yaml(known: Known, text: str, offset: int, name: str) -> _Place | None:
    cursor = yaml_cursor.cursor_at(text, offset)
    links = cursor.spot.path if cursor and not cursor.spot.is_key else []
    keys = [link.key.text if link.key else "" for link in links]
    if not cursor or len(links) < 2 or keys[-1] != name:
        return None
    outer, block = expected_in(known.project, known.path, links[:-1]), links[-1].parent
    if outer is None or not isinstance(block, Mapping):
        return None
    dialect = keys[-2] if outer.shape.role == Names.DIALECT else None
    return _Place(outer, dialect, block, cursor.is_flow, keys[0])


def _in_script(known: Known, text: str, offset: int, name: str) -> _Place | None:
    catalog, cursor = known.project.script_catalog(known.path), ts_cursor.cursor_at(text, offset)
    pair = cursor and next((n for n in ancestors(cursor.node) if n.type == "pair"), None)
    if not (catalog and cursor and pair and (block := pair.parent) and block.parent):
        return None
    if key_name(field(pair, "key") or pair) != name or not (outer := expected_of(block, catalog)):
        return None
    dialect = None
    if outer.shape.role == Names.DIALECT:
        # It is the value of a key, or the argument of `selectors.web`.
        key, call = field(block.parent, "key"), block.parent.parent
        callee = member(field(call, "function")) if call and not key else None
        dialect = key_name(key) if key else callee[1] if callee else None
        if callee and call and (user := expected_of(call, catalog)):
            outer = outer._replace(tool=user.tool)
    written_block = cursor.source.literal(block)
    return _Place(
        outer, dialect, written_block if isinstance(written_block, Mapping) else None, True
    )


def _value_span(text: str, start: int, offset: int, is_flow: bool) -> Span:
    """All of the value, with its quotes."""
    line = text[start : line_end(text, start)]
    found = _QUOTED.match(line) if line[:1] in ("'", '"') else _PLAIN[is_flow].match(line)
    return Span(start, max(start + (found.end() if found else 0), offset))


def _screens(known: Known, text: str, offset: int, place: _Place) -> Iterator[Seen]:
    """Half-typed text may not parse, so the call is known by the name at its capture."""
    tool = place.expected.tool
    above = max((anchor for anchor in known.captures if anchor <= offset), default=None)
    below = min((anchor for anchor in known.captures if anchor > offset), default=None)
    if tool and above is not None and text.rfind(tool.name, 0, offset) == above:
        yield Seen(LAST_RUN, known.captures[above])
    elif below is not None:
        yield Seen("the next call's last run", known.captures[below])
    site = site_at(known.project, known.path, len(text[:offset].rstrip())) if tool else None
    example = (
        known.example(site.classifier, site.waypoint) if site else known.example(place.variant)
    )
    yield from [example] if example else ()
    yield from [Seen(LIVE, known.live)] if known.live else ()


def _candidates(finder: Finder, name: str, block: Mapping | None, typed: str) -> list[ScreenNode]:
    """A long page is cut, so those with what has been typed come first, and then controls."""
    nodes = finder.nodes
    if name == "ariaNameRegex":
        role = block.text_at("ariaRole") if block else None
        with_role = [node for node in nodes if node.fields.get("ariaRole")]
        nodes = having(nodes, "ariaRole", role.text.lower()) if role else with_role
    nodes = sorted(nodes, key=is_control, reverse=True)
    if not typed:
        return nodes
    texts = map(refs_of, nodes) if name in (REF, DROP_REF) else values_for(nodes, name)
    has_it = [
        node for node, text in zip(nodes, texts, strict=True) if typed in str(text).casefold()
    ]
    return has_it + nodes


def _values(nodes: list[ScreenNode], name: str) -> Iterator[tuple[str, str, ScreenNode]]:
    """Each once, with its label and its element."""
    given, is_ref = set(), name in (REF, DROP_REF)
    for node in nodes:
        for value in refs_of(node) if is_ref else [written(node, name)]:
            if value and value not in given:
                given.add(value)
                yield value, value if is_ref else shortened(shown(node, name) or value), node
