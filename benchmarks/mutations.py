"""Counts how often a one-token slip in a real trail is reported on its own line.

Usage: python -m benchmarks.mutations CHECKOUT [SEED]

The slips are chosen from PyYAML's reading of each file, with no help from the product.
"""

import random
import re
import string
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.project import Project

EACH_KIND = 500
KINDS = ("tool", "argument", "key", "enum", "type", "indent")
# Any key is valid under these, so no spelling there is a slip. Maestro's commands are open too.
FREE_MAPS = {"metadata", "memory", "args", "environment", "commands"}


class Token(NamedTuple):
    path: Path
    text: str
    start: int
    end: int


class Mutant(NamedTuple):
    kind: str
    path: Path
    text: str
    line: int


def mutants(
    checkout: Path, seed: int, each: int = EACH_KIND, kinds: tuple[str, ...] = KINDS
) -> Iterator[Mutant]:
    chance, tokens = random.Random(seed), defaultdict(list)
    for path in sorted(
        p for top in ("trails", "examples") for p in (checkout / top).rglob("*trail.yaml")
    ):
        text = path.read_text(encoding="utf-8")
        for kind, start, end in _tokens(yaml.compose(text), ()):
            tokens[kind].append(Token(path, text, start, end))
    for kind in kinds:
        made = 0
        while made < each:
            path, text, start, end = chance.choice(tokens[kind])
            changed = _mutate(kind, text, start, end, chance)
            if _meaning(changed) != _meaning(text):
                made += 1
                yield Mutant(kind, path, changed, text.count("\n", 0, start))


def is_reported(mutant: Mutant, project: Project, checker: Checker) -> bool:
    """By an error or a warning that starts on its line, and that the line did not have before."""

    def on_its_line(text: str | None) -> set[tuple[str, str]]:
        project.set_unsaved(path, text)
        lines, report = (
            LineIndex(project.files.read(path)),
            checker.report(path),
        )
        return {
            (finding.code, finding.message)
            for finding in report.findings
            if finding.severity != "hint" and lines.position(finding.span.start)[0] == mutant.line
        }

    path = str(mutant.path)
    return bool(on_its_line(mutant.text) - on_its_line(None))


def _tokens(node: yaml.Node, keys: tuple[str, ...]) -> Iterator[tuple[str, int, int]]:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _tokens(item, keys)
    elif isinstance(node, yaml.MappingNode):
        depth = len(keys) - keys.index("recording") if "recording" in keys else 0
        is_tool = depth == 2 or (depth > 2 and keys[-1] in ("then", "else", "tool"))
        for key, value in node.value:
            span = key.start_mark.index, key.end_mark.index
            yield "indent", *span
            if not FREE_MAPS & {*keys}:
                yield "tool" if is_tool else "argument" if depth > 2 else "key", *span
                yield from _tokens(value, (*keys, key.value))
    elif node.value and node.start_mark.line == node.end_mark.line and not FREE_MAPS & {*keys}:
        span = node.start_mark.index, node.end_mark.index
        yield "type", *span
        if (
            not node.style
            and re.fullmatch("[A-Z_]{2,}", node.value)
            and not re.search("[tT]ext|Regex", keys[-1])
        ):
            yield "enum", *span


def _mutate(kind: str, text: str, start: int, end: int, chance: random.Random) -> str:
    word = text[start:end]
    if kind == "indent":
        line = text.rfind("\n", 0, start) + 1
        indent = len(re.match(" *", text[line:start])[0])
        shifted = max(indent + chance.choice((-2, -1, 1, 2)), 0)
        return text[:line] + " " * shifted + text[line + indent :]
    if kind == "type":
        is_text = not re.fullmatch(r"true|false|-?[\d.]+", word)
        new = (
            chance.choice((f"[{word}]", f"{{a: {word}}}"))
            if is_text
            else chance.choice(("[1]", "{a: 1}"))
        )
        return text[:start] + new + text[end:]
    at = chance.randrange(len(word) - 1) if len(word) > 1 else 0
    letter = chance.choice(string.ascii_uppercase if word.isupper() else string.ascii_lowercase)
    head, this, following, tail = word[:at], word[at], word[at + 1 : at + 2], word[at + 2 :]
    slips = (following, letter + following, letter + this + following, following + this)
    return text[:start] + head + chance.choice(slips) + tail + text[end:]


def _meaning(text: str) -> object:
    try:
        return yaml.load(text, yaml.CBaseLoader)
    except yaml.YAMLError:
        return None


def main() -> None:
    project, caught, total = Project(), Counter[str](), Counter[str]()
    checker, seed = Checker(project), int(sys.argv[2]) if sys.argv[2:] else 0
    for mutant in mutants(Path(sys.argv[1]).absolute(), seed):
        total[mutant.kind] += 1
        if is_reported(mutant, project, checker):
            caught[mutant.kind] += 1
        else:
            line = mutant.text.split("\n")[mutant.line]
            print(f"missed {mutant.kind}: {mutant.path.name}:{mutant.line + 1}: {line[:70]!r}")
    for kind in KINDS:
        print(f"| {kind} | {caught[kind]} of {total[kind]} |")
    print(f"| all | {caught.total()} of {total.total()}, {caught.total() / total.total():.2%} |")


if __name__ == "__main__":
    main()
