"""The texts, ids and roles that are on the screen, as values of a selector's fields or a `ref`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from trailblaze_lsp.ide.argument_completion import expected_of
from trailblaze_lsp.ide.expected import Expected, expected_in
from trailblaze_lsp.ide.items import Completions, Item, ItemKind
from trailblaze_lsp.ide.selectors.known import LAST_RUN, LIVE, Known, Seen
from trailblaze_lsp.ide.selectors.sites import DROP_REF, REF, site_at
from trailblaze_lsp.ide.signatures import as_literal
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.screen.engines import Engine, Finder, engine_of
from trailblaze_lsp.screen.suggestions import refs_of
from trailblaze_lsp.screen.traits import is_control, label_of, shortened, shown, written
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
    items: dict[str, Item] = {}
    for seen in _screens(known, text, offset, place):
        if seen.screen.dialect == ("web" if is_ref else place.dialect):
            for value, label, detail in _values(Finder(seen.screen, engine), name, place.block):
                item = Item(label, ItemKind.VALUE, write(value), None, detail, seen.name)
                items.setdefault(value, item._replace(filter_text=quote + label))
    typed = text[start + len(quote) : offset].casefold()
    # A long page is cut, and what has been typed decides what stays.
    kept = sorted(items.values(), key=lambda item: typed not in item.label.casefold())
    return Completions(span, tuple(kept[:_MAX_ITEMS])) if kept else None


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


def _values(finder: Finder, name: str, block: Mapping | None) -> Iterator[tuple[str, str, str]]:
    """Each with its label and its element. Beside a role, only that role's names are offered."""
    role = block.text_at("ariaRole") if block and name == "ariaNameRegex" else None
    nodes = [n for n in finder.nodes if not role or n.fields.get("ariaRole") == role.text.lower()]
    for node in sorted(nodes, key=lambda node: not is_control(node)):
        if name in (REF, DROP_REF):
            yield from ((ref, ref, label_of(node)) for ref in refs_of(node))
        elif name == "ariaNameRegex" and not node.fields.get("ariaRole"):
            continue
        elif value := written(node, name):
            yield value, shortened(shown(node, name) or value), label_of(node)
