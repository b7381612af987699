"""Waypoints that disagree with their own example captures."""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from trailblaze_lsp.catalog import devices, framework
from trailblaze_lsp.rules.scope import ConfigFile
from trailblaze_lsp.screen.captures import read_capture
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.misses import why_no_match
from trailblaze_lsp.screen.screens import Screen, UnanswerableError
from trailblaze_lsp.screen.waypoints import written_conditions
from trailblaze_lsp.syntax.nodes import Mapping
from trailblaze_lsp.text.findings import Code, Finding, warning
from trailblaze_lsp.text.wording import counted
from trailblaze_lsp.workspace.files import UnreadableError, read_text
from trailblaze_lsp.workspace.project import Project

_CAPTURES_KEPT = 8


class Example(NamedTuple):
    name: str
    screen: Screen


def check_examples(waypoint: ConfigFile) -> Iterator[Finding]:
    project, path, root = waypoint.file.project, waypoint.file.path, waypoint.root
    reported = set()
    for variant, _ in root.maps_at():
        if (example := example_of(project, path, root, variant.text)) is None:
            continue
        finder = Finder(example.screen, Engine.QUERY)
        for key, condition in written_conditions(root, variant.text):
            try:
                count = len(finder.find(condition.selector))
            except UnanswerableError:
                continue
            if condition.is_met_by(count) or key in reported:
                continue
            reported.add(key)
            said = f"matches {counted(count, 'element') if count else 'nothing'} in {example.name}"
            if condition.is_forbidden:
                message = f"this is forbidden, but {said}"
            elif count:
                message = f"this {said}, and `minCount` is {condition.min_count}"
            else:
                message = f"this {said}: {why_no_match(finder, condition.selector)}"
            advice = "change the selector, or capture the screen again"
            yield warning(key.span, Code.WAYPOINT_EXAMPLE_MISMATCH, f"{message}; {advice}")


def example_of(project: Project, path: str, root: Mapping, classifier: str) -> Example | None:
    """The capture that a variant names, else the one beside the file if it can only be its."""
    named = root.text_at(classifier, "example", "file")
    name = (
        named.text if named else os.path.basename(path).replace(".waypoint.yaml", ".example.json")
    )
    capture = os.path.normpath(os.path.join(os.path.dirname(path), name))
    # Asking also has the file watched.
    screen = _load(capture) if project.files.is_file(capture) else None
    if screen is None or not (named or _is_only_fit(root, classifier, screen)):
        return None
    workspace, _, trailmap_id = project.locate(path)
    catalog = project.snapshot(workspace).catalog(trailmap_id or "")
    platforms = framework.DIALECT_PLATFORMS[screen.dialect]
    drivers = [d for d, platform in framework.PLATFORM_OF_DRIVER.items() if platform in platforms]
    sections = [s for d in drivers for s in catalog.sections_of(d)] if catalog else []
    app_ids = tuple(dict.fromkeys(app for section in sections for app in section.app_ids))
    return Example(name, replace(screen, app_ids=app_ids))


def _is_only_fit(root: Mapping, classifier: str, screen: Screen) -> bool:
    """Of the capture's platform, it is the one variant, or the one that the others narrow."""
    fitting = [
        key.text
        for key, variant in root.maps_at()
        if devices.platform_of(key.text) in framework.DIALECT_PLATFORMS[screen.dialect]
        and not variant.text_at("example", "file")
    ]
    return classifier in fitting and all(classifier in devices.lineage(key) for key in fitting)


def _load(path: str) -> Screen | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return _read(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=_CAPTURES_KEPT)
def _read(path: str, *_version: int) -> Screen | None:
    """None for anything but a capture with a tree."""
    try:
        root = read_capture(json.loads(read_text(path)))
    except (UnreadableError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    if root is None:
        return None
    screen = Screen(root)
    screen.hide(lambda _: False)
    return screen
