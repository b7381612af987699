"""Turns the repairs that a run suggested into edits."""

from collections.abc import Iterable

from trailblaze_lsp.ide.expected import trail_for_editing
from trailblaze_lsp.ide.selectors.rewriting import set_target
from trailblaze_lsp.ide.selectors.sites import Site, sites_in
from trailblaze_lsp.screen.repairs import Repair
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.syntax.yaml_edits import as_yaml
from trailblaze_lsp.text.edits import Change
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project


def site_of_argument(project: Project, path: str, anchor: int, argument: str | None) -> Site | None:
    """Of the call whose name starts at `anchor`."""
    sites = (s for s in sites_in(project, path, Span(anchor, anchor)) if s.anchor == anchor)
    return next(
        (s for s in sites if any(link.key and link.key.text == argument for link in s.parts)), None
    )


def site_in_tool(project: Project, trail: str, tool: str, target: Json) -> tuple[str, Site] | None:
    """The one place where a scripted tool of the trail has that selector or `ref` written out."""
    snapshot = project.snapshot(project.locate(trail).workspace)
    found = snapshot.target(trail_for_editing(project, trail).config.get("target")).catalog.resolve(
        tool
    )
    if not (found and found.implementation):
        return None
    path = found.implementation.path
    everywhere = sites_in(project, path, Span(0, len(project.files.read(path))))
    sites = [site for site in everywhere if target in map(site.value_of, site.parts)]
    return (path, sites[0]) if len(sites) == 1 else None


def repair_changes(
    project: Project, path: str, site: Site, found: Iterable[Repair]
) -> list[Change]:
    """None once one of them has been applied."""
    text, is_yaml = project.files.read(path), path.endswith(".yaml")
    changes = [
        Change(
            f"Select {label}: {as_yaml(target)}",
            {path: set_target(text, site, target, is_yaml=is_yaml)},
        )
        for label, target in found
    ]
    return changes if all(change.edits[path] for change in changes) else []
