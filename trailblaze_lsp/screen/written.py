"""The value of a selector as a file has it, where that takes no run to know."""

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.model.arguments import read_selector
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.screen.templates import APP_ID_TOKEN
from trailblaze_lsp.syntax.nodes import Json, Mapping, Node, Scalar, Sequence
from trailblaze_lsp.text.findings import first_error


def selector_value(key: Scalar, node: Node) -> Json:
    """None if it has an error, a token or a part that is computed."""
    if not isinstance(node, Mapping) or not is_fixed(node):
        return None
    value, findings, *_ = read_selector(key, node, framework.selector_shape())
    return None if first_error(findings) else value


def is_fixed(node: Node) -> bool:
    if isinstance(node, Mapping):
        return not node.partial and all(is_fixed(value) for _, value in node.entries.values())
    if isinstance(node, Sequence):
        return all(map(is_fixed, node.items))
    return isinstance(node, Scalar) and not ANY_TOKEN.search(node.text.replace(APP_ID_TOKEN, ""))
