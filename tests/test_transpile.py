"""Each program is stripped of its types and run in QuickJS."""

import json

import pytest

from tests.support.fixture import SHOP, tool, trail
from trailblaze_lsp.executor.scripting.transpile import transpile
from trailblaze_lsp.syntax.typescript import Source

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
]  # fmt: skip


@pytest.mark.parametrize(("program", "expected"), PROGRAMS)
def test_types_are_erased_and_lines_stay(run, program, expected):
    assert transpile(Source(program)).body.count("\n") == program.count("\n")
    ran = run(SHOP, tool("go", "return [out];", before=program + ";"), trail("- go:"))
    assert (ran.status, ran.report.message) == ("passed", "")
    assert json.loads(ran.said[0]) == [expected]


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
        ("await 1;", "unsupported", "cannot load"),
        ('import { a } from "lodash"; a();', "unsupported", "the package lodash"),
        ('import { a } from "node:fs"; a();', "failed", "`runtime: subprocess`"),
        ('import { a } from "./gone"; a();', "failed", "no such file"),
        ('import { a } from "./go"; () => a;', "failed", "./go does not export"),
        ("module.exports = {};", "unsupported", "CommonJS"),
    ],
)
def test_what_cannot_load_says_why(run, before, status, reason):
    ran = run(SHOP, tool("go", "", before=before), trail("- go:"))
    assert (ran.status, reason in ran.report.message) == (status, True), ran.report.message
