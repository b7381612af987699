"""Tells the masker of the arguments that tools declare sensitive."""

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.cleanups import REGISTER_CLEANUP
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.memory import Memory, as_text
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json, Mapping, scalars_in

# `exec` hides its whole environment from its own output. Hiding a `1` everywhere would garble logs.
_SHORTEST_ENVIRONMENT_SECRET = 6


def hide_arguments(tool: Tool, arguments: dict[str, Json], masker: Masker) -> None:
    # A cleanup's arguments are judged by its own tool, when it runs.
    if not tool.sensitive or tool.name == REGISTER_CLEANUP:
        return
    for name, value in arguments.items():
        if tool.bundled and name == "environment":
            values = value.values() if isinstance(value, dict) else value
            value = [v for v in values if len(as_text(v)) >= _SHORTEST_ENVIRONMENT_SECRET]
        if name in tool.sensitive or EVERY_ARGUMENT in tool.sensitive:
            masker.add(value)


def hide_recorded(calls: list[Call], catalog: Catalog, memory: Memory, masker: Masker) -> None:
    """A step's title, an earlier call or the Trailblaze CLI may repeat a value known now."""
    for call in calls:
        tool = catalog.resolve(call.name)
        if tool and tool.sensitive and isinstance(call.arguments, Mapping):
            written = {
                name: [
                    text
                    for scalar in scalars_in(node)
                    for text in (scalar.text, *memory.values_in(scalar.text))
                    if _is_telling(text)
                ]
                for name, (_, node) in call.arguments.entries.items()
            }
            hide_arguments(tool, written, masker)


def _is_telling(text: str) -> bool:
    return text not in ("true", "false", "null", "~") and not ANY_TOKEN.search(text)
