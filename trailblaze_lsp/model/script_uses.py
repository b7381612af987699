"""Where a script names tools: `ctx.tools.x`, and the calls inside a literal `runIf`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from trailblaze_lsp.model.calls import Call, named_call
from trailblaze_lsp.model.script_context import Role, called_tool, role_of, tool_bound_to
from trailblaze_lsp.syntax.nodes import Kind, Mapping, Node, Scalar
from trailblaze_lsp.syntax.typescript import (
    Source,
    TsNode,
    children,
    descendants,
    field,
    member,
    string_value,
    text_of,
)
from trailblaze_lsp.text.findings import Finding

# The `.` or `[` after `tools`. Most files have no other way to reach a tool.
_ACCESS = re.compile(rb"\btools[!\s]*(\?\.|[.\[])")
_OTHER_WAYS = re.compile(rb"""\btools\b(?![!\s]*(?:\?\.|[.\[]))|addCleanup|callTool""")
_BARE_WORDS = ("then", "catch", "finally", "constructor", "toString", "valueOf", "toJSON")


class ToolUse(NamedTuple):
    call: Call
    # The node that holds the name.
    node: TsNode
    # False where the tool is only taken, as in `const { tap } = ctx.tools`.
    is_called: bool = True
    # False for a call through a local name, which stays when the tool is renamed.
    names_it: bool = True

    @property
    def is_probe(self) -> bool:
        """`ctx.tools.x` with no call, or with `?.()`."""
        access = self.node.parent
        if access is None or "pattern" in access.type:
            return False
        after = access.next_sibling
        return not self.is_called or (after is not None and text_of(after) == "?.")


class ToolUses(NamedTuple):
    uses: list[ToolUse]
    # What is wrong with the shape of its `runIf`s.
    findings: list[Finding]


@lru_cache(maxsize=4)
def read_tool_uses(source: Source) -> ToolUses:
    found = ToolUses([], [])
    is_plain = not any(
        source.node_at_bytes(*other.span()).type not in ("comment", "string_fragment")
        or other.string[other.end() : other.end() + 2] in (b'"]', b"']")
        for other in _OTHER_WAYS.finditer(source.data)
    )
    for node in _accesses(source) if is_plain else descendants(source.root):
        for name, key, call, names_it in _uses_at(node):
            written = children(key)[:1] or [key]
            scalar = Scalar(*source.span(written[0]), name, Kind.STRING)
            given = children(field(call, "arguments")) if call and not call.has_error else None
            given = given[1:] if given and given[0] == key else given
            value = source.literal(given[0]) if given else None
            arguments = value if isinstance(value, Mapping) else Node(scalar.end, scalar.end)
            read = named_call(scalar, arguments, found.findings)
            found.uses.append(ToolUse(read, key, call is not None, names_it))
    return found


def _accesses(source: Source) -> Iterator[TsNode]:
    for access in _ACCESS.finditer(source.data):
        node = source.node_at_bytes(*access.span(1))
        yield (node.parent or node) if node.type == "optional_chain" else node


def _uses_at(node: TsNode) -> Iterator[tuple[str, TsNode, TsNode | None, bool]]:
    """The tool's name, the node that holds it, the call if there is one, and `names_it`."""
    if node.type in ("member_expression", "subscript_expression"):
        access, key = member(node), field(node, "property") or field(node, "index")
        # An unfinished `ctx.tools.` takes the next line's first word for its name.
        if not access or not key or not access[1] or access[1] in _BARE_WORDS:
            return
        call = _call_of(node)
        if access[1] == "callTool" and call and role_of(access[0]) is Role.CONTEXT:
            for first in children(field(call, "arguments"))[:1]:
                if name := string_value(first):
                    yield name, first, call, True
        elif _follows_its_dot(key) and role_of(access[0]) is Role.TOOLS:
            yield access[1], key, call, True
    elif node.type == "call_expression":
        callee = field(node, "function")
        if callee and callee.type == "identifier" and (name := called_tool(node)):
            yield name, callee, node, False
    elif node.type in ("shorthand_property_identifier_pattern", "pair_pattern"):
        local = field(node, "value") or node
        if name := tool_bound_to(text_of(local), local):
            yield name, field(node, "key") or node, None, True


def _follows_its_dot(key: TsNode) -> bool:
    dot = key.prev_sibling
    return key.type != "property_identifier" or (dot is not None and dot.end_byte == key.start_byte)


def _call_of(callee: TsNode) -> TsNode | None:
    while (parent := callee.parent) and parent.type == "non_null_expression":
        callee = parent
    is_call = parent and parent.type == "call_expression" and field(parent, "function") == callee
    return parent if is_call else None
