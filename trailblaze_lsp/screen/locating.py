"""How `web_*` tools read a `nodeSelector.web` and a `ref`, for a browser and a capture alike."""

import re
from typing import NamedTuple

from trailblaze_lsp.syntax.nodes import Json

ELEMENT_ID = re.compile(r"\[?e(\d+)\]?")
CSS = "css="

_LITERAL = re.compile(r"\\Q((?:(?!\\E).)*)\\E|\^?([^\\^$.|?*+()\[\]{}]*)\$?", re.S)


class Descriptor(NamedTuple):
    text: str
    # None for free text.
    role: str | None = None
    name: str | None = None


def web_block(selector: Json) -> dict[str, Json]:
    return (selector or {}).get("web") or {}


def deciding_field(web: dict[str, Json]) -> str | None:
    """The one that finds the element. There is no falling through to the next."""
    if (web.get("dataTestId") or "").strip():
        return "dataTestId"
    if web.get("ariaRole") and (web.get("ariaNameRegex") or "").strip():
        return "ariaNameRegex"
    return next((name for name in ("cssSelector", "ariaRole") if web.get(name)), None)


def browser_refs(selector: Json, ref: str | None) -> list[str]:
    """What a call has that a capture may be unable to evaluate, each as a `ref`."""
    web = web_block(selector)
    refs = [CSS + web["cssSelector"]] if deciding_field(web) == "cssSelector" else []
    return [*refs, ref] if ref and not ELEMENT_ID.fullmatch(ref.strip()) else refs


def exact_name(pattern: str) -> str | None:
    found = _LITERAL.fullmatch(pattern)
    return (found[1] or found[2]) if found else None


def read_descriptor(ref: str) -> Descriptor:
    """For a `ref` that is neither CSS nor an element id."""
    text = re.sub(r"\s+\[.*\]$", "", ref.strip())
    found = re.fullmatch(r'(\w+)(?:\s+"(.+)")?', text, re.A)
    return Descriptor(text, found[1], found[2]) if found else Descriptor(text)
