"""Why a trailmap cannot reach a tool."""

from typing import NamedTuple

from trailblaze_lsp.catalog.library import Library, Trailmap
from trailblaze_lsp.model.manifest import Toolset
from trailblaze_lsp.model.tool import Tool


class Absence(NamedTuple):
    """A tool that the workspace has, and what stands between it and one trailmap."""

    tool: Tool
    owner: Trailmap
    is_private: bool = False
    is_foreign: bool = False
    # The toolsets that would bring it, none of which the trailmap declares.
    toolsets: tuple[Toolset, ...] = ()
    # Whether no other trailmap has a tool of that name.
    is_sole: bool = False

    @property
    def advice(self) -> str:
        """To follow "no tool `x` in trailmap `y`"."""
        owner = f"`{self.owner.manifest.id}`"
        if self.toolsets:
            return f": its toolset is not declared; add `{self.toolsets[0].id}` to `tool_sets`"
        if not self.is_foreign:
            return f": {owner} keeps it private; add it to `exports` there"
        if not self.is_private:
            return f"; add {owner}, which exports it, to `dependencies`"
        return f": {owner} keeps it private; export it there, and add {owner} to `dependencies`"


def find_absence(name: str, library: Library, dependencies: list[Trailmap]) -> Absence | None:
    """Of several trailmaps with such a tool, the one that takes the least to reach."""
    found = []
    for owner in library.likely_owners.get(name, ()):
        if not owner.is_flat and (tool := owner.find(name)):
            toolsets = library.toolsets_with(name) if name in owner.described else ()
            is_private = name not in owner.manifest.exports
            found.append(Absence(tool, owner, is_private, owner not in dependencies, toolsets))
    found.sort(key=lambda absence: (absence.is_foreign, absence.is_private))
    return found[0]._replace(is_sole=len(found) == 1) if found else None
