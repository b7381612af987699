"""Seeded damage to our own samples. Each reader must give an answer or its own refusal."""

import random
import re
from contextlib import suppress

import pytest

from benchmarks import mutations
from tests.support.checks import apply_change, problems
from tests.support.fixture import SHOP
from trailblaze_lsp.executor.scripting.transpile import TranspileError, transpile
from trailblaze_lsp.ide import signatures
from trailblaze_lsp.ide.fixes import fixes_for
from trailblaze_lsp.ide.rename import rename
from trailblaze_lsp.ide.symbols import Sort
from trailblaze_lsp.ide.uses import uses_in
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.screen.patterns import InvalidPatternError, compile_java
from trailblaze_lsp.syntax.typescript import Source
from trailblaze_lsp.text.edits import apply_edits
from trailblaze_lsp.workspace.project import Project

TYPES = """\
import { trailblaze, type TrailblazeNodeSelector as S } from "@trailblaze/scripting";
const SIZES = ["S", "L"] as const;
enum E { A, B = 5, C = "c" }
type Tree<T = string> = { value: T; kids?: Tree<T>[] } | null;
interface Base { /** @default 1 */ n?: number; [key: string]: unknown }
interface In extends Base { e: E; s: (typeof SIZES)[number]; t: Tree; p: Partial<Pick<Base, "n">> & { k: keyof Base }; at: S; pair: [1, x?: "a"] }
class Box<T> { constructor(private readonly v: T) {} get<U>(u?: U): T { return this.v!; } }
export const go = trailblaze.tool<In, Base>({ description: `a` }, async ({ e }: In, ctx) => new Box<E>(e as E).get());
"""
PATTERN_PARTS = [
    *[
        r"(",
        r")",
        r"[",
        r"]",
        r"[^",
        r"{",
        r"}",
        r"{2}",
        r"{1,}",
        r"*",
        r"+",
        r"?",
        r"|",
        r".",
        r"^",
        r"$",
        r"-",
        r"&&",
        r"a",
        r"é",
        r"\\",
        r"\Q",
        r"\E",
        r"\d",
        r"\p{L}",
        r"\p{",
        r"\x{41}",
        r"\k<n>",
        r"(?<n>",
        r"(?i)",
        r"(?s:",
        r"(?-",
        r"(?=",
        r"(?<=",
        r"\1",
        r"\z",
        r"\u00",
    ]
]


def damaged(text, chance):
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(tokens))
        tokens[at : at + chance.randint(0, 2)] = chance.choices(tokens, k=chance.randint(0, 2))
    return "".join(tokens)


def test_the_type_reader_and_the_script_rules(files):
    project, chance = Project(), random.Random(1)
    path, checker = (
        str(files.add(SHOP).write("trailmaps/shop/tools/go.ts", TYPES)),
        Checker(project),
    )
    read = 0
    for _ in range(600):
        project.set_unsaved(path, text := damaged(TYPES, chance))
        assert "unreadable-file" not in [
            finding.code for finding in checker.report(path).findings
        ], text
        if tool := project.script_catalog(path).resolve("go"):
            read += signatures.signature(tool).startswith("(args: ")
    assert read > 400


def test_the_type_stripper_keeps_the_lines_or_refuses():
    chance, stripped = random.Random(2), 0
    for _ in range(1500):
        with suppress(TranspileError):
            text = damaged(TYPES, chance)
            assert transpile(Source(text)).body.count("\n") == text.count("\n"), text
            stripped += 1
    assert stripped > 100


def test_the_regex_translator_compiles_or_refuses():
    chance, compiled = random.Random(3), 0
    for _ in range(5000):
        with suppress(InvalidPatternError):
            compile_java("".join(chance.choices(PATTERN_PARTS, k=chance.randint(1, 6)))).search(
                "aé", timeout=2
            )
            compiled += 1
    assert compiled > 500


def test_a_fix_never_adds_an_error(example):
    project, fixed = Project(), 0
    checker = Checker(project)

    def errors(path, text):
        project.set_unsaved(path, text)
        return [finding for finding in checker.report(path).findings if finding.severity == "error"]

    for mutant in mutations.mutants(
        example, seed=4, each=60, kinds=("tool", "argument", "key", "type", "indent")
    ):
        path = str(mutant.path)
        before = len(errors(path, mutant.text))
        changes = [
            c for f in checker.report(path).findings for c in fixes_for(project, path, f)[:1]
        ]
        for edits in filter(None, (change.edits.get(path) for change in changes)):
            assert len(errors(path, apply_edits(mutant.text, edits))) <= before, (
                mutant.text,
                edits,
            )
            fixed += 1
        project.set_unsaved(path, None)
    assert fixed > 100


@pytest.mark.parametrize("seed", range(3))
def test_no_series_of_renames_adds_a_finding(example, seed):
    chance = random.Random(seed)
    for number in range(6):
        project = Project()
        uses = [
            (path, use)
            for path in project.files_under(str(example))
            for use in uses_in(project, path)
        ]
        path, use = chance.choice(
            [
                e
                for e in uses
                if e[1].symbol.sort is Sort.ARG or (e[1].tool and e[1].tool.implementation)
            ]
        )
        apply_change(rename(project, path, use, f"renamed_{number}", moves_files=True))
        assert problems(example) == []
