"""A tool as plain values, for an editor's views and prompts."""

from trailblaze_lsp.ide import signatures
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json


def tool_facts(tool: Tool) -> dict[str, Json]:
    args = [
        {
            "name": name,
            "type": signatures.type_text(known.shape),
            "required": name in tool.input.needed(),
            "secret": bool(tool.sensitive & {name, EVERY_ARGUMENT}),
            "description": known.doc,
        }
        for name, known in signatures.current_properties(tool.input).items()
    ]
    return {"name": tool.name, "description": tool.description, "args": args}
