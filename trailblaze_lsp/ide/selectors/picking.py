"""Where a picked element goes, and the list to pick from where there is nothing to click on."""

from collections.abc import Callable
from typing import NamedTuple

from trailblaze_lsp.ide.selectors.new_calls import call_writer
from trailblaze_lsp.ide.selectors.rewriting import set_target
from trailblaze_lsp.ide.selectors.sites import Site, site_at
from trailblaze_lsp.screen.engines import Finder
from trailblaze_lsp.screen.suggestions import Picked, selector_for
from trailblaze_lsp.screen.traits import first_shown, is_control, label_of, takes_input, traits_of
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.edits import Edit, column_of, line_end, line_start
from trailblaze_lsp.workspace.project import Project


class Destination(NamedTuple):
    # None where a whole call goes.
    site: Site | None
    # None if the element cannot be written there.
    edits: Callable[[Picked], list[Edit] | None]


def destination_at(project: Project, path: str, offset: int) -> Destination | None:
    text, is_yaml = project.files.read(path), path.endswith(".yaml")
    if site := _site_near(project, path, text, offset):
        # A `ref` counts for nothing beside a selector that matches.
        is_ref = not site.selector and bool(site.part_at(offset) or not site.argument)

        def edits(picked: Picked) -> list[Edit] | None:
            target = picked.ref if is_ref else picked.selector
            return None if target is None else set_target(text, site, target, is_yaml=is_yaml)

        return Destination(site, edits)
    if write := call_writer(project, path, offset):
        return Destination(None, lambda picked: picked.selector and [write(*_call_for(picked))])
    return None


def choices(finder: Finder) -> list[Picked]:
    """Each element that shows something or can be acted on, in the screen's order."""
    ids, texts, _ = traits_of(finder.screen.dialect)
    nodes = [n for n in finder.nodes if is_control(n) or first_shown(n, (*texts, *ids))]
    picks = (Picked(label_of(n), selector_for(finder, n), None, takes_input(n)) for n in nodes)
    return [picked for picked in picks if picked.selector]


def _site_near(project: Project, path: str, text: str, offset: int) -> Site | None:
    """Also from a line's indent or its end, and from a blank line that is indented into a call."""
    start, end = line_start(text, offset), line_end(text, offset)
    line = text[start:end]
    if line.strip(" \t-"):
        first, last = end - len(line.lstrip(" \t-")), start + len(line.rstrip())
        return site_at(project, path, min(max(offset, first), last))
    if "-" in line or not path.endswith(".yaml"):
        return site_at(project, path, offset)
    site = site_at(project, path, len(text[:start].rstrip()))
    return site if site and offset - start > column_of(text, site.anchor) else None


def _call_for(picked: Picked) -> tuple[str, dict[str, Json]]:
    if "web" not in picked.selector:
        return "tapOnElementBySelector", {"nodeSelector": picked.selector}
    if picked.takes_input:
        return "web_type", {"text": "", "nodeSelector": picked.selector}
    return "web_click", {"nodeSelector": picked.selector}
