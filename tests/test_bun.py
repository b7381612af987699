"""Tools that run in real bun."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import cli, eventually, is_gone

pytestmark = pytest.mark.usefixtures("bun")

SUBPROCESS = '{ runtime: "subprocess" }'
SAY = tool("say", "return input.it;", types="<I>", before="interface I { it: unknown }")
NAMESPACE = "namespace N { export const a = 1 }\n"


def in_bun(run, body, call="- go:", *, spec=SUBPROCESS, more="", step=None, **declared):
    return run(SHOP, SAY, tool("go", body, spec=spec, **declared), more, trail(call), step=step)


def test_a_subprocess_has_node_the_environment_and_calls_back(run):
    body = """
        console.log("a", 1);
        process.stdout.write("raw\\n");
        await new Promise((resolve) => setTimeout(resolve, 1));
        const said = await Promise.all([1, 2, 3].map((it) => ctx.tools.say({ it })));
        const failure = await ctx.tools.nope({}).catch((e) => e.dispatchFailed);
        ctx.memory.set("kept", "yes");
        ctx.tools.say({ it: "not awaited" });
        const { TRAILBLAZE_DEVICE_PLATFORM: platform, TRAILBLAZE_TOOLSET_FILE: file } = process.env;
        return [said, failure, platform, basename(file)];
    """
    calls = '- go:\n- say: {it: "${kept}"}'
    ran = in_bun(run, body, calls, before='import { basename } from "node:path";')
    assert ran.said == ['[["1","2","3"],true,"WEB","go.ts"]', "yes"]
    assert [call.message for call in ran.calls if call.depth][-1] == "not awaited"
    assert sorted(ran.logged) == ["a 1", "raw"]
    assert ran.calls[-2].timing.setup > 0


@pytest.mark.parametrize("options", [{}, {"spec": "", "before": NAMESPACE.strip()}])
@pytest.mark.parametrize("line", ["throw new Error('no');", "await ctx.tools.nope({});"])
def test_a_stack_points_at_the_typescript_line(run, line, options):
    ran = in_bun(run, f"type A = {{\n}};\n{line}", **options)
    _, frame = ran.report.message.splitlines()
    assert (ran.status, "trails/config/trailmaps/shop/tools/go.ts:6:" in frame) == ("failed", True)


def test_one_process_lasts_until_a_file_changes_or_the_session_ends(run, files):
    helper = "--- trailmaps/shop/tools/help.ts\nexport const word = 'disk';\n"
    before = 'import { word } from "./help";'
    said = [in_bun(run, "return [process.pid, word];", more=helper, before=before, step=1).said]
    path = str(files.path("trailmaps/shop/tools/help.ts"))
    said += [run(step=1).said, run(step=1, unsaved={path: "export const word = 'buffer';"}).said]
    said += [run(helper.replace("disk", "saved"), step=1, is_last=True).said]
    pids, words = zip(*(json.loads(text) for (text,) in said), strict=True)
    assert (words, len(set(pids))) == (("disk", "disk", "buffer", "saved"), 3)
    assert eventually(lambda: all(map(is_gone, pids)))


def test_a_subprocess_may_call_itself_but_not_without_end(run):
    body = "return input.n ? 1 + Number(await ctx.tools.go({ n: input.n - 1 })) : 0;"
    declared = {"types": "<I>", "before": "interface I { n: number }"}
    assert in_bun(run, body, "- go: {n: 3}", **declared).said == ["3"]
    assert "at most 16 deep" in run(trail("- go: {n: 30}")).report.message
    assert "must be a number" in run(trail("- go: {n: x}")).report.message
    assert "wrong type" in run(trail('- go: {n: "${n}"}'), memory={"n": "1"}).report.message
    assert "needs the argument `n`" in run(trail("- go: {}")).report.message


@pytest.mark.parametrize(
    ("rule", "given", "status", "said"),
    [
        ("default: 3", "{}", "passed", '{"n":3}'),
        ("minimum: 3", "{n: 2}", "failed", "at least 3"),
        ("minimum: 3", "{n: '5'}", "passed", '{"n":5}'),
        ("multipleOf: 3", "{n: 2}", "unsupported", "multipleOf"),
    ],
)
def test_an_input_schema_is_enforced(run, rule, given, status, said):
    schema = f'{{ type: "object", properties: {{ n: {{ type: "number", {rule} }} }} }}'
    spec = f'{{ runtime: "subprocess", inputSchema: {schema} }}'
    ran = in_bun(run, "return input;", f"- go: {given}", spec=spec)
    assert (ran.status, said in ran.said[0]) == (status, True), ran.said


@pytest.mark.parametrize(
    ("field", "status"),
    [
        ("string | number", "unsupported"),
        ("1 | 2", "unsupported"),
        ("I[]", "unsupported"),
        ("boolean | undefined", "passed"),
        ("'a' | 'b'", "passed"),
        ("string | { b: number }", "passed"),
    ],
)
def test_some_input_types_keep_a_subprocess_from_starting(run, field, status):
    ran = in_bun(run, "", types="<I>", before=f"interface I {{ a?: {field} }}")
    assert ran.status == status, ran.report.message


REGISTERED = """
    --- trailmaps/shop/tools/old.yaml
    {script: old.ts, name: old, runtime: subprocess}
    --- trailmaps/shop/tools/old.ts
    import { trailblaze, z } from "@trailblaze/scripting";
    trailblaze.tool("old", { inputSchema: SCHEMA }, async (args, ctx, client) => {
      ctx.logger.info("hello", { a: 1 });
      const text = `${await client.tools.say({ it: args.n })} ${ctx.memory.get("m")}`;
      return { content: [{ type: "text", text }] };
    });
    await trailblaze.run();
"""


def test_a_tool_may_register_itself_by_name(run):
    ran = run(
        SHOP, SAY, REGISTERED.replace("SCHEMA", "{}"), trail("- old: {n: 1}"), memory={"m": "x"}
    )
    assert (ran.said, ran.logged) == (["1 x"], ['info: hello {"a":1}'])


def test_zod_comes_from_the_workspace(run, files, node_modules):
    ran = run(
        SHOP, SAY, REGISTERED.replace("SCHEMA", "{ n: z.number().default(4) }"), trail("- old:")
    )
    assert (ran.status, "bun add zod" in ran.report.message) == ("unsupported", True)
    if not (node_modules / "zod").exists():
        pytest.skip("tests/programs has no zod")
    shutil.copytree(node_modules / "zod", files.root / "node_modules/zod")
    assert run().said == ["4 undefined"]
    assert "invalid arguments: n:" in run(trail("- old: {n: x}")).report.message


def test_web_evaluate_takes_a_function_only_in_a_subprocess(run, browser):
    calls = "- web_navigate: {url: page.html}\n- go:"
    body = "return ctx.tools.web_evaluate((a: number) => document.title + a, 1);"
    assert in_bun(run, body, calls, more="--- page.html\n<title>T</title>").said[1] == "T1"
    assert in_bun(run, body, calls, spec="").status == "failed"


@pytest.mark.parametrize(
    ("body", "before", "status", "said"),
    [
        ("process.exit(4);", "", "unsupported", "bun exited with code 4"),
        ("await ctx.tools.assertWithAi({ prompt: 'a' }).catch(() => {});", "", "unsupported", "model"),
        ("try { ctx.screen } catch {}", "", "unsupported", "`ctx.screen`"),
        ("a();", 'import { a } from "not-installed";', "unsupported", "bun install"),
        ("a();", 'import { a } from "@trailblaze/scripting";', "unsupported", "@trailblaze/scripting"),
        ("a();", 'import { a } from "./gone";', "failed", "./gone"),
        ("", "const a = ;", "failed", "go.ts:2"),
    ],
)  # fmt: skip
def test_what_goes_wrong_in_bun_is_told_apart(run, body, before, status, said):
    ran = in_bun(run, body, before=before)
    assert (ran.status, said in ran.report.message) == (status, True), ran.report.message


def test_an_endless_subprocess_is_stopped_and_the_next_run_works(run, files, bun):
    files.write("trailblaze-lsp.yaml", f"scripts: {{bun: '{bun}', timeout_seconds: 0.5}}")
    ran = in_bun(run, "console.log(process.pid); for (;;);")
    assert (ran.status, is_gone(int(ran.logged[0]))) == ("unsupported", True)
    assert in_bun(run, "").status == "passed"


def test_a_tool_that_only_borrows_bun_gets_nothing_that_quickjs_lacks(run):
    package = "--- node_modules/twice/index.js\nmodule.exports = (n) => n * 2;\n"
    body = "return [twice(2), typeof setTimeout, typeof process, typeof URL, typeof console.debug];"
    ran = in_bun(run, body, spec="", more=package, before='import twice from "twice";')
    assert json.loads(ran.said[0]) == [4, *["undefined"] * 4]
    for before in ('import fs from "node:fs"; fs;', "await 1;"):
        assert in_bun(run, "", spec="", before=NAMESPACE + before).status == "failed"


def test_a_secret_written_in_pieces_stays_hidden(run):
    body = """
        writeSync(1, input.pin.slice(0, 4));
        await ctx.tools.say({ it: 1 });
        writeSync(2, input.pin.slice(4) + "\\n");
        console.log(`${input.pin.slice(0, 2)}\\x1b[1m${input.pin.slice(2)}`);
    """
    before = 'import { writeSync } from "node:fs"; interface I { pin: string }'
    go = tool("go", body, spec=SUBPROCESS, types="<I>", before=before)
    ran = run(SHOP, SAY, go, trail('- go: {pin: "${pin}"}'), secrets={"pin": "hunter22"})
    assert ran.logged == ["{{pin}}", "{{pin}}"]


def test_trailblazes_own_subprocess_tool_runs_unmodified(files, upstream):
    (source,) = upstream.glob("examples/android-sample-app/**/sampleapp_writeArtifact.yaml")
    files.add(SHOP)
    for name in (source.name, "sampleapp_writeArtifact.js"):
        files.write(f"trailmaps/shop/tools/{name}", source.with_name(name).read_text("utf-8"))
    arguments = "sampleapp_writeArtifact", "--target", "shop", "--args", '{"contents": "hi"}'
    done = cli("tool", *arguments, cwd=files.root, env=os.environ | {"TMPDIR": str(files.root)})
    assert Path(done.stdout.strip().removeprefix("Wrote 2 bytes to ")).read_text() == "hi"


NAP = "await new Promise((resolve) => setTimeout(resolve, 50));"
REJECT = "Promise.reject(new Error('stray'));"
THROW_LATER = "setTimeout(() => { throw new Error('stray') }, 10);"


@pytest.mark.parametrize("body", [REJECT, REJECT + NAP, THROW_LATER + NAP])
def test_an_error_that_nothing_catches_fails_the_call_and_the_next_run_works(run, body):
    ran = in_bun(run, f"if (ctx.memory.get('crash')) {{ {body} }}", step=1)
    assert ran.status == "passed"
    ran = run(step=1, memory={"crash": "yes"})
    assert (ran.status, "Error: stray" in ran.report.message) == ("failed", True), ran.report
    assert "go.ts:4" in ran.report.message
    assert run(step=1, memory={"crash": ""}).status == "passed"


@pytest.mark.parametrize(
    "first",
    ["- go:\n- sleep: {durationMs: 300}", "- runIf: {condition: {tool: {go: {}}}, then: []}"],
)
def test_a_subprocess_that_died_stays_dead_for_the_run(run, first):
    dies = THROW_LATER if "sleep" in first else REJECT
    body = f"if (!existsSync('ran')) {{ writeFileSync('ran', ''); {dies} }}"
    before = 'import { existsSync, writeFileSync } from "node:fs";'
    ran = in_bun(run, body, f"{first}\n- go:", before=before)
    assert (ran.status, "Error: stray" in ran.report.message) == ("failed", True), ran.report


def test_a_stray_rejection_is_survived_with_a_handler_or_under_quickjs_rules(run):
    handler = "process.on('unhandledRejection', () => {});"
    assert in_bun(run, REJECT + NAP, before=handler).status == "passed"
    assert in_bun(run, REJECT, spec="", before=NAMESPACE).status == "passed"


@pytest.mark.parametrize(
    "secret", ["""it's "hidden" `here`""", "hidden\x01\\word", "hidden" * 2000], ids=len
)
def test_a_secret_stays_hidden_in_what_the_console_makes_of_it(run, secret):
    go = tool(
        "go",
        "console.log(input);",
        spec=SUBPROCESS,
        types="<I>",
        before="interface I { pin: string }",
    )
    ran = run(SHOP, go, trail('- go: {pin: "${pin}"}'), secrets={"pin": secret})
    assert ("{{pin}}" in ran.logged[0], "hidden" in repr(ran)) == (True, False)


def test_a_thrown_null_is_explained(run):
    ran = in_bun(run, "throw null;")
    assert (ran.status, "threw `null`" in ran.report.message) == ("failed", True)
