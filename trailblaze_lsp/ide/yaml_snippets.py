"""The text that YAML completion inserts for a key or a call."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trailblaze_lsp.ide.signatures import escape_snippet
from trailblaze_lsp.model.shape import TOOL_CALL, Shape
from trailblaze_lsp.syntax.yaml_edits import as_yaml


class Layout(NamedTuple):
    # How far the key stands from its line's indent, which editors repeat on a snippet's lines.
    column: int
    is_flow: bool = False
    # What has to go around the entry: a dash, or brackets.
    before: str = ""
    after: str = ""
    # The key alone, since its value is there.
    is_bare: bool = False

    def with_dash(self) -> "Layout":
        return self._replace(column=self.column + 2, before="- ")


def entry_text(name: str, shape: Shape, layout: Layout, *, is_call: bool = False) -> str:
    """For editors without snippets. It is one line, since they differ in how they indent."""
    if layout.is_bare:
        return name + layout.after
    blanks = {key: shape.properties[key].shape.blank() for key in shape.needed()}
    value = as_yaml(blanks) if is_call else ""
    return f"{layout.before}{as_yaml(name)}: {value}{layout.after}"


def entry_snippet(
    name: str, shape: Shape, layout: Layout, stops: Iterator[int], *, is_call: bool = False
) -> str | None:
    if layout.is_bare:
        return None
    value = _call(shape, layout, stops) if is_call else _value(shape, layout, stops)
    return f"{layout.before}{escape_snippet(as_yaml(name))}:{value}{escape_snippet(layout.after)}"


def _call(shape: Shape, layout: Layout, stops: Iterator[int]) -> str:
    inner = Layout(layout.column + 2, layout.is_flow)
    entries = [
        f"{escape_snippet(as_yaml(name))}:"
        + _value(shape.properties[name].shape, inner, stops, quotes=True)
        for name in shape.needed()
    ]
    if entries and not layout.is_flow:
        return "".join(f"\n{' ' * inner.column}{entry}" for entry in entries)
    return f" {{{', '.join(entries) or (f'${next(stops)}' if shape.all_properties() else '')}}}"


def _value(shape: Shape, layout: Layout, stops: Iterator[int], quotes: bool = False) -> str:
    """With `quotes`, text gets them, so that whatever is typed there stays text."""
    stop, kinds = next(stops), [kind for kind in shape.types if kind != "null"]
    below = f"\n{' ' * (layout.column + 2)}"
    members = [member for member in shape.enum or () if member is not None]
    if members or kinds == ["boolean"]:
        choices = (re.sub(r"[\\,|]", r"\\\g<0>", as_yaml(m)) for m in members or (True, False))
        return f" ${{{stop}|{','.join(choices)}|}}"
    if kinds == ["object"] or shape.role == TOOL_CALL:
        return f" {{${stop}}}" if layout.is_flow else f"{below}${stop}"
    if kinds == ["array"]:
        return f" [${stop}]" if layout.is_flow else f"{below}- ${stop}"
    return f' "${stop}"' if quotes and kinds == ["string"] else f" ${stop}"
