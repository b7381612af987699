"""Where things are defined. Catalogs hold no positions, so these are read from today's text."""

import re

from trailblaze_lsp.model.tool import Implementation, Tool
from trailblaze_lsp.text.findings import Place, Span
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.project import Project

_TOP = Span(0, 0)


def tool_place(project: Project, tool: Tool) -> Place | None:
    """Its export, else its Kotlin class, else the YAML that names it."""
    if tool.implementation and (place := export_place(project, tool.implementation)):
        return place
    return tool.class_place or (name_place(project, tool.declared_in, tool.name))


def export_place(project: Project, implementation: Implementation) -> Place | None:
    try:
        script = project.sources.script(implementation.path)
    except UnreadableError:
        return None
    return Place(implementation.path, script.span_of(implementation.export) or _TOP)


def name_place(project: Project, path: str | None, name: str) -> Place | None:
    """Where a YAML file gives `name` as an `id` or a `name`, else the file's start."""
    if path is None:
        return None
    try:
        text = project.files.read(path)
    except UnreadableError:
        return None
    given = re.search(
        rf"""^[^#\n]*?\b(?:id|name): +["']?({re.escape(name)})(?![\w/-])""", text, re.M
    )
    return Place(path, Span(*given.span(1)) if given else _TOP)
