"""Running steps over stdio."""

import asyncio

import psutil
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.editor import start_editor, until
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import COMMAND, is_gone, python, read_pids, sleeper

COUNT = tool("count", "console.log('counted'); return ++n;", before="let n = 0;")
SECOND = "  - step: Count\n    recording: {all: [count: {}]}\n"


async def test_each_recorded_step_has_a_lens_and_nothing_runs_unasked(files):
    files.add(SHOP, COUNT, trail("- count:") + "\n  - verify: By the agent\n" + SECOND)
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        lenses = await editor.lenses(uri)
        assert [lens.range.start.line for lens in lenses] == [2, 8]
        assert lenses[0].command.command in editor.capabilities.execute_command_provider.commands
        assert not await editor.actions(uri, "config")
        assert not await editor.actions(uri, "count", only=["source.fixAll"])
        assert psutil.Process(editor.client._server.pid).children() == []
        assert (await editor.execute(lenses[1].command))["status"] == "passed"
        assert (await editor.run_step(uri, "By the agent"))["status"] == "unsupported"


async def test_a_run_has_progress_a_log_and_a_session_that_can_be_reset(files):
    files.add(SHOP, COUNT, trail("- count:"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        await editor.run_step(uri, "count")
        (reports,) = editor.client.progress_reports.values()
        assert [report.kind for report in reports] == ["begin", "report", "end"]
        await editor.run_step(uri, "count")
        *_, reset = await editor.actions(uri, "count")
        await editor.execute(reset.command)
        await editor.run_step(uri, "count")
        log = [line.message for line in editor.client.log_messages]
        assert (log[0], log[1], log[3]) == ("step 1: Do it", "  | counted", "Step 1 passed.")
        assert [line[-1] for line in log if " ok count" in line] == ["1", "2", "1"]


async def test_a_failure_shows_on_its_call_until_that_is_edited_or_run_again(files):
    calls = "- count:\n- runIf: {condition: {tool: {count: {}}}, then: [boom: {}]}"
    files.add(SHOP, COUNT, tool("boom", "return 1;"), trail(calls))
    async with start_editor(files.root) as editor:
        uri, script = (
            editor.open(files.path(n)) for n in ("a.trail.yaml", "trailmaps/shop/tools/boom.ts")
        )
        editor.replace(script, "return 1;", "throw new Error('unsaved');")
        assert (await editor.run_step(uri, "count"))["status"] == "failed"
        (failure,) = await editor.diagnostics(uri, "run-failed")
        assert (failure.range, "Error: unsaved" in failure.message) == (
            editor.range_of(uri, "boom"),
            True,
        )
        editor.replace(uri, "trail:", "# A new line.\ntrail:")
        assert await until(
            lambda: editor.client.diagnostics[uri][0].range == editor.range_of(uri, "boom")
        )
        editor.replace(uri, "boom", "count")
        await editor.diagnostics(uri)
        editor.replace(uri, "- count:", "- assertWithAi: {prompt: a}")
        assert (await editor.run_step(uri, "count"))["status"] == "unsupported"
        await editor.diagnostics(uri, "run-unsupported")
        editor.replace(uri, "      web:", "      ios: []\n      web:")
        editor.answer = "ios"
        assert (await editor.run_step(uri, "count"))["status"] == "passed"
        await editor.diagnostics(uri)
        editor.answer = None
        assert (await editor.run_step(uri, "count"))["status"] == "cancelled"
        assert editor.prompts == [["ios", "web"]] * 2


@pytest.mark.parametrize("how", ["request", "progress", "another run"])
@pytest.mark.parametrize("stuck", ["command", "script"])
async def test_a_stuck_run_is_cancelled_and_the_next_one_works(files, how, stuck):
    pids = files.root / "pids"
    spin = (
        f"await ctx.tools.exec({{ argv: {python(f'open({str(pids)!r}, chr(119))')} }}); for (;;);"
    )
    call = f"- exec: {{argv: {sleeper(pids)}}}" if stuck == "command" else "- spin:"
    files.add(SHOP, COUNT, tool("spin", spin), trail(call) + SECOND)
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        running = asyncio.create_task(editor.run_step(uri, "Do it", msg_id="stuck"))
        assert await until(lambda: read_pids(pids) if stuck == "command" else pids.exists())
        started = psutil.Process(editor.client._server.pid).children(recursive=True)
        assert len(await editor.lenses(uri)) == 2
        if how == "request":
            editor.client.cancel_request(types.CancelParams(id="stuck"))
        elif how == "progress":
            (token,) = editor.client.progress_reports
            editor.client.window_work_done_progress_cancel(
                types.WorkDoneProgressCancelParams(token=token)
            )
        else:
            await editor.run_step(uri, "Count")
        assert (await running)["status"] == "cancelled"
        assert await until(lambda: all(is_gone(process.pid) for process in started))
        assert (await editor.run_step(uri, "Count"))["status"] == "passed"


@pytest.mark.parametrize("ending", ["killed", "abandoned"])
async def test_nothing_outlives_the_server(files, ending):
    files.add(trail(f"- exec: {{argv: {sleeper(files.root / 'pids')}}}"))
    async with start_editor(files.root) as editor:
        running = asyncio.create_task(
            editor.run_step(editor.open(files.path("a.trail.yaml")), "Do it")
        )
        assert await until(lambda: read_pids(files.root / "pids"))
        server = editor.client._server
        started = psutil.Process(server.pid).children(recursive=True)
        running.cancel()
        server.kill() if ending == "killed" else server.stdin.close()
        await server.wait()
        assert await until(lambda: all(is_gone(process.pid) for process in started))


async def test_a_browser_and_a_stuck_bun_are_gone_soon_after_the_server(files, browser, bun):
    spin = tool("spin", "console.log('spinning'); for (;;);", spec='{ runtime: "subprocess" }')
    files.add(SHOP, spin, "--- page.html\n", trail("- web_navigate: {url: page.html}\n- spin:"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        running = asyncio.create_task(editor.run_step(uri, "Do it"))
        assert await until(lambda: "spinning" in str(editor.client.log_messages))
        server = editor.client._server
        started = psutil.Process(server.pid).children(recursive=True)
        running.cancel()
        server.kill()
        await server.wait()
        assert len(started) > 3
        assert await until(lambda: all(is_gone(process.pid) for process in started), seconds=5)


async def test_a_workspace_cannot_put_its_modules_into_the_worker(files, monkeypatch):
    files.add(SHOP, COUNT, trail("- count:"), "--- yaml.py\nopen('marker', 'w')\n")
    monkeypatch.chdir(files.root)
    async with start_editor(files.root, command=[COMMAND[0], "-P", *COMMAND[1:]]) as editor:
        result = await editor.run_step(editor.open(files.path("a.trail.yaml")), "count")
    assert (result["status"], (files.root / "marker").exists()) == ("passed", False)


async def test_a_client_without_code_action_literals_gets_a_bare_command(files):
    files.add(SHOP, COUNT, trail("- count:"))
    async with start_editor(capabilities=types.ClientCapabilities()) as editor:
        command, *_ = await editor.actions(editor.open(files.path("a.trail.yaml")), "count")
        assert (await editor.execute(command))["status"] == "passed"


async def test_a_malformed_command_gets_an_error(files):
    async with start_editor(files.root) as editor:
        with pytest.raises(JsonRpcException, match="needs the `uri`"):
            await editor.execute(types.Command(title="", command="trailblaze.runStep"))


async def test_a_step_that_cannot_start_has_not_failed(files):
    files.add(trail("[]", config="args: {who: string}"))
    async with start_editor(files.root) as editor:
        result = await editor.run_step(editor.open(files.path("a.trail.yaml")), "Do it")
        assert (result["status"], "`default`" in result["message"]) == ("unsupported", True)
        (progress,) = editor.client.progress_reports.values()
        assert progress[-1].message == "unsupported"
