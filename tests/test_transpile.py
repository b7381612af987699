"""Each program is stripped of its types and run in QuickJS."""

import json
import subprocess

import pytest

from tests.support.fixture import SHOP, tool, trail
from trailblaze_lsp.executor.scripting.transpile import TranspileError, transpile
from trailblaze_lsp.syntax.typescript import Source, field, text_of

PROGRAMS = [
    ("const a: number = 1 as any as number; let b!: string; b = 'x'; const out = [a, b!];", [1, "x"]),
    ("function f<T>(this: void, a: T, b?: T, ...c: T[]): T { return b ?? a }\nconst out = f<1>(1);", 1),
    ("function f(a: 1): 1;\nfunction f(a: any) { return a }\nconst out = f(<1>1) satisfies 1;", 1),
    ("const is = (a: any): a is string => typeof a === 'string'; const out = is('');", True),
    ("function ok(a: any): asserts a is 1 {}\ntry { throw 1 } catch (e: any) { var out = e }", 1),
    ("const f = (a: number): {\n b: number\n} => ({ b: a }); const out = f(2);", {"b": 2}),
    ("const f = async <\n T\n>(a: T) => a; const out = typeof f;", "function"),
    ("let out = 1 as number\n;[out] = [2]\nout = out as number\ntype T = 1\n(() => out++)()", 3),
    ("const list = [1] as number[]\ninterface I {}\n[list[0]] = [5]\nconst out = list", [5]),
    ("declare const nope: 1;\ndeclare function no(): void;\nconst out = typeof nope;", "undefined"),
    ("enum E { A, B = 5, C, D = B * 2, 'e-f' = 'x', }\nconst out = [E.A, E.C, E[10], E['e-f']];", [0, 6, "D", "x"]),
    ("const enum E {\n A = 'a', // note\n B = 'b'\n}\nconst out = E;", {"A": "a", "B": "b"}),
    (
        """
        interface Named { name: string }
        abstract class Base<T> implements Named {
          abstract name: string;
          abstract hello(): T;
          declare ghost: 1;
          [key: string]: any;
          protected static readonly N: number = 1;
          constructor(public a: number, readonly b = 2) {}
          public optional?(): void {}
        }
        class Thing extends Base<string> {
          name = "n"
          private c?: number = 3;
          constructor(private readonly d: number) { super(1); this.e = this.d }
          override hello(): string { return "é🥾" }
        }
        const thing = new Thing(4);
        const out = [thing.a, thing.b, thing.c, thing.e, Base.N, thing.hello(), "ghost" in thing];
        """,
        [1, 2, 3, 4, 1, "é🥾", False],
    ),
    ("const out = [1].map((id) => <Row>{ id });", [{"id": 1}]),
    ("function f() { return <{\n a: 1 }>{ a: 1 } }\nconst out = f();", {"a": 1}),
    ("enum S { S = 's', default = 1, new }\nconst out = [S.S, S.new];", ["s", 2]),
    ("class A { x = 1\n private ['y'] = 2\n public *g() {} }\nconst out = new A();", {"x": 1, "y": 2}),
    ("interface P {}\nexport default P\nconst out = 1;", 1),
    ("const a = 1, b = 2; const out = [a < b, b > a, a ? (b as 2) : a, { a }!.a];", [True, True, 2, 1]),
    ("type T = 1; const tag = (s: any, ...v: any[]) => s.raw.join('|') + v; const out = [tag<T>`a${1}b`, tag<T>`abc`.length];", ["a|b1", 3]),
    ("const a = 'b', out = [a > `a`, 1 < 2];", [True, True]),
    ("const out = [E.B, F.C];\nconst enum E { A = 1, B = A << 2 }\nexport const enum F { C = E.B + 1 }", [4, 5]),
    ("function f() { const early = E.A; enum E { A = 'x' } return early }\nconst out = f();", "x"),
    ("const n = 2; enum E { A = n, B = A + 1 }\nenum E { C = 9 }\nconst out = [E.B, E.C];", [3, 9]),
    ("enum E { A }\nlet out; { enum E { B = 4 } out = Object.keys(E) }\nout = [out, E];", [["4", "B"], {"0": "A", "A": 0}]),
    ("class A { x?: number; y!: string; static z?: 1; m?<T>(): void; get g(): 1 { return 1 } }\nconst out = Object.keys(new A());", ["x", "y"]),
    ("const o: any = { a: { b: () => 1 } }; const out = [o!.a!.b!(), o?.a!.b?.<1>(), (o as any as { a: 1 })!['a'] !== 1];", [1, 1, True]),
    ("const id = <T,>(a: T) => a, bound = id<number>; const out = [bound(1), new Map<string, Array<1>>().size];", [1, 0]),
    ("let out = 0; for (const n of [1, 2] as const) out += n!; label: for (let i: number = 0; ; ) break label;", 3),
    ("const type = 1, declare = 2, as = 3, namespace = 4; const out = [type, declare, as, namespace];", [1, 2, 3, 4]),
    ("const f = ({ a = 1 }: { a?: number } = {}, ...[b]: [2?]): `${1}` => `${a as 1}${b ?? ''}`; const out = f();", "1"),
    ("class A { constructor(public a = 1) {} b = 2 }\nconst out = Object.entries(new A());", [["a", 1], ["b", 2]]),
    ("const out = true ? (a: number): number => a : 0, x = (1 as number) + 2 satisfies number; export type { x };", None),
]  # fmt: skip
# These are beyond the stripper, so they run in bun.
FOR_BUN = [
    ("namespace N { export const a = 1 }\nconst out = N.a;", 1),
    ("interface V<in out T> { a: T }\nconst out = 2;", 2),
    ("const tag = (s: any) => s[0]; const out = [tag<1 | 2>`a`, tag<string[]>`b`];", ["a", "b"]),
    ("const out = typeof (() => import('./go'));", "function"),
]


@pytest.mark.parametrize(("program", "expected"), PROGRAMS)
def test_types_are_erased_and_lines_stay(run, program, expected):
    assert transpile(Source(program)).body.count("\n") == program.count("\n")
    ran = run(SHOP, tool("go", "return [out];", before=program + ";"), trail("- go:"))
    assert (ran.status, ran.report.message) == ("passed", "")
    assert json.loads(ran.said[0]) == [expected]


def test_bun_gives_what_the_programs_expect(files, bun):
    for index, (program, _) in enumerate(PROGRAMS):
        files.write(f"p{index}.ts", f"{program};\nconsole.log(JSON.stringify([out]));")
    files.write("all.ts", "".join(f"await import('./p{i}');" for i in range(len(PROGRAMS))))
    printed = subprocess.check_output([bun, "all.ts"], cwd=files.root, text=True)
    assert [json.loads(line)[0] for line in printed.splitlines()] == [out for _, out in PROGRAMS]


@pytest.mark.parametrize(("program", "expected"), FOR_BUN)
def test_what_cannot_be_stripped_goes_to_bun(run, bun, program, expected):
    ran = run(SHOP, tool("go", "return [out];", before=program), trail("- go:"))
    assert ran.said == [json.dumps([expected], separators=(",", ":"))]


# Prints the files whose stripped text is not the program that bun makes of the original.
COMPARE = """
    const options = { minifyWhitespace: true, trimUnusedImports: true, deadCodeElimination: false };
    const plain = (text, loader) => new Bun.Transpiler({ ...options, loader }).transformSync(text);
    const bare = (code) => plain(code, "js").replace(/;+/g, ";").replace(/^;|;$/g, "");
    for (const { path, typed, stripped } of await Bun.stdin.json()) {
      if (bare(plain(typed, "ts")) !== bare(stripped)) console.log(path);
    }
"""


def test_trailblazes_own_scripts_are_stripped_as_bun_strips_them(upstream, bun):
    paths = [p for p in upstream.glob("**/*.ts") if not p.name.endswith(".d.ts")]
    paths = [path for path in paths if "node_modules" not in path.parts]
    pairs, refused = [], []
    for path in paths:
        source = Source(path.read_text(encoding="utf-8"))
        try:
            pairs.append({"path": str(path), "stripped": transpile(source).body})
        except TranspileError:
            refused.append(path)
        else:
            pairs[-1]["typed"] = without_links(source)
    differing = subprocess.check_output([bun, "-e", COMPARE], input=json.dumps(pairs), text=True)
    assert (differing, len(pairs) > 100) == ("", True)
    assert [
        path for path in refused if "trailmaps" in path.parts and ".test." not in path.name
    ] == []


def without_links(source):
    """The stripper leaves imports and exports to the linker."""
    kept = []
    for node in source.root.named_children:
        if node.type == "export_statement":
            value = field(node, "value")
            is_unnamed = value and value.type != "identifier"
            kept.append(
                f"var __default = {text_of(value)};"
                if is_unnamed
                else text_of(field(node, "declaration"))
            )
        elif node.type not in ("import_statement", "hash_bang_line"):
            kept.append(text_of(node))
    return "\n".join(kept)


def test_modules_link_as_es_modules_do(run):
    imports = """
        import start, { count, bump, type Shape, even } from "./lib";
        import * as all from "./lib/index.js";
        import type { Missing } from "./nowhere";
        import { OnlyAType } from "some-package";
        import data from "./data.json";
        import "./effect";
    """
    body = "bump(); let a: OnlyAType; return [start(), count, all.renamed, even(4), data.a, seen];"
    ran = run(
        SHOP,
        tool("go", body, before=imports),
        """
        --- trailmaps/shop/tools/lib/index.ts
        export * from "./even";
        export { default, type Other } from "./start";
        export interface Shape {}
        export let count = 0;
        export function bump() { count++ }
        const { a: [hidden] } = { a: ["r"] };
        export { hidden as renamed, Shape as Form };
        --- trailmaps/shop/tools/lib/start.ts
        export default (): string => "s"
        --- trailmaps/shop/tools/lib/even.ts
        import { odd } from "./odd";
        export const even = (n: number): boolean => n === 0 || odd(n - 1);
        --- trailmaps/shop/tools/lib/odd.ts
        import { even } from "./even";
        export function odd(n: number): boolean { return n !== 0 && even(n - 1) }
        --- trailmaps/shop/tools/data.json
        {"a": 7}
        --- trailmaps/shop/tools/effect.ts
        globalThis.seen = true;
        """,
        trail("- go:"),
    )
    assert ran.said == ['["s",1,"r",true,7,true]']


@pytest.mark.parametrize(
    ("before", "status", "reason"),
    [
        ("namespace N { export const a = 1 }", "unsupported", "go.ts:2 has a namespace"),
        ("@sealed class A {}", "unsupported", "a decorator"),
        ("const a = ;", "unsupported", "go.ts:2 has syntax"),
        ("await 1;", "failed", "top-level `await`"),
        ("let a; let a;", "unsupported", "cannot load"),
        ('import { a } from "lodash"; a();', "unsupported", "the package lodash"),
        ('import { a } from "node:fs"; a();', "failed", "`runtime: subprocess`"),
        ('import { a } from "./gone"; a();', "failed", "no such file"),
        ('import { a } from "./go"; () => a;', "failed", "./go does not export"),
        ("module.exports = {};", "unsupported", "CommonJS"),
    ],
)
def test_what_cannot_load_says_why(run, before, status, reason):
    no_bun = "--- trailblaze-lsp.yaml\nscripts: {bun: ./absent}\n"
    ran = run(SHOP, no_bun, tool("go", "", before=before), trail("- go:"))
    assert (ran.status, reason in ran.report.message) == (status, True), ran.report.message
