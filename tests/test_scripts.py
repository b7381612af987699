"""Scripted tools, run in a real worker."""

import json
import platform
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import python
from tests.support.site import serving
from trailblaze_lsp.executor.client import Worker

IMPORT = 'import { %s } from "@trailblaze/scripting";'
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
    assert (ran.status, "ran out of memory" in ran.report.message) == ("unsupported", True)
    assert run_body(run, "return 1;").status == "passed"


def test_a_thrown_null_is_not_blamed_on_memory_alone(run):
    ran = run_body(run, "throw null;")
    assert (ran.status, "threw `null`" in ran.report.message) == ("unsupported", True)
    ran = run_body(run, "throw 'null';")
    assert (ran.status, ran.report.message) == ("failed", "null")


@pytest.mark.parametrize(
    "declared", [{"types": "<{ a: 1 }>"}, {"spec": "SPEC", "before": "const SPEC = {};"}]
)
def test_a_declaration_that_trailblaze_refuses_does_not_pass(run, declared):
    ran = run(SHOP, tool("go", "", **declared), trail("- go:"))
    assert (ran.status, "would not load `go`" in ran.report.message) == ("unsupported", True)


def test_a_legacy_function_has_no_tools_on_its_raw_context(run):
    legacy = """
        --- trailmaps/shop/tools/old.yaml
        {script: old.js, name: old}
        --- trailmaps/shop/tools/old.js
        export const old = (args, ctx) => ctx.tools.echo({ text: "a" });
    """
    assert run(SHOP, ECHO, legacy, trail("- old:")).report.message.startswith("TypeError")


def test_a_call_has_ended_when_it_returns_its_promise(run):
    body = (
        'ctx.tools.echo({ text: "1" }); return (await ctx.history.toolCalls())[0].calls[0].outcome;'
    )
    assert json.loads(run_body(run, body).said[0])["success"] is True


def test_the_data_of_a_tool_error_travels_with_the_failure(run):
    fail = tool(
        "fail", "throw new ToolError('no', { data: { code: 'x' } });", before=IMPORT % "ToolError"
    )
    ran = run(SHOP, fail, trail("- fail:"))
    assert (ran.report.message.partition("\n")[0], ran.report.result) == (
        "ToolError: no",
        {"code": "x"},
    )
    assert run_body(run, "return ctx.tools.fail({}).catch((e) => e.data.code);").said == ["x"]


def test_history_is_a_tree_with_secrets_hidden(run):
    login = tool(
        "login",
        "await ctx.tools.echo({ text: 'in' });",
        types="<I>",
        spec='{ sensitiveArgNames: ["pin"] }',
        before="interface I { pin: string; note: string }",
    )
    body = """
        await ctx.tools.assertEquals({ actual: "a", expected: "b" }).catch(() => {});
        const [head] = await ctx.history.toolCalls("trailhead");
        const text = formatToolCalls(await ctx.history.toolCalls("trail")).replace(/\\d\\.\\ds/g, "T");
        return [head.args, head.rawArgs, head.calls.map((call) => call.name), text];
    """
    steps = """
        --- a.trail.yaml
        config: {target: shop}
        trailhead: {step: a, recording: {all: {login: {pin: "8642", note: "${who} ${key}"}}}}
        trail: [{step: b, recording: {all: [go: {}]}}]
    """
    go = tool("go", body, before=IMPORT % "formatToolCalls")
    ran = run(SHOP, ECHO, login, go, steps, memory={"who": "Bo"}, secrets={"key": "hunter2"})
    assert json.loads(ran.said[1]) == [
        {"pin": "<redacted>", "note": "Bo {{key}}"},
        {"pin": "<redacted>", "note": "${who} ${key}"},
        ["echo"],
        "… go()  running\n  ✗ assertEquals(actual: \"a\", expected: \"b\")  T  expected 'b', but got 'a'",
    ]


def test_conditional_actions_go_by_one_snapshot_and_check_their_work(run, browser):
    body = """
        const [offer, other] = ["Offer", "Other"].map((name) => selectors.web({ ariaNameRegex: name }));
        const entry = (id, action) => ({
          id, action, condition: (s) => s.visible(offer), postcondition: (s) => !s.visible(offer) });
        const before = await captureViewHierarchy(ctx, [offer]);
        const stuck = await runConditionalActions(ctx, [entry("idle", async () => {})], before).catch((e) => e);
        const done = await runConditionalActions(ctx, [entry("close", () => ctx.tools.web_click({ ref: "button" }))], before);
        const again = await runConditionalActions(ctx, [entry("close")], await captureViewHierarchy(ctx, [offer]));
        let unlisted;
        try { before.find(other) } catch { unlisted = "threw" }
        return [stuck instanceof ConditionalActionFailedError, stuck.conditionalActionId, done, again, unlisted];
    """
    names = "selectors, captureViewHierarchy, runConditionalActions, ConditionalActionFailedError"
    page = "--- page.html\n<button onclick='this.remove()'>Offer</button>\n"
    calls = trail("- web_navigate: {url: page.html}\n- go:")
    ran = run(SHOP, page, tool("go", body, before=IMPORT % names), calls)
    assert ran.status == "passed", ran.report.message
    assert json.loads(ran.said[1]) == [
        True,
        "idle",
        {"handled": ["close"]},
        {"handled": []},
        "threw",
    ]


def test_a_script_cannot_judge_a_page_that_no_step_opened(run, browser):
    go = tool("go", "await ctx.tools.web_verifyTextVisible({ text: 'Error' }).catch(() => {});")
    steps = trail("- web_navigate: {url: page.html}") + "  - {step: b, recording: {web: [go: {}]}}"
    ran = run(SHOP, go, steps, step=2)
    assert (ran.status, "no page" in ran.report.message) == ("unsupported", True)


def test_the_sdk_has_its_plain_helpers(run):
    body = """
        const meta = { trailblaze: { sessionId: "s", invocationId: "i", device: { platform: "ios" }, memory: { a: "1" } } };
        const tools = { ios_simctl: async () => ({ exitCode: 3, stderr: "no ", timedOut: false }) };
        const error = await simctlOrThrow(tools, ["boot"]).catch((e) => e);
        const key = trailblaze.deviceClassifier((device) => [...device.key, "x"])({ key: ["ios"] });
        return [fromMeta(meta).memory.get("a"), fromMeta({}), error.message, error.data.code, key, memoryKeys.shop.cart];
    """
    ran = run(
        SHOP,
        tool("go", body, before=IMPORT % "fromMeta, simctlOrThrow, memoryKeys"),
        trail("- go:"),
    )
    assert json.loads(ran.said[0]) == [
        "1",
        None,
        "simctl boot exited 3: no",
        "simctl_failed",
        ["ios", "x"],
        "cart",
    ]


def test_host_functions_are_python_and_cannot_take_a_reserved_name(run):
    sources = """
        --- trailblaze-lsp.yaml
        scripts: {host_functions: {double: "host.py:double", os: "host.py:double", lost: "host.py:lost"}}
        --- host.py
        def double(args):
            print("doubling")
            return {"n": args["n"] * 2}
    """
    body = "return [await ctx.host.double({ n: 2 }), typeof ctx.host.os, await ctx.host.double({}).catch((e) => e.message)];"
    ran = run_body(run, body, sources)
    assert json.loads(ran.said[0]) == [{"n": 4}, "string", "ctx.host.double failed: KeyError: 'n'"]
    assert ("`os` is skipped" in ran.logged[0], ran.logged[1]) == (True, "doubling")
    assert run_body(run, "await ctx.host.lost({}).catch(() => {});").status == "unsupported"


class Echoing(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        status = int(self.path[1:4])
        said = json.dumps([self.command, self.path, self.headers.get("x-a"), body]).encode()
        self.send_response(status)
        self.send_header("Location", "/200")
        self.send_header("Content-Length", str(len(said)))
        self.end_headers()
        self.wfile.write(said)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def test_fetch_follows_redirects_and_rejects_only_without_an_answer(run):
    with ThreadingHTTPServer(("127.0.0.1", 0), Echoing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        base = f"const base = 'http://127.0.0.1:{server.server_port}';"
        body = """
            const post = async (path) => (await fetch(base + path, { method: "post", headers: { "x-a": 1 }, body: "é" })).json();
            const missing = await fetch(base + "/404?q=é 1");
            return [await post("/307"), await post("/302"), missing.ok, missing.status, missing.headers.get("LOCATION"),
              (await missing.json())[1], await fetch("file:///a").catch((e) => e.name)];
        """
        ran = run_body(run, base + body)
        server.shutdown()
    assert json.loads(ran.said[0]) == [
        ["POST", "/200", "1", "é"], ["GET", "/200", "1", ""], False, 404, "/200", "/404?q=%C3%A9%201", "TypeError",
    ]  # fmt: skip
    assert run_body(run, base + "await fetch(base);").report.message.startswith(
        "TypeError: fetch failed"
    )


@pytest.mark.parametrize(
    ("loop", "limit", "keeps_worker"),
    [
        ("for (;;);", "busy_seconds", False),
        ("for (;;) await 1;", "busy_seconds", True),
        ("for (;;) await ctx.tools.sleep({ durationMs: 100 }).catch(() => {});", "timeout_seconds", True),
    ],
)  # fmt: skip
def test_an_endless_script_is_stopped_with_its_output_kept(run, loop, limit, keeps_worker):
    settings = f"--- trailblaze-lsp.yaml\nscripts: {{{limit}: 0.2}}\n"
    with closing(Worker()) as worker:
        ran = run_body(run, f"console.log('before'); {loop}", settings, using=worker)
        assert (ran.status, ran.logged, ran.report.position) == ("unsupported", ["before"], (6, 11))
        assert (limit in ran.report.message, worker.is_alive) == (True, keeps_worker)
        assert not keeps_worker or run_body(run, "", using=worker).status == "passed"


@pytest.mark.parametrize("init", ["method: input.it", "headers: { a: input.it }"])
def test_a_refused_fetch_does_not_show_a_secret_in_capitals_or_as_bytes(run, files, init):
    with serving(files.root) as origin:
        go = tool(
            "go",
            f"await fetch('{origin}', {{ {init} }});",
            types="<I>",
            before="interface I { it: string }",
        )
        ran = run(SHOP, go, trail('- go: {it: "${pin}"}'), secrets={"pin": "hidden é\nhidden'\"a"})
    assert ("{{pin}}" in ran.report.message, "hidden" in repr(ran).lower()) == (True, False)
