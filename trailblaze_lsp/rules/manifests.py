"""A manifest's id, dependencies, exports and files."""

import os
import re
from collections.abc import Iterator

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.catalog.library import Trailmap
from trailblaze_lsp.rules.memory_keys import check_memory_keys
from trailblaze_lsp.rules.paths import check_trailmap_path
from trailblaze_lsp.rules.platforms import check_platforms
from trailblaze_lsp.rules.scope import ConfigFile, error_if
from trailblaze_lsp.syntax.nodes import Mapping, Scalar
from trailblaze_lsp.text.findings import (
    Code,
    Finding,
    Place,
    Related,
    Span,
    error,
    first_error,
    hint,
    misspelt,
    warning,
)
from trailblaze_lsp.text.remedies import Respell
from trailblaze_lsp.workspace.files import UnreadableError, is_within
from trailblaze_lsp.workspace.kinds import FileKind

_USUAL_ID = re.compile(r"[a-z][a-zA-Z0-9]*")
_TARGET_ID = re.compile(r"[A-Za-z0-9_-]+")
# Trailmaps under these are packaged into a build, and need no workspace.
_PACKAGED = ("resources", "assets")


def check_manifest(manifest: ConfigFile) -> Iterator[Finding]:
    trailmap = manifest.file.trailmap
    if trailmap is None:
        return
    findings = [
        *_check_id(manifest, trailmap),
        *_check_dependencies(manifest, trailmap),
        *_check_exports(manifest, trailmap),
        *_check_listed_tools(manifest, trailmap),
        *_check_contents(manifest, trailmap),
        *check_platforms(manifest, trailmap),
        *check_memory_keys(manifest),
    ]
    yield from findings
    if not first_error(manifest.document.findings + findings):
        yield from _check_is_loaded(manifest)


def check_target_id(node: Scalar | None) -> Iterator[Finding]:
    if node and not _TARGET_ID.fullmatch(node.text):
        message = "a target's id has only letters, digits, `_` and `-`"
        yield error(node.span, Code.TRAILMAP_ID, message)


def _check_id(manifest: ConfigFile, trailmap: Trailmap) -> Iterator[Finding]:
    node, folder = manifest.root.text_at("id"), trailmap.manifest.id
    if node and node.text != folder:
        message = f"a trailmap's id must be the name of its folder, `{folder}`"
        yield error(node.span, Code.TRAILMAP_ID, message, Respell(node.text, folder))
        return
    named = None if trailmap.is_library else manifest.root.text_at("target", "id") or node
    refusals = list(check_target_id(named))
    yield from refusals
    if node and not refusals and not _USUAL_ID.fullmatch(node.text):
        message = "a trailmap's id is usually lowerCamelCase, since `_` ends it in a tool's name"
        yield hint(node.span, Code.NAMING, message)


def _check_dependencies(manifest: ConfigFile, trailmap: Trailmap) -> Iterator[Finding]:
    library, own = manifest.file.library, trailmap.manifest
    known = library.dependable
    exporters: dict[str, str] = {}
    for node in manifest.root.texts_at("dependencies"):
        if node.text not in known:
            finding = error(
                node.span, Code.UNKNOWN_DEPENDENCY, f"there is no trailmap `{node.text}`"
            )
            advice = "if your build has it, list it in trailblaze-lsp.yaml's `extra_trailmaps`"
            yield misspelt(finding, node.text, (k for k in known if k != own.id), advice)
            continue
        reached = [library.trailmaps[node.text], *library.closure(node.text)[0]]
        if trailmap in reached:
            message = f"`{node.text}` leads back to `{own.id}`; dependencies cannot form a cycle"
            finding = error(node.span, Code.DEPENDENCY_CYCLE, message)
            yield error_if(not trailmap.is_library and own.platforms, finding)
        elif reached[0].fault:
            message = f"`{node.text}` cannot be depended on: {reached[0].fault}"
            yield error(node.span, Code.UNKNOWN_DEPENDENCY, message)
        for other in (each.manifest for each in reached if each is not trailmap):
            for name in other.exports:
                first = exporters.setdefault(name, other.id)
                if first != other.id and name not in trailmap.contents.tools:
                    exporters[name] = other.id
                    message = f"`{first}` and `{other.id}` both export `{name}`; rename one"
                    finding = error(node.span, Code.EXPORT_CLASH, message)
                    yield error_if(not trailmap.is_library, finding)


def _check_exports(manifest: ConfigFile, trailmap: Trailmap) -> Iterator[Finding]:
    exports, own = manifest.root.texts_at("exports"), trailmap.manifest.id
    trailmaps = manifest.file.library.trailmaps.values()
    is_depended_on = any(own in each.manifest.dependencies for each in trailmaps)
    for node in exports:
        yield from _check_own_tool(node, trailmap, is_needed=is_depended_on)
    if trailmap.is_library and any(node.text in trailmap.contents.tools for node in exports):
        message = (
            "some Trailblaze releases run exports only from a trailmap with a `target`; "
            "add one with a `display_name` if dependents fail to load"
        )
        yield warning(manifest.root.key("exports").span, Code.LIBRARY_EXPORT, message)


def _check_listed_tools(manifest: ConfigFile, trailmap: Trailmap) -> Iterator[Finding]:
    root, prefix = manifest.root, f"{trailmap.manifest.id}_"
    listed = root.texts_at("target", "tools")
    for node in listed:
        yield from _check_own_tool(node, trailmap, is_needed=True)
        if node.text in trailmap.contents.tools and not node.text.startswith(prefix):
            yield hint(node.span, Code.NAMING, f"a tool's name usually starts with `{prefix}`")
    for _, section in root.maps_at("target", "platforms"):
        listed += section.texts_at("tools")
    seen: set[str] = set()
    for node in sorted(listed, key=lambda node: node.start):
        if node.text in seen and node.text in trailmap.contents.tools:
            message = f"`{node.text}` is listed twice; `supportedPlatforms` says where it runs"
            yield error(node.span, Code.DUPLICATE_TOOL, message)
        seen.add(node.text)


def _check_own_tool(node: Scalar, trailmap: Trailmap, is_needed: bool) -> Iterator[Finding]:
    tools, gap, _ = trailmap.contents
    if node.text not in tools:
        message = f"`{trailmap.manifest.id}` has no scripted tool `{node.text}` of its own"
        finding = error(node.span, Code.NOT_OWN_TOOL, message + (f" ({gap})" if gap else ""))
        yield error_if(is_needed and not gap, misspelt(finding, node.text, tools))


def _check_contents(manifest: ConfigFile, trailmap: Trailmap) -> Iterator[Finding]:
    root, file = manifest.root, manifest.file
    if not trailmap.is_library and isinstance(root.get("platforms"), Mapping):
        message = "a target's `platforms` go under `target`; only a library has them here"
        yield error(root.key("platforms").span, Code.CONFLICTING_KEYS, message)
    for node in [*root.texts_at("toolsets"), root.text_at("target", "system_prompt_file")]:
        yield from check_trailmap_path(node, trailmap, file) if node else ()
    if node := root.text_at("target", "device_classifier"):
        yield from _check_classifier_export(node, manifest, trailmap)
    for path, kind in file.snapshot.kinds.items() if trailmap.is_library else ():
        is_trailhead = kind is FileKind.TOOL_FILE and path.endswith(".trailhead.yaml")
        if (is_trailhead or kind is FileKind.WAYPOINT) and is_within(path, trailmap.folder):
            what = "a trailhead" if is_trailhead else "waypoints"
            message = f"a library cannot have {what}; add a `target`, or move them to one"
            related = Related(Place(path, Span(0, 0)), "this needs a target")
            yield error(manifest.heading, Code.LIBRARY_CONTENT, message)._replace(
                related=(related,)
            )
            return


def _check_classifier_export(
    node: Scalar, manifest: ConfigFile, trailmap: Trailmap
) -> Iterator[Finding]:
    file = manifest.file
    owners = [trailmap, *file.library.closure(trailmap.manifest.id)[0]]
    folders = [os.path.join(owner.folder, "tools") for owner in owners if owner.path]
    for path, kind in file.snapshot.kinds.items():
        if kind is FileKind.SCRIPT and any(is_within(path, folder) for folder in folders):
            try:
                script = file.project.sources.script(path)
            except UnreadableError:
                continue
            if node.text in script.exports and "deviceClassifier" in script.source.text:
                return
    message = f"no file under tools/ exports `{node.text}` as a `trailblaze.deviceClassifier`"
    yield warning(node.span, Code.UNKNOWN_CLASSIFIER, message)


def _check_is_loaded(manifest: ConfigFile) -> Iterator[Finding]:
    workspace, file = manifest.file.snapshot.workspace, manifest.file
    if workspace is None or file.project.files.is_file(workspace.config_file):
        return
    is_bundled = (
        manifest.root.text_at("id") and manifest.document.values["id"] in framework.manifests()
    )
    if not is_bundled and os.path.basename(workspace.root) not in _PACKAGED:
        message = "a run loads no trailmap until there is a trailblaze.yaml beside trailmaps/"
        yield warning(manifest.heading, Code.WORKSPACE_LAYOUT, f"{message}; a blank one will do")
