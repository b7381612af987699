"""The rules for scripted tools."""

import pytest

from tests.support.checks import check_findings
from tests.support.fixture import SDK_IMPORT, SHOP, manifest, tool, trail

SUBPROCESS = '{ runtime: "subprocess" }'


# fmt: off
@pytest.mark.parametrize(("body", "parts", "expected"), [
    ("await ctx.tools.«web_clik»({});", {}, "error unknown-tool: `web_click`"),
    ("const t = ctx.tools; await t?.«nope»({});", {}, "error unknown-tool"),
    ("const { nope: go } = ctx.tools; await «go»({});", {}, "error unknown-tool: `nope`"),
    ("await ctx.tools.web_click({ «reff»: 'a' });", {}, "error unknown-argument"),
    ("await ctx.tools.«inputText»({ text: 'a' });", {"spec": '{ supportedPlatforms: ["web"] }'}, "warning wrong-platform"),
    ("await ctx.tools.exec({ argv: ['a.cmd', input.x, «'100%'»] });", {}, "warning batch-argument"),
    ("await ctx.tools.«shop_a»({});", {}, "error recursive-tool"),
    ("await ctx.tools.runIf({ condition: { tool: { «shop_a»: {} } }, then: [] });", {}, "error recursive-tool"),
    ("return ctx.«env».HOME;", {}, "warning no-environment: `ctx.memory`"),
    ("return «process».env.HOME;", {}, "warning unavailable-api: `ctx.memory`"),
    ("return new «URL»(input.a);", {}, "warning unavailable-api"),
    ("await new Promise((r) => «setTimeout»(r, 5));", {}, "warning unavailable-api: sleep"),
    ("const { «env» } = ctx;", {}, "warning no-environment"),
    ("return ctx['«env»'];", {}, "warning no-environment"),
    ("return globalThis.«process».env;", {}, "warning unavailable-api"),
    ("await import('«node:fs»');", {}, "warning unavailable-api"),
    ("", {"before": 'import fs from "«fs»";'}, "warning unavailable-api"),
    ("if (ctx.tools.maybe) await ctx.tools.«maybe»({});", {}, "warning unknown-tool: tests for it"),
    ("console.«debug»(1);", {}, "warning unavailable-api"),
    ("", {"before": 'import * as fs from "«node:fs»";'}, "error unavailable-api: subprocess"),
    ("if (ctx.host.os === «'darwin'») {}", {}, "warning impossible-host: `macos`"),
    ("const { arch } = ctx.host; switch (arch) { case «'aarch64'»: }", {}, "warning impossible-host"),
    ("", {"types": "<«{ a: string }»>"}, "error tool-declaration: plain type name"),
    ("", {"types": "<A, «string»>", "before": "interface A {}"}, "error tool-declaration"),
    ("", {"types": "<A, A, «A»>", "before": "interface A {}"}, "error tool-declaration: at most two"),
    ("", {"types": "<«A»>", "before": "interface A<T = 1> { a: T }"}, "error tool-declaration: generic"),
    ("", {"types": "<«B»>", "before": "import type { A as B } from './t';"}, "error tool-declaration: renamed"),
    ("", {"types": "<«A»>", "before": "type F = () => void;\ninterface A { a: { on?: F }[] }"}, "error tool-declaration: `on` is a function"),
    ("", {"spec": "«SPEC»"}, "error tool-declaration: object literal"),
    ("", {"spec": "{ «supportedPlatform»: [] }"}, "warning tool-declaration: `supportedPlatforms`"),
    ("", {"spec": "{ description: «TEXT» }"}, "warning tool-declaration: literal"),
    ("", {"spec": "{ supportedPlatforms: [«'andriod'»] }"}, "warning unknown-driver: `android`"),
    ("", {"spec": "{ «requiresContext»: true }"}, "hint deprecated"),
])
def test_a_faulty_tool(files, body, parts, expected):
    check_findings(files.add(SHOP, tool("shop_a", body, **parts)), expected)


@pytest.mark.parametrize(("body", "parts"), [
    ("await ctx.tools.\nreturn 1;", {}),
    ("await ctx.tools.\nconsole.log(1);", {}),
    ("if (ctx.tools.optional) await ctx.tools[input.name]({});", {}),
    ("await ctx.tools.web_click(input); await ctx.tools.web_type({ ...input });", {}),
    ("const other = { tools: { a() {} }, env: 1, host: { os: '' } }; other.tools.a(); other.env; other.host.os === 'darwin';", {}),
    ("ctx.session.addCleanup((t) => t.shop_a({}));", {}),
    ("await ctx.tools.shop_a({}); return process.env.A;", {"spec": SUBPROCESS, "before": 'import "node:fs";'}),
    ("const URL = 'a'; function process() {} process(URL); // setTimeout", {}),
    ("if (typeof setTimeout === 'function') setTimeout(f, 1); let u: URL;", {}),
    ("await ctx.tools.web_evaluate(() => new URL(location.href));", {}),
    ("", {"before": 'import type { Stats } from "node:fs";\nimport { type A } from "node:os";'}),
    ("", {"types": "<A>", "before": "interface B { f: () => void; a: 1; m(): void }\ntype A = Omit<B, 'f'>;"}),
])
def test_a_sound_tool(files, body, parts):
    check_findings(files.add(SHOP, tool("shop_a", body, **parts)))
# fmt: on


def test_a_private_tool_points_at_its_definition(files):
    files.add(
        manifest("shop", "dependencies: [lib]"), manifest("lib"), tool("lib_go", "", trailmap="lib")
    )
    files.add(tool("shop_a", "await ctx.tools.«lib_go»({});"))
    (found,) = check_findings(files, "error unknown-tool: `lib` keeps it private")
    (((path, span), _),) = found.related
    assert files.texts[path][span.start : span.end] == "lib_go" and path.endswith("lib_go.ts")


def test_a_shared_module_is_judged_by_the_tools_that_import_it(files):
    files.add(SHOP, tool("shop_a", "", before='import { a } from "./a";'))
    files.add(tool("shop_b", "", spec=SUBPROCESS, before='import { b } from "./b";'))
    files.write("trailmaps/shop/tools/a.ts", "export const a = () => «process».env;")
    files.write("trailmaps/shop/tools/b.ts", "export const b = () => process.env;")
    files.write("trailmaps/shop/tools/a.test.ts", "process.env; ctx.tools.nope({});")
    files.write(
        "trailmaps/shop/tools/types.ts",
        "declare const client: ToolContext;\nclient.tools.nope({});",
    )
    check_findings(files, "warning unavailable-api")


def test_a_context_guessed_from_its_name_gives_no_error(files):
    files.add(SHOP).write(
        "trailmaps/shop/tools/mcp.ts", "export const f = (client) => client.tools.«list»();"
    )
    check_findings(files, "warning unknown-tool: only its name")


def test_a_tool_that_trailblaze_does_not_find(files):
    text = (
        SDK_IMPORT.replace("{ trailblaze }", "{ trailblaze as tb }")
        + "export const «go» = tb.tool(f);"
    )
    files.add(SHOP).write("trailmaps/shop/tools/go.ts", text)
    check_findings(files, "warning tool-declaration: does not find")


def test_a_tool_is_unused_unless_something_mentions_it(files):
    target = "  system_prompt_file: prompt.md\n  tools: [shop_idle]\nexports: [shop_shared]\n"
    names = ("shop_shared", "shop_prompted", "shop_told", "shop_nested")
    files.add(SHOP + target, *(tool(name, "") for name in names))
    files.add(tool("shop_called", "await ctx.tools.shop_nested({});"))
    files.add(tool("shop_idle", "// shop_idle").replace("const shop_idle", "const «shop_idle»"))
    files.write("trailmaps/shop/tools/shop_idle.test.ts", "shop_idle();")
    files.write("trailmaps/shop/prompt.md", "Prefer `shop_prompted`.")
    files.add(trail("- shop_called: {}").replace("Do it", "Use shop_told"))
    check_findings(files, "hint unused-tool: `shop_idle`")
