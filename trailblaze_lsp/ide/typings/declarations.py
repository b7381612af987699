"""The text of each file, without its header."""

import json
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from trailblaze_lsp.catalog import drivers, framework
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.ide.typings.type_writer import SELECTOR, TypeWriter, block, member
from trailblaze_lsp.model.script import SDK
from trailblaze_lsp.model.tool import Tool

SDK_INDEX = "index.d.ts"


def client(catalog: Catalog) -> str:
    """One trailmap's `trailblaze-client.d.ts`."""
    types = TypeWriter()
    entries = _entries(_usable(catalog), types)
    if catalog.gap:
        entries.append(
            "/** Not every tool of this trailmap could be read, so any name may exist. */"
        )
        entries.append("[name: string]: { args: any; result: any };")
    interfaces = [
        f"interface TrailblazeToolMap {block(entries)}",
        f"interface TrailblazeToolMapTraits {block(['listsFrameworkTools: true;'])}",
    ]
    return _joined(
        f'import type {{ {SELECTOR} }} from "{SDK}";',
        f'declare module "{SDK}" {block(interfaces)}',
        types.definitions(),
        "export {};",
    )


def tsconfig(tools_folder: str, sdk_folder: str) -> str:
    sdk = os.path.relpath(sdk_folder, tools_folder).replace(os.sep, "/")
    options = {
        "strict": True,
        "noEmit": True,
        "skipLibCheck": True,
        "allowJs": True,
        "resolveJsonModule": True,
        "esModuleInterop": True,
        "lib": ["ES2022"],
        "target": "ES2022",
        "module": "ESNext",
        "moduleResolution": "Bundler",
        "paths": {SDK: [f"{sdk}/index"], f"{SDK}/*": [f"{sdk}/*"]},
    }
    files = {"include": ["**/*.ts", "**/*.js"], "exclude": ["**/*.test.ts"]}
    return _joined(json.dumps({"compilerOptions": options, **files}, indent=2))


@cache
def sdk(*, has_subprocess: bool) -> dict[str, str]:
    """Each file of the SDK by its name."""
    runtimes = ["quickjs", "subprocess"] if has_subprocess else ["quickjs"]
    return {
        SDK_INDEX: _joined(_asset("index"), *_framework_types()),
        "globals.d.ts": _joined(*map(_asset, runtimes)),
        **{f"{name}.d.ts": _joined(_asset(name)) for name in ("matcher", "testing")},
    }


def _usable(catalog: Catalog) -> list[Tool]:
    """What a call can run. A library's tools run on the platforms of whichever target uses it."""
    library, own = catalog.library, catalog.trailmap.contents.tools
    names = {*library.shared_tools, *own}
    for trailmap in library.trailmaps.values():
        names.update(trailmap.described, trailmap.manifest.exports)
    limit = None if catalog.trailmap.is_library else catalog.drivers
    return [
        tool
        for tool in filter(None, map(catalog.resolve, sorted(names)))
        if not limit or tool.name in own or drivers.fits_any(tool, limit)
    ]


def _framework_types() -> list[str]:
    types = TypeWriter()
    selector = types.expanded(framework.selector_shape(), is_input=True)
    entries = _entries(framework.tools().values(), types)
    host = [
        f"export type TrailblazeHost{name.title()} = {' | '.join(map(json.dumps, values))};\n"
        f"export declare const TRAILBLAZE_HOST_{name.upper()}: readonly {json.dumps(values)};"
        for name, values in framework.HOST_VALUES.items()
    ]
    return [
        *host,
        f"export interface {SELECTOR} {selector}",
        f"interface FrameworkToolMap {block(entries)}",
        types.definitions(),
        "export {};",
    ]


def _entries(tools: Iterable[Tool], types: TypeWriter) -> list[str]:
    return [
        member(tool.name, _signature(tool, types), tool.description, _deprecation(tool))
        for tool in tools
    ]


def _signature(tool: Tool, types: TypeWriter) -> str:
    # We do not read the result type of a workspace's Kotlin class.
    result = "string" if tool.scripted or tool.bundled else "any"
    if tool.result:
        result = types.type(tool.result, is_input=False)
    return block([f"args: {types.expanded(tool.input, is_input=True)};", f"result: {result};"])


def _deprecation(tool: Tool) -> str:
    advice = f" Use `{tool.replacement}`." if tool.replacement else ""
    return f"@deprecated{advice}" if tool.deprecated or tool.removed else ""


def _asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / f"{name}.d.ts").read_text(encoding="utf-8").strip()


def _joined(*sections: str) -> str:
    return "\n\n".join(sections) + "\n"
