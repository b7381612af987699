"""The format of each kind of YAML file."""

from functools import cache

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.model.formats import tools, trailmaps, trails, workspace
from trailblaze_lsp.model.formats.waypoints import waypoint_format
from trailblaze_lsp.model.shape import ANY, Shape
from trailblaze_lsp.workspace.kinds import FileKind

_FORMATS = {
    FileKind.TRAIL: trails.ANY_TRAIL,
    FileKind.WORKSPACE_CONFIG: workspace.WORKSPACE_CONFIG,
    FileKind.SETTINGS: workspace.SETTINGS,
    FileKind.MANIFEST: trailmaps.MANIFEST,
    FileKind.FLAT_TARGET: trailmaps.FLAT_TARGET,
    FileKind.TOOLSET: trailmaps.TOOLSET,
    FileKind.TOOL_FILE: tools.TOOL_FILE,
    FileKind.MISPLACED: tools.TOOL_FILE,
    FileKind.DESCRIPTOR: tools.DESCRIPTOR,
}


@cache
def format_of(kind: FileKind) -> Shape:
    if kind is FileKind.WAYPOINT:
        return waypoint_format(framework.selector_shape())
    return _FORMATS.get(kind, ANY)
