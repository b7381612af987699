"""Generates a seeded workspace to measure on."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

# Every trail starts with this tool, which the trailmap that all others depend on exports.
SHARED_TOOL = "app0_search0"

_TOOL = """\
import {{ trailblaze }} from "@trailblaze/scripting";
import type {{ Size }} from "./types";

interface Input {{
  /** What to look for. */
  query: string;
  /** How many to take. */
  count?: number;
  size?: Size;
}}

/** Searches list {number} and opens what it finds. */
export const {name} = trailblaze.tool<Input>({{ requiresHost: true }}, async (input, ctx) => {{
  await ctx.tools.web_type({{ ref: "css=#search", text: input.query }});
  for (let index = 0; index < (input.count ?? 1); index++) {{
    await ctx.tools.web_click({{ ref: `css=#result-${{index}}` }});
  }}
  return `Opened ${{input.query}}`;
}});
"""
_CALLS = (
    "- {tool}:\n    query: item {number}\n    count: 2\n    size: L",
    "- web_type:\n    ref: css=#field-{number}\n    text: Words {number}",
    "- web_click:\n    nodeSelector:\n      web:\n        ariaRole: button\n"
    "        ariaNameRegex: Next {number}",
    "- runIf:\n    condition:\n      selector:\n        web:\n"
    "          dataTestId: offer-{number}\n"
    "    then:\n      - web_click:\n          ref: css=#close",
)


class Workspace(NamedTuple):
    root: Path
    trailmaps: int = 20
    tools_each: int = 50
    trails_each: int = 50

    @property
    def targets(self) -> list[str]:
        return [f"app{index}" for index in range(self.trailmaps)]

    @property
    def target(self) -> str:
        """The one that is edited. It has the longest chain of dependencies."""
        return self.targets[-1]

    @property
    def short_trail(self) -> Path:
        return self.trails(self.target)[0]

    @property
    def long_trail(self) -> Path:
        return self.root / "trails/long.trail.yaml"

    @property
    def noop_trail(self) -> Path:
        return self.root / "trails/noop.trail.yaml"

    @property
    def script(self) -> Path:
        return self.scripts(self.target)[0]

    @property
    def files(self) -> int:
        """How many `check` reads."""
        return self.trailmaps * (self.tools_each + self.trails_each + 3) + 3

    def trailmap(self, target: str) -> Path:
        return self.root / "trails/config/trailmaps" / target

    def scripts(self, target: str) -> list[Path]:
        folder = self.trailmap(target) / "tools"
        return [folder / f"{target}_search{number}.ts" for number in range(self.tools_each)]

    def trails(self, target: str) -> list[Path]:
        return [self.root / f"trails/{target}/{n}.trail.yaml" for n in range(self.trails_each)]

    def generate(self) -> "Workspace":
        write(self.root / "trails/config/trailblaze.yaml", "")
        for index, name in enumerate(self.targets):
            folder, scripts = self.trailmap(name), self.scripts(name)
            dependencies = ", ".join(["trailblaze", *(f"app{index // 2}",) * bool(index)])
            exports = ", ".join(script.stem for script in scripts[:5])
            write(
                folder / "trailmap.yaml",
                f"id: {name}\ndependencies: [{dependencies}]\nexports: [{exports}]\n"
                f"target:\n  display_name: {name}\n  platforms: {{web: {{}}, android: {{}}}}\n",
            )
            write(folder / "tools/types.ts", 'export type Size = "S" | "M" | "L";\n')
            write(
                folder / "tools/noop.ts",
                'import { trailblaze } from "@trailblaze/scripting";\n'
                f"export const {name}_noop = trailblaze.tool(async () => {{}});\n",
            )
            for number, script in enumerate(scripts):
                write(script, _TOOL.format(name=script.stem, number=number))
            for path in self.trails(name):
                self.write_trail(path, name, 100)
        self.write_trail(self.long_trail, self.target, 2000)
        step = f"{{step: Nothing, recording: {{web: [{self.target}_noop: {{}}]}}}}"
        write(self.noop_trail, f"config: {{target: {self.target}}}\ntrail:\n  - {step}\n")
        return self

    def write_trail(self, path: Path, target: str, length: int) -> None:
        rng = random.Random(f"{target}/{path.name}")
        tools = [script.stem for script in self.scripts(target)]
        lines = ["config:", f"  target: {target}", "trail:"]
        call, tool = _CALLS[0], SHARED_TOOL
        while len(lines) < length:
            number = rng.randrange(10**6)
            lines += [f"  - step: Do thing {number}", "    recording:", "      web:"]
            lines += [" " * 8 + line for line in call.format(tool=tool, number=number).split("\n")]
            call, tool = rng.choice(_CALLS), rng.choice(tools)
        write(path, "\n".join(lines) + "\n")


@contextmanager
def misspelt(paths: Iterable[Path]) -> Iterator[int]:
    """Misspells a tool in the files on disk for a while. Gives the number of slips."""
    texts = {path: path.read_text("utf-8") for path in paths}
    for path, text in texts.items():
        write(path, text.replace("web_click", "web_clik"))
    yield sum(text.count("web_click") for text in texts.values())
    for path, text in texts.items():
        write(path, text)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
