"""Scripted tools, run in a real worker."""

import json
import platform
import sys

import pytest

from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import python

ECHO = tool(
    "echo",
    "return input;",
    types="<I>",
    before="interface I { text: string; n?: number; on?: boolean; any?: unknown }",
)


def run_body(run, body, *others, slot="all", **options):
    return run(SHOP, ECHO, tool("go", body), *others, trail("- go:", slot), **options)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return;", ""),
        ("return 'text';", "text"),
        ("return 5;", "5"),
        ("return { a: [1] };", '{"a":[1]}'),
        ("return { content: [{ type: 'text', text: 'in an envelope' }] };", "in an envelope"),
        ("return (await ctx.tools.echo({ text: 7, n: '7', on: 'TRUE' }));", '{"text":"7","n":7,"on":true}'),
        ("return [ctx.tools.then, typeof setTimeout, typeof console.debug];", '[null,"undefined","undefined"]'),
    ],
)  # fmt: skip
def test_what_a_handler_returns_becomes_the_message(run, body, message):
    ran = run_body(run, body)
    assert (ran.status, ran.said) == ("passed", [message])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("throw 'bare';", "bare"),
        ("return { content: [{ type: 'text', text: 'bad' }], isError: true };", "bad"),
        ("const a = {}; a.a = a; return a;", "TypeError"),
        ("return () => 1;", "not JSON"),
        ("await ctx.tools.nope({});", "client.callTool('nope') failed: no tool `nope`"),
        ("await ctx.tools.go({});", "refuses to start `go` while it is running: go > go"),
        ("const f = () => f() + 1; f();", "stack"),
    ],
)
def test_a_handler_fails(run, body, message):
    ran = run_body(run, body)
    assert (ran.status, message in ran.report.message) == ("failed", True), ran.report.message


def test_a_stack_points_at_the_typescript_line(run):
    helper = "--- trailmaps/shop/tools/help.ts\ninterface A {\n}\nexport function f(a: A) {\n  throw new Error('no');\n}\n"
    ran = run(
        SHOP, helper, tool("go", "f();", before='import { f } from "./help";'), trail("- go:")
    )
    first, *frames = ran.report.message.splitlines()
    assert first == "Error: no"
    assert ["tools/help.ts:4:" in frames[0], "tools/go.ts:4:" in frames[1], len(frames)] == [
        True,
        True,
        2,
    ]
    assert ran.report.position == (6, 11)


def test_recorded_arguments_are_fitted_to_the_types(run):
    calls = "- echo: {text: 007, n: '5', on: True, any: [1.10, 2, null]}\n- echo: {text: 5, n: x}"
    assert [json.loads(said) for said in run(SHOP, ECHO, trail(calls)).said] == [
        {"text": "007", "n": 5, "on": True, "any": ["1.10", 2, None]},
        {"text": "5", "n": "x"},
    ]


def test_only_a_call_that_never_started_is_a_dispatch_failure(run):
    body = f"""
        const calls = [["echo", {{}}], ["echo", {{ text: "", typo: 1 }}], ["exec", {{ argv: 1 }}],
          ["exec", {{ argv: [] }}], ["exec", {{ argv: {python("exit(1)")} }}]];
        const errors = calls.map(([name, args]) => ctx.tools[name](args).catch((e) => e));
        return (await Promise.all(errors)).map((e) => e.dispatchFailed === true);
    """
    assert run_body(run, body).said == ["[true,true,true,false,false]"]


@pytest.mark.parametrize(
    "action",
    [
        "await ctx.tools.inputText({ text: 'a' })",
        "await ctx.tools.wrapper({})",
        "await ctx.tools.runIf({ condition: { tool: { assertWithAi: { prompt: 'a' } } }, then: [] })",
        "ctx.tools.assertWithAi({ prompt: 'not awaited' })",
        "sdk.deltaE2000(1, 2)",
        "sdk.RegionDefaults.minShare",
        "sdk.somethingNewer()",
        "ctx.screen",
        "ctx.host.custom({})",
        "for (;;) await ctx.tools.assertWithAi({ prompt: 'a' }).catch(() => {})",
        "sdk.z.object({})",
        "await new Promise(() => {})",
    ],
)
def test_no_catch_absorbs_what_is_unsupported(run, action):
    wrapper = tool("wrapper", "try { await ctx.tools.assertWithAi({ prompt: 'a' }) } catch {}")
    go = tool(
        "go",
        f"try {{ {action} }} catch {{}} return 'fine';",
        before='import * as sdk from "@trailblaze/scripting";',
    )
    ran = run(SHOP, wrapper, go, trail("- go:"))
    assert (ran.status, ran.report.position) == ("unsupported", (6, 11))


def test_a_subprocess_tool_is_unsupported(run):
    ran = run(SHOP, tool("go", "", spec='{ runtime: "subprocess" }'), trail("- go:"))
    assert (ran.status, "subprocess" in ran.report.message) == ("unsupported", True)


def test_calls_and_logs_happen_in_order(run):
    body = """
        console.log("a", { b: 1 });
        ctx.tools.echo({ text: "1" });
        await Promise.all([ctx.tools.echo({ text: "2" }), ctx.tools.echo({ text: "3" })]);
        ctx.tools.echo({ text: "4" });
    """
    ran = run_body(run, body)
    assert [json.loads(call.message)["text"] for call in ran.calls if call.depth] == list("1234")
    assert ran.logged == ['a {"b":1}']


def test_memory_is_a_snapshot_whose_writes_commit_on_success(run):
    body = """
        ctx.memory.set("mine", "1");
        ctx.memory.setJson("json", { a: 1 });
        ctx.memory.delete("old");
        const seen = await ctx.tools.peek({});
        await ctx.tools.fail({}).catch(() => {});
        return [seen, ctx.memory.keys(), ctx.memory.getJson("json"), ctx.memory.interpolate("${mine}{{no}}")];
    """
    ran = run(
        SHOP,
        tool("go", body),
        tool("peek", "const keys = ctx.memory.keys(); ctx.memory.set('theirs', '2'); return keys;"),
        tool("fail", "ctx.memory.set('lost', '3'); throw 1;"),
        trail("- go:\n- peek:", config="target: shop, memory: {old: x}"),
        secrets={"pin": "8642"},
    )
    assert [json.loads(said) for said in ran.said] == [
        [["old"], ["mine", "json"], {"a": 1}, "1{{no}}"],
        ["theirs", "mine", "json"],
    ]


def test_the_context_describes_the_host_the_device_and_the_target(run):
    body = (
        "return [ctx.host, ctx.device.platform, ctx.device.driverType, ctx.target?.resolveAppId()];"
    )
    host, *rest = json.loads(run_body(run, body, slot="android").said[0])
    assert host["os"] == {"darwin": "macos", "win32": "windows", "linux": "linux"}[sys.platform]
    assert host["arch"] == (
        "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
    )
    assert rest == ["android", "android-ondevice-accessibility", "com.example.shop"]
    assert json.loads(run_body(run, body, slot="web").said[0])[1:] == [
        "web",
        "playwright-native",
        None,
    ]


def test_a_legacy_function_gets_the_raw_context_and_a_client(run):
    legacy = """
        --- trailmaps/shop/tools/old.yaml
        {script: old.js, name: old, inputSchema: {a: {type: string}}}
        --- trailmaps/shop/tools/old.js
        export async function old(args, ctx, client) {
          return (await client.tools.echo({ text: args.a + ctx.memory.b })).text;
        }
    """
    assert run(SHOP, ECHO, legacy, trail("- old: {a: 1}"), memory={"b": "2"}).said == ["12"]


def test_module_state_lasts_until_the_file_is_edited(run, files):
    counter = tool("go", "return ++count;", before="let count = 0;")
    assert run(SHOP, counter, trail("- go:\n- go:"), step=1).said == ["1", "2"]
    assert run(step=1).said == ["3", "4"]
    path = str(files.path("trailmaps/shop/tools/go.ts"))
    assert run(step=1, unsaved={path: files.texts[path].replace("= 0", "= 10")}).said == [
        "11",
        "12",
    ]
    assert run(step=1).said == ["1", "2"]


def test_a_tool_for_another_platform_does_not_start(run):
    ran = run(SHOP, tool("go", "", spec='{ supportedPlatforms: ["ios"] }'), trail("- go:"))
    assert (ran.status, ran.report.message) == ("failed", "`go` does not run on playwright-native")


def test_a_memory_hog_is_stopped_and_the_next_run_works(run):
    ran = run_body(run, "const all = []; for (;;) all.push(new ArrayBuffer(1e7));")
    assert (ran.status, "memory" in ran.report.message) == ("unsupported", True)
    assert run_body(run, "return 1;").status == "passed"


@pytest.mark.parametrize(
    "declared", [{"types": "<{ a: 1 }>"}, {"spec": "SPEC", "before": "const SPEC = {};"}]
)
def test_a_declaration_that_trailblaze_refuses_does_not_pass(run, declared):
    ran = run(SHOP, tool("go", "", **declared), trail("- go:"))
    assert (ran.status, "would not load `go`" in ran.report.message) == ("unsupported", True)
