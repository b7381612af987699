"""`trailblaze-lsp toolbox`."""

import json
import sys
import textwrap
from argparse import Namespace

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.catalog.resolver import Catalog, Origin
from trailblaze_lsp.cli import exits
from trailblaze_lsp.ide import signatures
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import counted, did_you_mean, listed
from trailblaze_lsp.workspace.files import normalise
from trailblaze_lsp.workspace.project import Project


def main(options: Namespace) -> int:
    device = options.device.partition("/")[0].lower()
    platform = devices.platform_of(device)
    if platform is None:
        advice = did_you_mean(device, DEFAULT_DRIVERS, f"use {listed(DEFAULT_DRIVERS)}")
        raise exits.UsageError(f"there is no platform `{device}`{advice}")
    project = Project()
    snapshot = project.snapshot(project.workspace_of(normalise(".")))
    catalog, doubt = snapshot.target(options.target)
    if options.target and doubt:
        raise exits.UsageError(doubt)
    wanted = (options.search or "").casefold()
    tools = [
        t
        for t in catalog.toolbox(DEFAULT_DRIVERS[platform])
        if wanted in f"{t.name}\n{t.description}".casefold()
    ]
    if options.format == "json":
        print(json.dumps([_entry(tool, catalog) for tool in tools], indent=2))
    else:
        _print_text(tools, catalog, platform)
    if catalog.gap:
        print(f"trailblaze-lsp: this list may be incomplete: {catalog.gap}", file=sys.stderr)
    return exits.PASSED


def _entry(tool: Tool, catalog: Catalog) -> dict[str, Json]:
    parameters = [
        {
            "name": name,
            "type": signatures.type_text(known.shape),
            "required": name in tool.input.required,
            "description": known.doc,
        }
        for name, known in signatures.current_properties(tool.input).items()
    ]
    return {
        "name": tool.name,
        "kind": catalog.origin(tool),
        "description": tool.description,
        "trailmap": tool.owner,
        "parameters": parameters,
    }


def _print_text(tools: list[Tool], catalog: Catalog, platform: str) -> None:
    for origin in Origin:
        if group := [tool for tool in tools if catalog.origin(tool) is origin]:
            print(f"{origin.capitalize()} tools")
            for tool in group:
                names = signatures.current_properties(tool.input)
                marked = (name + "?" * (name not in tool.input.required) for name in names)
                print(f"  {tool.name}({', '.join(marked)})")
                if summary := textwrap.shorten(tool.description, 92, placeholder=" ..."):
                    print(f"      {summary}")
            print()
    print(f"{counted(len(tools), 'tool')} for {catalog.id} on {platform}.")
