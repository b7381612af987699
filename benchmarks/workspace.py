"""Generates a seeded workspace to measure on."""

import random
from pathlib import Path

TRAILMAPS, TOOLS_EACH, TRAILS_EACH = 20, 50, 50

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


def generate(root: Path) -> None:
    rng = random.Random(7)
    config = root / "trails/config"
    _write(config / "trailblaze.yaml", "")
    for index in range(TRAILMAPS):
        name = f"app{index}"
        folder = config / "trailmaps" / name
        tools = [f"{name}_search{number}" for number in range(TOOLS_EACH)]
        dependencies = ", ".join(["trailblaze", *(f"app{index // 2}",) * bool(index)])
        _write(
            folder / "trailmap.yaml",
            f"id: {name}\ndependencies: [{dependencies}]\nexports: [{', '.join(tools[:5])}]\n"
            f"target:\n  display_name: {name}\n  platforms: {{web: {{}}, android: {{}}}}\n",
        )
        _write(folder / "tools/types.ts", 'export type Size = "S" | "M" | "L";\n')
        _write(
            folder / "tools/noop.ts",
            'import { trailblaze } from "@trailblaze/scripting";\n'
            f"export const {name}_noop = trailblaze.tool(async () => {{}});\n",
        )
        for number, tool in enumerate(tools):
            _write(folder / f"tools/{tool}.ts", _TOOL.format(name=tool, number=number))
        for number in range(TRAILS_EACH):
            _write(root / f"trails/{name}/{number}.trail.yaml", _trail(name, tools, 100, rng))
    _write(root / "trails/long.trail.yaml", _trail(name, tools, 2000, rng))
    _write(root / "huge/huge.trail.yaml", _trail(name, tools, 20_000, rng))
    step = f"{{step: Nothing, recording: {{web: [{name}_noop: {{}}]}}}}"
    _write(root / "trails/noop.trail.yaml", f"config: {{target: {name}}}\ntrail:\n  - {step}\n")


def _trail(target: str, tools: list[str], length: int, rng: random.Random) -> str:
    lines = ["config:", f"  target: {target}", "trail:"]
    while len(lines) < length:
        number = rng.randrange(10**6)
        call = rng.choice(_CALLS).format(tool=rng.choice(tools), number=number)
        lines += [f"  - step: Do thing {number}", "    recording:", "      web:"]
        lines += [" " * 8 + line for line in call.split("\n")]
    return "\n".join(lines) + "\n"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
