"""A catalog's tools as completion items, in each place that a tool's name can stand."""

from enum import Enum, auto
from functools import lru_cache

from trailblaze_lsp.catalog.drivers import Drivers, fits_any
from trailblaze_lsp.catalog.resolver import Catalog, Offer, Origin
from trailblaze_lsp.ide import signatures
from trailblaze_lsp.ide.items import Item, ItemKind
from trailblaze_lsp.ide.signatures import as_key, as_literal, escape_snippet, is_identifier

# One for each origin, and two for tools in no toolset: current and deprecated.
_RANKS = len(Origin) + 2
_KINDS = {
    Origin.SCRIPTED: ItemKind.OWN_TOOL,
    Origin.EXPORTED: ItemKind.EXPORTED_TOOL,
    Origin.FRAMEWORK: ItemKind.FRAMEWORK_TOOL,
}


class Form(Enum):
    # `name({…})`, after a dot.
    CALL = auto()
    # `name`, after a dot and before existing arguments.
    MEMBER = auto()
    # `name: {…}`, in a `runIf` branch.
    ENTRY = auto()
    # `{ name: {…} }`, as a whole item of a branch.
    ITEM = auto()
    # `name`, before an existing colon.
    KEY = auto()
    # `name`, inside quotes.
    QUOTED = auto()


@lru_cache(maxsize=16)
def tool_items(catalog: Catalog, form: Form, here: Drivers | None = None) -> tuple[Item, ...]:
    """The same tuple while the catalog stands, so callers can cache what they make of it.

    Tools that run on none of the drivers `here` come last.
    """
    items = []
    for offer in catalog.offers:
        item = _item(offer, catalog.origin(offer.tool), form)
        fits = not here or fits_any(offer.tool, here)
        items.append(item if fits else item._replace(rank=item.rank + _RANKS))
    return tuple(sorted(items, key=lambda item: item.rank))


def _item(offer: Offer, origin: Origin, form: Form) -> Item:
    tool = offer.tool
    after_dot = form in (Form.CALL, Form.MEMBER)
    bracketed = after_dot and not is_identifier(tool.name)
    text = (
        f"[{as_literal(tool.name)}]"
        if bracketed
        else tool.name
        if form is Form.QUOTED
        else as_key(tool.name)
    )
    name, arguments = escape_snippet(text), signatures.arguments_snippet(tool.input)
    snippets = {
        Form.CALL: f"{name}({arguments})",
        Form.ENTRY: f"{name}: {arguments}",
        Form.ITEM: f"{{ {name}: {arguments} }}",
    }
    return Item(
        label=tool.name,
        kind=_KINDS[origin],
        text=f"{{ {text}: {{}} }}" if form is Form.ITEM else text,
        snippet=snippets.get(form),
        detail=signatures.signature(tool),
        origin=f"exported by {tool.owner}" if origin is Origin.EXPORTED else origin.value,
        documentation=signatures.documentation(tool),
        rank=list(Origin).index(origin) if offer.declared else len(Origin) + tool.deprecated,
        deprecated=tool.deprecated,
        replaces_dot=bracketed,
    )
