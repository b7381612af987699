"""Which screens speak for a place in a file."""

from collections.abc import Mapping
from typing import NamedTuple

from trailblaze_lsp.catalog import devices, framework
from trailblaze_lsp.ide.selectors.sites import Site
from trailblaze_lsp.rules.waypoint_examples import example_of
from trailblaze_lsp.screen.engines import Engine
from trailblaze_lsp.screen.matcher import dialect_of, parts_of
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

LAST_RUN, LIVE = "this call's last run", "the live screen"


class Seen(NamedTuple):
    # As it reads after "in".
    name: str
    screen: Screen


class Known(NamedTuple):
    """A file, and what runs have shown for it."""

    project: Project
    path: str
    # By the offset of a call's name.
    captures: Mapping[int, Screen]
    live: Screen | None

    def screen_of(self, site: Site) -> Seen | None:
        """A call's own capture, else a waypoint's, else the live screen if it is of that kind."""
        if own := self.captures.get(site.anchor):
            return Seen(LAST_RUN, own)
        if example := self.example(site.classifier, site.waypoint):
            return example if example.screen.page or site.engine is not Engine.LOCATOR else None
        return Seen(LIVE, self.live) if self.live and fits(site, self.live) else None

    def example(self, classifier: str, waypoint: str | None = None) -> Seen | None:
        """Of the waypoint with that id, or of this file."""
        project, path = self.project, self.path
        workspace, kind, _ = project.locate(path)
        if waypoint and (named := project.snapshot(workspace).library.waypoints.get(waypoint)):
            path = named.path
        elif kind is not FileKind.WAYPOINT:
            return None
        root = project.sources.document(path, FileKind.WAYPOINT).root
        examples = (
            example_of(project, path, root, key)
            for key in devices.lineage(classifier)
            if key in root.entries
        )
        return next((Seen(*example) for example in examples if example), None)


def fits(site: Site, screen: Screen) -> bool:
    if site.engine is Engine.LOCATOR:
        return screen.page is not None
    platforms = set(framework.DIALECT_PLATFORMS[screen.dialect])
    written = filter(None, map(dialect_of, parts_of(site.value_of(site.selector) or {})))
    return devices.platform_of(site.classifier) in (None, *platforms) and all(
        platforms.intersection(framework.DIALECT_PLATFORMS[dialect]) for dialect in written
    )
