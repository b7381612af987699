"""Turns the repairs that a run suggested into edits."""

from collections.abc import Iterable

from trailblaze_lsp.ide.expected import trail_for_editing
from trailblaze_lsp.ide.selectors.rewriting import rewrite, set_target
from trailblaze_lsp.ide.selectors.sites import Site, moved, sites_in
from trailblaze_lsp.screen.repairs import Repair
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.syntax.yaml_cursor import spot_at
from trailblaze_lsp.syntax.yaml_edits import as_yaml
from trailblaze_lsp.text.edits import Change, Edit
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project

_BY_SELECTOR: dict[str, tuple[str, dict[str, Json]]] = {
    **dict.fromkeys(
        ("tapOnElementWithText", "tapOnElementWithAccessibilityText"),
        ("tapOnElementBySelector", {}),
    ),
    **dict.fromkeys(
        ("longPressOnElementWithText", "longPressElementWithAccessibilityText"),
        ("tapOnElementBySelector", {"longPress": True}),
    ),
    **dict.fromkeys(
        (
            "assertVisibleWithText",
            "assertVisibleWithAccessibilityText",
            "assertVisibleWithResourceId",
        ),
        ("assertVisibleBySelector", {}),
    ),
}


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
        Change(_title(repair), {path: set_target(text, site, repair.target, is_yaml=is_yaml)})
        for repair in found
    ]
    return changes if all(change.edits[path] for change in changes) else []


def replacement_changes(
    project: Project, path: str, anchor: int, found: Iterable[Repair]
) -> list[Change]:
    """For a call that names its element by a text: the call that does the same by a selector."""
    text = project.files.read(path)
    spot = spot_at(text, anchor)
    key = spot.path[-1].key if spot else None
    if not (spot and key and key.text in _BY_SELECTOR):
        return []
    (tool, more), arguments = _BY_SELECTOR[key.text], moved(spot.path[-1].value, spot.base)
    renaming = Edit(key.span.shifted(spot.base), tool)
    return [
        Change(
            _title(repair),
            {
                path: [
                    renaming,
                    *rewrite(text, arguments, {"nodeSelector": repair.target} | more, True),
                ]
            },
        )
        for repair in found
    ]


def _title(repair: Repair) -> str:
    return f"Select {repair.label}: {as_yaml(repair.target)}"
