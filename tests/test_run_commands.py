"""The commands and notifications that editor plugins are built on, over stdio."""

import asyncio
import json
from contextlib import asynccontextmanager

import psutil
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig

from tests.support.editor import Editor, start_editor, until
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import COMMAND, is_gone, python

SAY = tool(
    "say",
    "console.log(input.pin); return input.it + (ctx.memory.get('seen') ?? '');",
    types="<I>",
    spec='{ sensitiveArgNames: ["pin"] }',
    before="interface I { it: string; pin?: string }",
)
TRAIL = """
--- a.trail.yaml
config: {target: shop, title: Tea, memory: {size: L}, args: {who: string, n: {type: integer, default: 1}}}
trail:
  - step: One 🥾
    recording: {all: [rememberValue: {variable: seen, value: "!"}]}
  - step: Two
    recording:
      all:
        - say: {it: "🥾 {{args.who}} ${size}", pin: "{{pin}}"}
        - runIf: {condition: {tool: {dumpMemory: {}}}, then: [say: {it: inner}]}
  - step: Three
    recording: {all: [assertEquals: {actual: "${seen}", expected: "?"}]}
"""


class Plugin:
    def __init__(self, editor):
        self.editor, self.events, self.sessions = editor, [], []
        # pygls would turn the parameters of a method that it does not know into tuples.
        protocol = editor.client.protocol
        structure = protocol.structure_message

        def keep_ours(message):
            lists = {"trailblaze/run": self.events, "trailblaze/sessions": self.sessions}
            lists.get(message.get("method"), []).append(message.get("params"))
            return structure(message)

        protocol.structure_message = keep_ours

    async def __call__(self, name, **options):
        command = types.Command(title="", command=f"trailblaze.{name}", arguments=[options])
        return await self.editor.execute(command)

    def ended(self, kind, field):
        found = [event[field] for event in self.events if event["kind"] == f"{kind}Ended"]
        self.events.clear()
        return found


@asynccontextmanager
async def start_plugin(files, *sources):
    files.add(SHOP, SAY, TRAIL, *sources)
    async with start_editor(files.root) as editor:
        yield Plugin(editor), editor.open(files.path("a.trail.yaml"))


def as_json(span):
    return {end: {"line": at.line, "character": at.character} for end, at in (("start", span.start), ("end", span.end))}  # fmt: skip


async def test_each_way_to_run_picks_its_steps(files):
    async with start_plugin(files) as (send, uri):
        titles = [action.title for action in await send.editor.actions(uri, "say: {it: inner")]
        assert [title for title in titles if title.startswith("Run")] == [
            "Run this step…", "Run this call…", "Run up to here…", "Run from here…", "Run the whole trail…",
        ]  # fmt: skip
        given = {"uri": uri, "args": {"who": "Bo", "n": 2}}
        for name, steps in (
            ("runToStep", [1, 2]),
            ("runFromStep", [2, 3]),
            ("runTrail", [1, 2, 3]),
        ):
            await send(name, step=2, **given)
            assert send.ended("step", "step") == steps
        position = as_json(send.editor.range_of(uri, "inner"))["start"]
        await send("runCall", position=position, **given)
        assert send.ended("call", "message") == ["inner!"]
        await send("runStep", position=position, memory={"size": "S"}, **given)
        assert send.ended("call", "message")[0] == "🥾 Bo S!"


async def test_a_run_tells_of_each_step_and_call_and_of_no_secret(files):
    async with start_plugin(files) as (send, uri):
        options = {"args": {"who": "Bo"}, "secrets": {"pin": "planted-1"}, "quiet": True}
        result = await send("runFromStep", uri=uri, step=2, id="mine", **options)
        failing = as_json(send.editor.range_of(uri, "assertEquals"))
        assert [result[key] for key in ("id", "status", "step", "range")] == [
            "mine",
            "failed",
            3,
            failing,
        ]
        assert [event["kind"] for event in send.events if event["kind"] != "log"][-5:] == [
            "stepStarted", "callStarted", "callEnded", "stepEnded", "runEnded",
        ]  # fmt: skip
        call = send.events[-3]
        assert (call["range"], call["status"], call["step"]) == (failing, "failed", 3)
        assert call["milliseconds"] == sum(
            call["timing"][part] for part in ("setup", "wait", "action")
        )
        await send.editor.diagnostics(uri, "run-failed")
        client = send.editor.client
        told = (
            send.events,
            send.sessions,
            client.log_messages,
            client.diagnostics,
            client.progress_reports,
        )
        assert "planted" not in repr(told) and "{{pin}}" in repr(told)
        assert client.messages == []


async def test_a_trail_describes_what_it_needs_and_runs_without_being_open(files):
    async with start_plugin(files, trail("- say: {it: a}").replace("a.trail", "b.trail")) as (
        send,
        uri,
    ):
        described = await send("describe", uri=uri)
        assert [(arg["name"], arg["required"]) for arg in described["args"]] == [
            ("who", True),
            ("n", False),
        ]
        assert sorted(tuple(entry.values()) for entry in described["memory"]) == [
            ("pin", None, True, [2]), ("seen", "step", False, [2, 3]), ("size", "config", False, [2]),
        ]  # fmt: skip
        assert [(s["step"], s["devices"], len(s["calls"])) for s in described["steps"]] == [
            (1, ["web"], 1), (2, ["web"], 4), (3, ["web"], 1),
        ]  # fmt: skip
        _, closed = await send("listTrails")
        assert (await send("runTrail", **closed))["status"] == "passed"
        files.add(trail("- nope: {}").replace("a.trail", "b.trail"))
        assert (await send("runTrail", **closed))["range"]["start"] == {"line": 5, "character": 10}
        assert (await send("sessions"))["sessions"] == []


@pytest.mark.parametrize(
    ("memory", "calls", "secret"),
    [
        ("", "say: {it: '{{args.a}}', pin: '{{ args.b }}'}", ["b"]),
        ("", "runIf: {condition: {tool: {say: {it: x, pin: 'x${args.a.pin}'}}}, then: []}", ["a"]),
        ("k: '{{args.a}}'", "say: {it: x, pin: '${k}'}", ["a", "k"]),
        ("", "rememberValue: {variable: k, value: '{{args.a}}'}, say: {pin: '${k}'}", ["a", "k"]),
        ("", "say: {it: '{{args.a}}', pin: '{{args.c}}'}", ["c", "spare"]),
    ],
)
async def test_what_feeds_a_sensitive_argument_is_secret(files, memory, calls, secret):
    args = "{a: string, b: string, c: {type: string, default: '{{spare}}'}}"
    source = trail(f"[{calls}]", config=f"target: shop, memory: {{{memory}}}, args: {args}")
    async with start_plugin(files, source) as (send, uri):
        described = await send("describe", uri=uri)
        inputs = [*described["args"], *described["memory"]]
        assert [each.get("name") or each["key"] for each in inputs if each["secret"]] == secret


async def test_a_tool_runs_from_its_file_alone_or_in_a_trails_session(files):
    async with start_plugin(files) as (send, uri):
        script = send.editor.open(files.path("trailmaps/shop/tools/say.ts"))
        (lens,) = [
            each
            for each in await send.editor.lenses(script)
            if each.command.title == "Run this tool…"
        ]
        (described,) = (await send("describe", uri=script))["tools"]
        assert as_json(lens.range) == described["range"] and described["memory"] == ["seen"]
        assert [(arg["required"], arg["secret"]) for arg in described["args"]] == [
            (True, False),
            (False, True),
        ]
        assert "`it`" in (await send.editor.execute(lens.command))["message"]
        await send("runStep", uri=uri, step=1, args={"who": "Bo"})
        assert (await send("runTool", uri=script, args={"it": "a"}))["message"] == "a"
        assert (await send("runTool", uri=script, args={"it": "a"}, trail=uri))["message"] == "a!"


@pytest.mark.parametrize("ending", ["reset", "closed", "idle", "stopped"])
async def test_a_session_runs_its_cleanups_as_it_ends(files, ending):
    marker = files.root / "cleaned"
    undo = python(f"open({str(marker)!r}, 'w')")
    go = tool("go", f"await ctx.session.addCleanup((t) => t.exec({{ argv: {undo} }}));")
    settings = (
        f"--- trailblaze-lsp.yaml\nsessions: {{idle_minutes: {0.005 if ending == 'idle' else 5}}}\n"
    )
    steps = trail("- go:") + "  - {step: Wait, recording: {web: [sleep: {durationMs: 60000}]}}\n"
    async with start_plugin(files, go, settings, steps) as (send, uri):
        await send("runStep", uri=uri, step=1)
        (session,) = send.sessions[-1]["sessions"]
        assert (session["uri"], session["device"], session["running"]) == (uri, "web", False)
        (worker,) = psutil.Process(send.editor.client._server.pid).children()
        if ending == "reset":
            await send("resetSession", uri=uri)
        elif ending == "closed":
            send.editor.close(uri)
        elif ending == "stopped":
            running = asyncio.create_task(send("runStep", uri=uri, step=2))
            await until(lambda: send.events[-1].get("tool") == "sleep")
            await send("stop")
            assert (await running)["status"] == "cancelled"
        assert await until(lambda: marker.exists() and is_gone(worker.pid))
        assert send.sessions[-1]["sessions"] == []


async def test_the_next_run_works_after_a_worker_is_killed_or_stuck(files):
    settings = "--- trailblaze-lsp.yaml\nscripts: {busy_seconds: 0.1}\n"
    kill = python("import os, psutil; psutil.Process(os.getppid()).kill()")
    calls = ("spin: {}", f"exec: {{argv: {kill}}}", "say: {it: a}")
    steps = trail("[]") + "".join(
        f"  - {{step: s, recording: {{web: [{call}]}}}}\n" for call in calls
    )
    async with start_plugin(files, settings, tool("spin", "for (;;);"), steps) as (send, uri):
        stuck, killed, last = [await send("runStep", uri=uri, step=step) for step in (2, 3, 4)]
        assert ("without a call" in stuck["message"], "ended" in killed["message"]) == (True, True)
        assert [result["status"] for result in (stuck, killed, last)] == ["unsupported"] * 2 + [
            "passed"
        ]
        assert send.ended("step", "status") == ["unsupported"] * 2 + ["passed"]


async def test_a_command_that_reads_input_and_floods_output_leaves_the_protocol_alone(files):
    flood = python("import sys; sys.stdin.read(); print('x' * 50_000_000)")
    async with start_plugin(files, trail(f"- exec: {{argv: {flood}}}")) as (send, uri):
        result = await send("runStep", uri=uri, step=1)
        assert (result["status"], "bytes of output" in result["message"]) == ("unsupported", True)
        assert len(repr(send.events)) < 10_000 and await send.editor.lenses(uri)


async def test_an_untrusted_workspace_is_checked_and_never_run(files):
    marker = files.root / "marker"
    mark = python(f"open({str(marker)!r}, 'w')")
    go = tool("go", f"await ctx.tools.exec({{ argv: {mark} }});")
    files.add(SHOP, go, trail("- go:\n- nope: {}"))
    client = await ClientServerConfig(server_command=COMMAND).start()
    send = Plugin(Editor(client))
    options = {
        "capabilities": types.ClientCapabilities(),
        "initialization_options": {"trusted": False},
    }
    await client.initialize_session(types.InitializeParams(**options))
    uri = send.editor.open(files.path("a.trail.yaml"))
    await send.editor.diagnostics(uri, "unknown-tool")
    for name in ("runStep", "runCall", "runToStep", "runFromStep", "runTrail", "runTool"):
        result = await send(name, uri=uri, position={"line": 5, "character": 10})
        assert (result["status"], "not trusted" in result["message"]) == ("unsupported", True)
    assert (marker.exists(), psutil.Process(client._server.pid).children()) == (False, [])
    await client.shutdown_session()
    await client.stop()


async def test_a_malformed_option_is_refused_without_being_repeated(files):
    async with start_plugin(files) as (send, uri):
        for options in (
            {"secrets": "planted"},
            {"host": {"os": "planted"}},
            {"position": {"line": -1}},
        ):
            with pytest.raises(JsonRpcException, match=next(iter(options))) as refusal:
                await send("runStep", uri=uri, step=1, **options)
            assert "planted" not in json.dumps(vars(refusal.value))
