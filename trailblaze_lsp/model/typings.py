"""The `trailblaze-client.d.ts` that Trailblaze generates."""

from trailblaze_lsp.syntax.typescript import Source, children, field, key_name, text_of

_CONTAINERS = ("program", "ambient_declaration", "module", "statement_block", "export_statement")


def typed_tool_names(source: Source) -> frozenset[str]:
    names: set[str] = set()
    pending = [source.root]
    for node in pending:
        if node.type in _CONTAINERS:
            pending += children(node)
        elif text_of(field(node, "name")) == "TrailblazeToolMap":
            keys = filter(None, (field(entry, "name") for entry in children(field(node, "body"))))
            names.update(filter(None, map(key_name, keys)))
    return frozenset(names)
