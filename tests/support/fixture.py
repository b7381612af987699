"""Workspaces written as one string.

`--- path` starts a file, `$0` is the cursor and `«…»` wraps an expected span. A path that starts
with `trailmaps/` or is `trailblaze.yaml` goes under `trails/config/`, where a trailmap brings a
blank `trailblaze.yaml` with it.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent, indent

SHOP = """
--- trailmaps/shop/trailmap.yaml
id: shop
dependencies: [trailblaze]
target:
  display_name: Shop
  platforms: {web: {}, android: {app_ids: [com.example.shop]}}
"""
SDK_IMPORT = 'import { trailblaze } from "@trailblaze/scripting";\n'


@dataclass
class Fixture:
    root: Path
    texts: dict[str, str] = field(default_factory=dict)
    spans: list[tuple[str, int, int]] = field(default_factory=list)
    cursor: tuple[str, int] | None = None

    def path(self, name):
        in_config = name.startswith("trailmaps/") or name == "trailblaze.yaml"
        return self.root / "trails/config" / name if in_config else self.root / name

    def add(self, *sources):
        for source in sources:
            _, *parts = re.split(r"^--- (\S+)\n", dedent(source), flags=re.M)
            for name, text in zip(parts[::2], parts[1::2], strict=True):
                self.write(name, text)
        return self

    def write(self, name, marked):
        path, text, opened = self.path(name), "", 0
        for piece in re.split(r"(«|»|\$0)", marked):
            if piece == "«":
                opened = len(text)
            elif piece == "»":
                self.spans.append((str(path), opened, len(text)))
            elif piece == "$0":
                self.cursor = str(path), len(text)
            else:
                text += piece
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        self.texts[str(path)] = text
        if name.startswith("trailmaps/"):
            self.path("trailblaze.yaml").open("a").close()
        return path


def manifest(name, rest="", platforms="{web: {}}"):
    """A target, or with no `platforms` a library."""
    target = f"target: {{display_name: A, platforms: {platforms}}}\n" if platforms else ""
    return f"--- trailmaps/{name}/trailmap.yaml\nid: {name}\n{target}{rest}\n"


def trail(calls, slot="web", config="target: shop"):
    """A trail of one step with those calls."""
    recorded = indent(dedent(calls).strip("\n"), " " * 8)
    head = f"--- a.trail.yaml\nconfig: {{{config}}}\ntrail:\n  - step: Do it\n"
    return f"{head}    recording:\n      {slot}:\n{recorded}\n"


def tool(name, body, *, types="", spec="", trailmap="shop", before=""):
    """A scripted tool whose handler has that body, with `input` and `ctx` in scope."""
    return (
        f"--- trailmaps/{trailmap}/tools/{name}.ts\n{SDK_IMPORT}{dedent(before)}\n"
        f"export const {name} = trailblaze.tool{types}({spec and spec + ', '}"
        f"async (input, ctx) => {{\n{dedent(body)}\n}});\n"
    )
