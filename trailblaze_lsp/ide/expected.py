"""What is expected at a place in YAML or in a call's arguments: which shape, and of which tool."""

import re
from typing import NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.drivers import ALL_DRIVERS, Drivers
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.calls import RUN_IF
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.shape import TOOL_CALL, Property, Shape
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.model.trail import Trail, read_trail
from trailblaze_lsp.syntax.nodes import Mapping
from trailblaze_lsp.syntax.yaml_cursor import Link
from trailblaze_lsp.workspace.file_formats import format_of
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

_CONFIG_BLOCK = re.compile(r"^\ufeff?(?:- )?config:.*(?:\n(?:[ #\r].*)?(?=\n|\Z))*", re.M)


class Expected(NamedTuple):
    shape: Shape
    catalogs: tuple[Catalog, ...]
    drivers: Drivers = ALL_DRIVERS
    # How many `runIf`s enclose it.
    depth: int = 0
    # The innermost call that it is part of, and the argument of that call.
    tool: Tool | None = None
    argument: str | None = None
    # The key that it is the value of, if a format or a tool declares that key.
    known: Property | None = None

    def inside(self, key: str | None) -> "Expected | None":
        """Steps into a key, or with None into a list."""
        if key is not None and self.shape.role == TOOL_CALL:
            tool = next(filter(None, (catalog.resolve(key) for catalog in self.catalogs)), None)
            depth = self.depth + (key == RUN_IF)
            return Expected(tool.input, self.catalogs, self.drivers, depth, tool) if tool else None
        variants = self.shape.variants()
        fields = [v.properties[key] for v in variants if key in v.properties] if key else []
        inner = [field.shape for field in fields] or [
            shape for v in variants if (shape := v.items if key is None else v.others)
        ]
        if not inner:
            return None
        return self._replace(
            shape=inner[0] if len(inner) == 1 else Shape(options=tuple(inner)),
            argument=self.argument or (key if self.tool else None),
            known=fields[0] if fields else None,
        )


def expected_in(project: Project, path: str, links: list[Link]) -> Expected | None:
    """What a YAML file expects at the end of those links from its root."""
    workspace, kind, trailmap_id = project.locate(path)
    if kind is None:
        return None
    snapshot = project.snapshot(workspace)
    config = trail_for_editing(project, path).config if kind is FileKind.TRAIL else {}
    own = snapshot.catalog(trailmap_id or "") if kind is not FileKind.TRAIL else None
    catalog = own or snapshot.target(config.get("target")).catalog
    declared = devices.declared_devices(config)
    # A legacy trail has one platform, and no slots.
    here = (
        devices.drivers_of_slot(config["platform"].lower(), (), declared)
        if config.get("platform")
        else ALL_DRIVERS
    )
    expected: Expected | None = Expected(format_of(kind), (catalog,), here)
    for parent, key, _ in links:
        if (
            expected
            and key
            and expected.shape.key_role == Names.SLOT
            and isinstance(parent, Mapping)
        ):
            targets = tuple(m.target for m in dict(declared.configurations).get(key.text, ()))
            expected = expected._replace(
                catalogs=snapshot.targets(config.get("target"), targets or (None,))[0],
                drivers=devices.drivers_of_slot(key.text, (*parent.entries,), declared),
            )
        expected = expected and expected.inside(key.text if key else None)
    return expected


def trail_for_editing(project: Project, path: str) -> Trail:
    """While the rest of the file does not parse, its `config` may."""
    trail = project.sources.trail(path)
    config = None if trail.parses else _CONFIG_BLOCK.search(project.files.read(path))
    return read_trail(config[0]) if config else trail
