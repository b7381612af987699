"""Reading scripted tools and their types from source."""

import pytest

from tests.support.checks import catalog_of, check_findings
from tests.support.fixture import SHOP, tool, trail
from trailblaze_lsp.ide.signatures import signature, type_text


def own_tools(files):
    return catalog_of(files).trailmap.contents.tools


def input_of(files, types, *others):
    return own_tools(files.add(SHOP, tool("go", "", types="<I>", before=types), *others))[
        "go"
    ].input


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        ("interface I { a: string; b?: number; c: boolean | undefined }", "{ a: string; b?: number; c?: boolean }"),
        ('type I = { a: "x" | "y"; b: 1 | -2; c: string | number }', '{ a: "x" | "y"; b: 1 | -2; c: string | number }'),
        ("interface I { a: string[]; b: Array<number>; c: readonly [string, n?: number] }", "{ a: string[]; b: number[]; c: (string | number)[] }"),
        ("interface I { a: Record<string, number>; b: unknown; c: Date; d: bigint }", "{ a: Record<string, number>; b: unknown; c: string; d: number }"),
        ('enum E { A = "a", B = "b" } enum N { X, Y = 5, Z } interface I { e: E; n: N }', '{ e: "a" | "b"; n: 0 | 5 | 6 }'),
        ("interface A { a: 1 } interface I extends A { b: 2 } interface I { c: 3 }", "{ a: 1; b: 2; c: 3 }"),
        ("type A = { a: 1; b: 2 }; type I = Partial<A> & { c: 3 }", "{ a?: 1; b?: 2; c: 3 }"),
        ('type A = { a: 1; b?: 2; c: 3 }; type I = Required<Omit<A, "a">> & Pick<A, "a">', "{ b: 2; c: 3; a: 1 }"),
        ("interface Box<T, U = 2> { t: T; u: U } type I = Box<string>", "{ t: string; u: 2 }"),
        ('const L = ["a", "b"] as const; const M = { k: 1 } as const;\n'
         "interface I { l: (typeof L)[number]; m: keyof typeof M }", '{ l: "a" | "b"; m: "k" }'),
        ("interface I { next?: I; all: I[] }", "{ next?: I; all: I[] }"),
        ('type M<T> = T | undefined; interface B { b?: 1 }\n'
         'type I = { a: M<1>; b: B["b"]; n: NonNullable<M<1>> } & Record<"c", (1 | undefined)>', "{ a?: 1; b?: 1; n: 1; c?: 1 }"),
        ("type I = { a: 1 } | { b: 2 }", "{ a: 1 } | { b: 2 }"),
        ('interface I { "odd-key": 1; method(): void; /** @hidden */ h: 1 }', '{ "odd-key": 1 }'),
        ('import type { X } from "some-package"; interface I { x: X }', "{ x: unknown }"),
        ('import type { EmptyInput as I } from "@trailblaze/scripting";', "{}"),
        ('import type { TrailblazeNodeSelector } from "@trailblaze/scripting";\n'
         "interface I { s: TrailblazeNodeSelector }", "{ s: NodeSelector }"),
    ],
)  # fmt: skip
def test_types_become_parameters(files, types, expected):
    assert type_text(input_of(files, types), expand=True) == expected


def test_types_are_followed_through_relative_imports(files):
    shape = input_of(
        files,
        'import { type I } from "../lib";',
        """
        --- trailmaps/shop/lib/index.ts
        export * from "./index";
        export type * from "./renamed.js";
        --- trailmaps/shop/lib/renamed.ts
        export type { Input as I } from "./input";
        --- trailmaps/shop/lib/input.ts
        import * as sizes from "./sizes";
        interface Input { size: sizes.Size }
        export { Input };
        --- trailmaps/shop/lib/sizes.ts
        export type Size = "S" | "L";
        """,
    )
    assert type_text(shape, expand=True) == '{ size: "S" | "L" }'


@pytest.mark.parametrize(
    "types",
    [
        "",
        'import { Base } from "package"; interface I extends Base { a?: 1 }',
        "type I = { [K in Keys]: 1 }",
        "interface I { a?: string; [key: string]: unknown }",
        "type I = I",
        "type I = A | B; type A = I | { z: 1 }; type B = I",
        "interface I { a: ; b }",
    ],
)
def test_a_type_that_cannot_be_read_causes_no_findings(files, types):
    files.add(SHOP, tool("go", "", types="<I>", before=types), trail("- go: {z: 1}"))
    check_findings(files)


def test_docs_spec_and_result_are_read(files):
    files.add(
        SHOP,
        """
        --- trailmaps/shop/tools/deep/two.ts
        interface I {
          /**
           * How many.
           * @default 3
           * @asType integer
           */
          count: number;
        }
        interface O { total: number }
        /** Stale. */
        /**
         * Adds things,
         * carefully.
         */
        // A note.
        export const add = trailblaze.tool<I, O>({ supportedPlatforms: ["Web"], ...rest }, go);
        /** Loses to the spec. */
        export const start = trailblaze.trailhead({ description: "Starts." }, async () => {});
        """,
    )
    add, start = own_tools(files).values()
    assert (add.description, start.description) == ("Adds things,\ncarefully.", "Starts.")
    assert (add.platforms, signature(add)) == ({"web"}, "(args: { count: number }) => Promise<O>")
    count = add.input.properties["count"]
    assert (count.doc, count.default, count.shape.types) == ("How many.", "3", ("integer",))


def test_only_tool_exports_in_source_files_are_tools(files):
    line = "export const {} = trailblaze.tool(async () => 1);\n"
    files.add(
        SHOP,
        *(
            f"--- trailmaps/shop/{name}\n{line.format('no')}"
            for name in (
                "tools/a.test.ts",
                "tools/a.d.ts",
                "tools/a.js",
                "lib/a.ts",
                "tools/node_modules/a.ts",
            )
        ),
        "--- trailmaps/shop/tools/mixed.ts\n\ufeff"
        + line.format("yes")
        + f"/*\n{line.format('commented')}*/\n"
        + line.format("aliased").replace("trailblaze", "tb")
        + line.format("local").removeprefix("export "),
    )
    assert list(own_tools(files)) == ["yes"]


@pytest.mark.parametrize(
    "body", ["await ctx.tools.", "if (a { ((", "const s = `open", "foo({ a: ["]
)
def test_a_half_typed_tool_stays_in_the_catalog(files, body):
    files.add(SHOP, tool("go", body, types="<I>", before="interface I { a: 1 }"))
    check_findings(files.add(trail("- go: {a: 1}")))


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_do_not_matter(files, ending):
    before = "// A note.\ninterface I {\n  a: 1\n  b: 2\n}\n/**\n * Goes\n * far.\n */"
    name, _, text = tool("go", "", types="<I>", before=before).partition("\n")
    files.add(SHOP).write(name.removeprefix("--- "), text.replace("\n", ending))
    (go,) = own_tools(files).values()
    assert (go.description, go.input.required) == ("Goes\nfar.", ["a", "b"])


def test_legacy_descriptors(files):
    files.add(
        SHOP,
        """
        --- trailmaps/shop/tools/one.yaml
        script: ./one.js
        name: shop.one
        description: From YAML.
        runtime: subprocess
        _meta: {trailblaze/surfaceToLlm: false, trailblaze/tools: 1}
        inputSchema:
          size: {type: string, enum: [S, L]}
          note: {type: string, required: false}
        --- trailmaps/shop/tools/one.js
        --- trailmaps/shop/tools/many.yaml
        script: ./many.ts
        supportedPlatforms: [ios]
        tools: [{name: first}, {name: second, supportedPlatforms: [web]}]
        --- trailmaps/shop/tools/many.ts
        interface I { a: 1 }
        /** From TSDoc. */
        export const first = tb.tool<I>(go);
        export const second = trailblaze.tool(go);
        export const unlisted = trailblaze.tool(go);
        --- trailmaps/shop/tools/bare.yaml
        script: ./bare.ts
        --- trailmaps/shop/tools/bare.ts
        export const named_by_export = trailblaze.tool(go);
        """,
    )
    tools = own_tools(files)
    assert tools.keys() == {"shop.one", "first", "second", "named_by_export"}
    one, first = tools["shop.one"], tools["first"]
    assert type_text(one.input) == '{ size: "S" | "L"; note?: string }'
    assert (one.description, one.surfaced, one.implementation.subprocess) == (
        "From YAML.",
        False,
        True,
    )
    assert (first.description, list(first.input.properties)) == ("From TSDoc.", ["a"])
    assert (first.platforms, tools["second"].platforms) == ({"ios"}, {"web"})
