"""Legacy descriptors, and the names of scripted tools wherever they are given."""

import os
import re
from collections.abc import Iterator

from trailblaze_lsp.model.script import Script
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.rules.paths import missing_file
from trailblaze_lsp.rules.scope import ConfigFile, File, error_if
from trailblaze_lsp.syntax.nodes import Mapping, Scalar, Sequence, to_json
from trailblaze_lsp.text.findings import Code, Finding, Severity, Span, error, misspelt
from trailblaze_lsp.workspace.files import UnreadableError

_TOOL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_SINGLE_KEYS = ("name", "description", "inputSchema")
_META_FLAGS = {
    **dict.fromkeys(("requiresHost", "surfaceToLlm", "isRecordable"), bool),
    **dict.fromkeys(("supportedPlatforms", "supportedDrivers"), list),
}


def check_descriptor(descriptor: ConfigFile) -> Iterator[Finding]:
    """Its findings include those of its format."""
    document, root, file = descriptor.document, descriptor.root, descriptor.file
    if not document.may_be_descriptor:
        return
    # Trailblaze skips a descriptor that it cannot read, and carries on.
    yield from (finding._replace(severity=Severity.WARNING) for finding in document.findings)
    if not document.loads:
        return
    if isinstance(several := root.get("tools"), Sequence):
        if not several.items:
            yield error(several.span, Code.INVALID_VALUE, "`tools` needs at least one tool")
        for key in (root.key(name) for name in _SINGLE_KEYS if document.values.get(name)):
            message = f"`{key.text}` cannot stand beside `tools`; give it to each tool there"
            yield error(key.span, Code.CONFLICTING_KEYS, message)
    for entry in [root, *root.maps_in("tools")]:
        yield from _check_entry(entry)
    names = list(filter(None, (entry.text_at("name") for entry in root.maps_in("tools") or [root])))
    for name in names:
        yield from check_tool_name(name.text, name.span, file, is_described=True)
    if node := root.text_at("script"):
        yield from _check_script(node, names, file)


def check_tool_name(name: str, span: Span, file: File, *, is_described: bool) -> Iterator[Finding]:
    trailmap, library = file.trailmap, file.library
    if not _TOOL_NAME.fullmatch(name):
        message = (
            "a tool's name has only letters, digits, `_`, `.` and `-`, and starts with no digit"
        )
        yield error(span, Code.INVALID_VALUE, message)
    if trailmap is None:
        return
    if twins := (trailmap.contents.repeated or {}).get(name):
        message = f"`{trailmap.manifest.id}` defines `{name}` more than once, and so does not load"
        others = [tool for tool in twins if _written_in(tool) != file.path]
        yield file.pointing_at(error(span, Code.DUPLICATE_TOOL, message), *others)
    shared = library.shared_tools.get(name)
    if shared and not shared.removed and (is_described or not shared.scripted):
        if shared.owner != trailmap.manifest.id or not shared.bundled:
            kind = "scripted" if shared.scripted else "Kotlin"
            message = (
                f"a {kind} tool is already called `{name}`, so runs can fail to start; rename this"
            )
            yield error_if(
                is_described, file.pointing_at(error(span, Code.NAME_CLASH, message), shared)
            )
        return
    for other in library.trailmaps.values() if is_described else ():
        if other is not trailmap and name in other.described:
            message = f"a descriptor in `{other.manifest.id}` has this name too, so no run starts"
            rivals = filter(None, [other.contents.tools.get(name)])
            yield file.pointing_at(error(span, Code.NAME_CLASH, message), *rivals)
            return


def _written_in(tool: Tool) -> str | None:
    return tool.declared_in or (tool.implementation.path if tool.implementation else None)


def _check_entry(entry: Mapping) -> Iterator[Finding]:
    for _, parameter in entry.maps_at("inputSchema"):
        if isinstance(members := parameter.get("enum"), Sequence) and not members.items:
            yield error(members.span, Code.INVALID_VALUE, "`enum` needs at least one value")
    for flag, kind in _META_FLAGS.items():
        value = entry.at("_meta", f"trailblaze/{flag}")
        if value and not isinstance(to_json(value), kind):
            wanted = "a list" if kind is list else "`true` or `false`"
            yield error(value.span, Code.INVALID_VALUE, f"`trailblaze/{flag}` must be {wanted}")


def _check_script(node: Scalar, names: list[Scalar], file: File) -> Iterator[Finding]:
    path = os.path.normpath(os.path.join(os.path.dirname(file.path), node.text))
    if not file.project.files.is_file(path):
        yield missing_file(node, path, file)
        return
    try:
        script = file.project.sources.script(path)
    except UnreadableError:
        return
    if not names and not script.declarations and not script.source.root.has_error:
        message = "this script exports no `trailblaze.tool`, so the descriptor needs a `name`"
        yield error(node.span, Code.NOT_OWN_TOOL, message)
    for name in names:
        if not _may_provide(script, name.text):
            finding = error(name.span, Code.NOT_OWN_TOOL, f"{node.text} exports no `{name.text}`")
            yield misspelt(finding, name.text, script.exports)


def _may_provide(script: Script, name: str) -> bool:
    """A subprocess script registers its tools by a string, and may do so in a module it imports."""
    unseen = rf"""["'`]{re.escape(name)}["'`]|\bexports\b|\bexport (?:var|\*)|\brun\("""
    return (
        name in script.exports
        or script.source.root.has_error
        or re.search(unseen, script.source.text) is not None
    )
