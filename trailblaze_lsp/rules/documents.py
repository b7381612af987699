"""Which rules each kind of configuration file gets."""

from collections.abc import Callable, Iterable

from trailblaze_lsp.rules import descriptors, manifests, tool_files, workspace_files
from trailblaze_lsp.rules.scope import ConfigFile, File, Unchecked
from trailblaze_lsp.text.findings import Finding
from trailblaze_lsp.workspace.kinds import FileKind

_Rule = Callable[[ConfigFile], Iterable[Finding]]

# These add to the findings of the file's format.
_RULES: dict[FileKind, _Rule] = {
    FileKind.WORKSPACE_CONFIG: workspace_files.check_workspace_config,
    FileKind.SETTINGS: workspace_files.check_settings,
    FileKind.FLAT_TARGET: workspace_files.check_flat_target,
    FileKind.WAYPOINT: workspace_files.check_waypoint,
    FileKind.MANIFEST: manifests.check_manifest,
    FileKind.TOOLSET: tool_files.check_toolset,
}
# These decide what becomes of them.
_WHOLE_RULES: dict[FileKind, _Rule] = {
    FileKind.TOOL_FILE: tool_files.check_tool_file,
    FileKind.DESCRIPTOR: descriptors.check_descriptor,
    FileKind.MISPLACED: tool_files.check_misplaced,
    FileKind.SHORTCUT: tool_files.check_shortcut,
}


def check_document(file: File, kind: FileKind) -> Iterable[Finding]:
    document = file.project.sources.document(file.path, kind)
    if not document.parses:
        file.unchecked.append(Unchecked.BROKEN_FILE)
    if kind in _WHOLE_RULES:
        return _WHOLE_RULES[kind](ConfigFile(file, document))
    return [
        *document.findings,
        *(_RULES[kind](ConfigFile(file, document)) if document.parses else ()),
    ]
