"""Tool files, trailhead files and toolsets."""

import os
from collections.abc import Iterator

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.model.formats.tools import BODY_KEYS
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.rules.memory_keys import check_memory_keys
from trailblaze_lsp.rules.platforms import check_driver_key
from trailblaze_lsp.rules.scope import ConfigFile, File
from trailblaze_lsp.syntax.nodes import Mapping, Scalar
from trailblaze_lsp.text.findings import Code, Finding, Related, error, hint, misspelt, warning
from trailblaze_lsp.text.remedies import AddName, ListNames, Respell
from trailblaze_lsp.workspace.kinds import HOMES, FileKind
from trailblaze_lsp.workspace.places import name_place


def check_tool_file(document: ConfigFile) -> Iterator[Finding]:
    """Its findings include those of its format."""
    root, file = document.root, document.file
    if "tools" in root.entries:
        message = "Trailblaze no longer loads a `tools:` body; rewrite it as a scripted tool"
        yield error(root.key("tools").span, Code.RETIRED_TOOL_BODY, message)
        body = {root.key(name).span for name in (*BODY_KEYS, "tools") if name in root.entries}
        yield from (finding for finding in document.document.findings if finding.span not in body)
        return
    yield from document.document.findings
    if not document.document.loads:
        return
    is_marked = isinstance(root.get("trailhead"), Mapping)
    if is_marked and file.path.endswith(".tool.yaml"):
        message = "a `trailhead` block belongs in trailheads/, in a file named *.trailhead.yaml"
        yield error(root.key("trailhead").span, Code.CONFLICTING_KEYS, message)
    elif not is_marked and file.path.endswith(".trailhead.yaml"):
        yield error(document.heading, Code.MISSING_KEY, "a trailhead file needs a `trailhead` map")
    else:
        yield from check_tool_body(root, file)


def check_tool_body(body: Mapping, file: File) -> Iterator[Finding]:
    name, class_name = body.text_at("id"), body.text_at("class")
    to = body.text_at("trailhead", "to")
    if to and ("/" not in to.text or not all(map(str.strip, to.text.split("/")))):
        message = "a waypoint's id has two or more parts, such as `shop/home`"
        yield error(to.span, Code.INVALID_VALUE, message)
    if name is None:
        return
    if class_name:
        yield from _check_repeated("tool", name, file)
        yield from _check_class(name, class_name, file)
    elif body.get("trailhead"):
        yield from _check_is_tool(name, file)
    elif body.entries.keys() <= {"id", "class", *BODY_KEYS}:
        yield error(
            name.span, Code.MISSING_KEY, "a tool needs `class`, the name of its Kotlin class"
        )


def check_toolset(document: ConfigFile) -> Iterator[Finding]:
    file, trailmap = document.file, document.file.trailmap
    for node in document.mentions(Names.DRIVER_KEY):
        yield from check_driver_key(node)
    yield from check_toolset_body(document.root, file)
    yield from check_memory_keys(document)
    if trailmap is None or trailmap.manifest.id in framework.manifests():
        return
    if trailmap.path and not trailmap.fault and document.root.entries:
        relative = os.path.relpath(file.path, trailmap.folder).replace(os.sep, "/")
        values = file.project.sources.document(trailmap.path, FileKind.MANIFEST).values
        if relative not in (
            os.path.normpath(p).replace(os.sep, "/") for p in values.get("toolsets", ())
        ):
            message = "`trailblaze check` may miss this toolset unless the manifest lists its file"
            edit = AddName(trailmap.path, ("toolsets",), relative)
            remedy = ListNames("List this file under the manifest's `toolsets`", (edit,))
            yield hint(document.heading, Code.UNLISTED_TOOLSET, message, remedy)


def check_toolset_body(body: Mapping, file: File) -> Iterator[Finding]:
    library = file.library
    if name := body.text_at("id"):
        yield from _check_repeated("toolset", name, file)
    known = [*library.shared_tools, *(n for t in library.trailmaps.values() for n in t.described)]
    for node in body.texts_at("tools"):
        if node.text in known:
            continue
        if file.trailmap and node.text in file.trailmap.contents.tools:
            message = f"a toolset skips `{node.text}`, since no YAML descriptor names it"
            yield warning(node.span, Code.UNKNOWN_TOOL, message)
        else:
            finding = warning(node.span, Code.UNKNOWN_TOOL, f"there is no tool `{node.text}`")
            yield misspelt(finding, node.text, known)


def check_misplaced(document: ConfigFile) -> Iterator[Finding]:
    home = next(home for suffix, home in HOMES.items() if document.file.path.endswith(suffix))
    message = f"Trailblaze skips this file; it belongs under the trailmap's {home}/"
    yield warning(document.heading, Code.MISPLACED_FILE, message)


def check_shortcut(document: ConfigFile) -> Iterator[Finding]:
    message = "newer Trailblaze releases have no shortcuts, and skip this file"
    yield hint(document.heading, Code.MISPLACED_FILE, message)


def _check_repeated(noun: str, name: Scalar, file: File) -> Iterator[Finding]:
    """The workspace's own files may override a trailmap's on purpose."""
    paths = file.library.definitions.get((noun, name.text), [])
    rivals = [
        path
        for path in paths
        if path != file.path and bool(file.project.locate(path).trailmap_id) is bool(file.trailmap)
    ]
    if rivals and file.path in paths:
        winner = "this one" if paths[-1] == file.path else os.path.basename(paths[-1])
        message = f"another file defines the {noun} `{name.text}` too, and {winner} wins"
        places = filter(None, (name_place(file.project, path, name.text) for path in rivals))
        related = tuple(Related(place, "also defined here") for place in places)
        yield warning(name.span, Code.DUPLICATE_ID, message)._replace(related=related)


def _check_class(name: Scalar, class_name: Scalar, file: File) -> Iterator[Finding]:
    workspace = file.snapshot.workspace
    found = workspace and file.project.sources.kotlin.find(workspace.root, class_name.text)
    if found and found.name and found.name != name.text:
        message = f"the class names its tool `{found.name}`, and `id` must be the same"
        finding = error(name.span, Code.TOOL_ID_MISMATCH, message, Respell(name.text, found.name))
        tool = file.library.shared_tools.get(name.text)
        yield file.pointing_at(finding, tool) if tool else finding


def _check_is_tool(name: Scalar, file: File) -> Iterator[Finding]:
    catalog = file.snapshot.catalog(file.trailmap.manifest.id) if file.trailmap else None
    if catalog and not catalog.resolve(name.text):
        yield warning(name.span, Code.UNKNOWN_TOOL, catalog.explain_missing(name.text))
