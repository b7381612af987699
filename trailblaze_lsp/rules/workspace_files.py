"""`trailblaze.yaml`, flat targets, waypoints and our own settings."""

import os
from collections.abc import Iterator

from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.drivers import ALL_DRIVERS
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.rules.call_values import check_mentions
from trailblaze_lsp.rules.descriptors import check_tool_name
from trailblaze_lsp.rules.devices import check_classifier, check_target
from trailblaze_lsp.rules.manifests import check_target_id
from trailblaze_lsp.rules.paths import missing_file
from trailblaze_lsp.rules.platforms import check_driver_key, check_platforms
from trailblaze_lsp.rules.scope import ConfigFile
from trailblaze_lsp.rules.tool_files import check_tool_body, check_toolset_body
from trailblaze_lsp.syntax.nodes import Scalar
from trailblaze_lsp.text.findings import Code, Finding, error, misspelt, warning
from trailblaze_lsp.workspace.discovery import CONFIG_FILE, LAYOUTS, Workspace
from trailblaze_lsp.workspace.files import is_within
from trailblaze_lsp.workspace.loader import referenced_path


def check_workspace_config(config: ConfigFile) -> Iterator[Finding]:
    file, root, workspace = config.file, config.root, config.file.snapshot.workspace
    if workspace is None:
        return
    if file.path != workspace.config_file:
        yield from _check_layout(config, workspace)
        return
    for node in root.texts_at("targets"):
        yield from _check_listed_target(node, config)
    if target := root.text_at("defaults", "target"):
        yield from check_target(target, file, is_needed=False)
    limit = (config.document.values.get("defaults") or {}).get("max-llm-calls")
    if limit is not None and limit < 1 and (at := root.text_at("defaults", "max-llm-calls")):
        yield warning(at.span, Code.INVALID_VALUE, "Trailblaze ignores a limit below 1")
    if folder := root.text_at("trails"):
        yield from _check_trails_folder(folder, config, workspace)
    for node in config.mentions(Names.PATH_IN_CONFIG):
        yield from _check_reference(node, config, workspace)
    for node in config.mentions(Names.DRIVER_KEY):
        yield from check_driver_key(node)
    for body in root.maps_in("toolsets"):
        yield from check_toolset_body(body, file)
    for body in root.maps_in("tools"):
        yield from check_tool_body(body, file)


def check_flat_target(target: ConfigFile) -> Iterator[Finding]:
    file = target.file
    yield from check_target_id(target.root.text_at("id"))
    for trailmap in file.library.trailmaps.values():
        if trailmap.path == file.path:
            yield from check_platforms(target, trailmap)
            for node in target.mentions(Names.OWN_TOOL):
                owned = file._replace(trailmap=trailmap)
                yield from check_tool_name(node.text, node.span, owned, is_described=False)


def check_waypoint(waypoint: ConfigFile) -> Iterator[Finding]:
    yield from check_mentions(waypoint.document.mentions, "", ALL_DRIVERS)
    for node in waypoint.mentions(Names.CLASSIFIER):
        yield from check_classifier(node, DeclaredDevices())
    # Imported here, so that a workspace with no waypoints never loads the matcher.
    from trailblaze_lsp.rules.waypoint_examples import check_examples

    yield from check_examples(waypoint)


def check_settings(settings: ConfigFile) -> Iterator[Finding]:
    for node in settings.mentions(Names.RULE):
        yield from check_rule_code(node)
    if named := settings.root.text_at("config_dir"):
        folder = os.path.join(os.path.dirname(settings.file.path), named.text)
        if not settings.file.project.files.is_dir(os.path.normpath(folder)):
            yield error(named.span, Code.INVALID_PATH, f"there is no folder `{named.text}`")
    workspace = settings.file.snapshot.workspace
    if workspace and workspace.settings_file != settings.file.path:
        message = "this file has no effect here; it belongs in the workspace's root folder"
        yield warning(settings.heading, Code.MISPLACED_FILE, f"{message}, {workspace.root}")


def check_rule_code(node: Scalar) -> Iterator[Finding]:
    if node.text not in (codes := [str(code) for code in Code]):
        finding = warning(node.span, Code.UNKNOWN_KEY, f"there is no rule `{node.text}`")
        yield misspelt(finding, node.text, codes)


def _check_layout(config: ConfigFile, workspace: Workspace) -> Iterator[Finding]:
    first, second = (os.path.join(workspace.root, layout, CONFIG_FILE) for layout in LAYOUTS)
    if (workspace.config_file, config.file.path) == (first, second):
        message = f"Trailblaze ignores this folder, since {LAYOUTS[0]}/ stands beside trails/"
        yield warning(config.heading, Code.WORKSPACE_LAYOUT, message)


def _check_listed_target(node: Scalar, config: ConfigFile) -> Iterator[Finding]:
    library = config.file.library
    targets = [name for name in library.dependable if not library.trailmaps[name].is_library]
    if node.text in library.dependable and node.text not in targets:
        message = f"`{node.text}` is a library; list it under a target's `dependencies` instead"
        yield error(node.span, Code.UNKNOWN_TARGET, message)
    elif node.text not in library.trailmaps:
        finding = error(node.span, Code.UNKNOWN_TARGET, f"there is no trailmap `{node.text}`")
        yield misspelt(finding, node.text, targets)


def _check_trails_folder(node: Scalar, config: ConfigFile, home: Workspace) -> Iterator[Finding]:
    folder = os.path.normpath(os.path.join(home.root, node.text))
    if not os.path.isabs(node.text) and not is_within(folder, home.root):
        yield warning(node.span, Code.INVALID_PATH, "Trailblaze ignores a folder outside the root")
    elif not config.file.project.files.is_dir(folder):
        yield warning(node.span, Code.INVALID_PATH, f"there is no folder `{node.text}`")


def _check_reference(node: Scalar, config: ConfigFile, home: Workspace) -> Iterator[Finding]:
    file, path = config.file, referenced_path(home, node.text)
    if not node.text.strip():
        yield error(node.span, Code.INVALID_PATH, "a `ref` cannot be blank")
    elif not file.project.files.is_file(path):
        yield missing_file(node, path, file)
    elif (kind := file.snapshot.kinds.get(path)) and not file.project.sources.document(
        path, kind
    ).loads:
        yield error(node.span, Code.INVALID_PATH, f"`{node.text}` does not load; see its errors")
