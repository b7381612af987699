"""What `run` and `tool` print, and their flags."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest

from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import COMMAND, cli, python

AWKWARD = "[red]<a href='x'>]]> & \\u001b[2J\\u0000\\uffff"
SHOUT = tool("shout", f'console.log("{AWKWARD}"); throw new Error("{AWKWARD}");')
HOST = tool("host", "return ctx.host;")


def test_junit_has_a_case_for_each_step_and_keeps_text_as_text(files):
    files.add(SHOP, SHOUT, trail("[]") + '  - {step: "<b> & é", recording: {web: [shout: {}]}}')
    files.write("b.trail.yaml", "trail: [{step: Agent}]")
    files.write("c.trail.yaml", "config: {skip: {all: Later}}\ntrail: [{step: a}]")
    files.write("d.trail.yaml", "trail: [")
    done = cli("run", ".", "--format", "junit", cwd=files.root)
    root = ElementTree.fromstring(done.stdout)
    cases = [
        (c.get("name"), [m.tag for m in c if m.tag != "system-out"]) for c in root.iter("testcase")
    ]
    assert cases == [
        ("step 1: Do it", []),
        ("step 2: <b> & é", ["failure"]),
        ("step 1: Agent", ["error"]),
        ("trail", ["skipped"]),
        ("trail", ["failure"]),
    ]
    assert [root.get(count) for count in ("tests", "failures", "errors", "skipped")] == list("5211")
    assert root.find(".//failure").get("message") == "Error: [red]<a href='x'>]]> & \ufffd"
    assert done.returncode == 1


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_a_terminal_shows_the_running_call_and_takes_no_markup_from_it(files):
    import pty

    files.add(SHOP, SHOUT, trail("- sleep: {durationMs: 400}\n- shout:"))
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen([*COMMAND, "run", "."], cwd=files.root, stdout=theirs, env=environment):
        os.close(theirs)
        shown = b""
        while b": failed: " not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert b" sleep\x1b[2m 0." in shown and b"[red]<a href" in shown and b"\x1b[2J" not in shown


def test_rich_is_imported_only_for_a_terminal(files):
    files.add(trail("[]"))
    done = cli("run", ".", cwd=files.root, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert (done.returncode, " rich" in done.stderr) == (0, False)


@pytest.mark.parametrize(
    ("flags", "host"),
    [
        ("--host-os windows --host-arch arm64", {"os": "windows", "arch": "arm64"}),
        ("--host-os macos --host-arch other", {"os": "macos", "arch": None}),
        ("--on-device -d android", {"os": None, "arch": None}),
    ],
)
def test_a_tool_runs_from_its_file_as_on_another_host(files, flags, host):
    files.add(SHOP, HOST)
    done = cli("tool", files.path("trailmaps/shop/tools/host.ts"), *flags.split(), cwd=files.root)
    assert json.loads(done.stdout) == host


def test_no_device_has_a_tool_that_requires_the_host(files):
    files.add(SHOP, tool("go", "", spec="{ requiresHost: true }"), trail("- go:", "android"))
    assert [
        cli("run", ".", *flags, cwd=files.root).returncode for flags in ([], ["--on-device"])
    ] == [0, 1]


def test_args_come_from_a_file_and_then_from_flags(files):
    config = "args: {a: string, b: integer, c: object}"
    call = '- assertEquals: {actual: "${args.a} ${args.b} ${args.c.d}", expected: 1.10 3 x}'
    files.add(trail(call, config=config), "--- args.yaml\n{a: 1.10, b: 2, c: {d: x}}")
    assert (
        cli("run", ".", "--args-file", "args.yaml", "--arg", "b=3", cwd=files.root).returncode == 0
    )


@pytest.mark.parametrize("form", ["text", "json", "junit"])
def test_a_planted_secret_is_in_no_report(files, form):
    echo = python("import sys; print(sys.argv[1]); exit(1)")[:-1] + ', "${pin}"]'
    leak = f"""
        await ctx.session.addCleanup((t) => t.exec({{ argv: {echo} }}));
        await ctx.tools.dumpMemory({{}});
        console.log(input, await ctx.history.toolCalls());
        throw new Error(input.pin + input.key);
    """
    spec, before = '{ sensitiveArgNames: ["key"] }', "interface I { pin: string; key: string }"
    steps = trail('- leak: {pin: "${pin}", key: planted-2}').replace("Do it", "Use planted-2")
    files.add(SHOP, tool("leak", leak, types="<I>", spec=spec, before=before), steps)
    done = cli("run", ".", "--secret", "pin=planted-1", "--format", form, cwd=files.root)
    assert (done.returncode, "planted" in done.stdout + done.stderr) == (1, False)
    assert "Command exited with 1" in done.stdout
