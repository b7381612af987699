"""Runners and delegation through a real worker, the server and the `run` command."""

import json
import os
import re
import threading
from contextlib import closing

import psutil
import pytest

from tests.conftest import REPOSITORY
from tests.support.commands import posix_only
from tests.support.editor import start_editor
from tests.support.fake_trailblaze import FakeTrailblaze
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import cli, eventually, is_gone
from trailblaze_lsp.executor.client import Worker

pytestmark = posix_only


def settings(text):
    return f"--- trailblaze-lsp.yaml\n{text}\n"


def sh(line):
    return f"exec: {{argv: [sh, -c, {json.dumps(line)}]}}"


def test_an_emulated_shell_keeps_its_files_from_step_to_step(run, files):
    steps = (
        trail(f"- {sh('echo kept > f')}", "all")
        + f"  - step: Read\n    recording: {{all: [{sh('cat f')}]}}\n"
    )
    assert run(settings("commands: {runner: emulated}"), steps, step=1).status == "passed"
    ran = run(step=2)
    assert (ran.said, ran.logged, (files.root / "f").exists()) == (
        ["kept"],
        ["runner: emulated"],
        False,
    )


def test_neither_run_if_nor_catch_absorbs_a_denial(run):
    catches = tool("catches", "try { await ctx.tools.exec({ argv: ['true'] }); } catch {}")
    for call in (
        "- catches:",
        "- runIf: {condition: {tool: {exec: {argv: ['true']}}}, then: [catches: {}]}",
    ):
        ran = run(SHOP, catches, settings("commands: {allow: [git]}"), trail(call))
        assert (ran.status, "DENIED" in ran.report.message) == ("unsupported", True)


def test_a_misspelt_setting_never_falls_back_to_this_machine(run, files):
    ran = run(settings("commands: {runer: emulated}"), trail(f"- {sh('touch ran')}", "all"))
    assert ran.status != "passed" and "runer" in ran.report.message
    assert not (files.root / "ran").exists()


def test_a_script_gets_the_whole_output_and_the_log_its_ends(run):
    counts = tool(
        "counts", "return (await ctx.tools.exec({ argv: ['seq', '99'] })).split('\\n').length;"
    )
    ran = run(SHOP, counts, settings("commands: {shown: {max_lines: 5}}"), trail("- counts:"))
    assert [call.message for call in ran.calls] == [
        "1\n… 275 characters left out …\n96\n97\n98\n99",
        "99",
    ]


def test_colour_inside_a_secret_does_not_bring_it_to_the_terminal(files):
    files.add(trail(f"- {sh('echo ${pw} | grep --color=always my')}", "all"))
    ran = cli("run", "a.trail.yaml", "--secret", "pw=dummy-secret", cwd=files.root)
    assert (ran.returncode, "secret" in ran.stdout + ran.stderr) == (0, False), ran.stdout


def test_the_examples_in_the_manual_run(files):
    page = (REPOSITORY / "docs/runners.md").read_text(encoding="utf-8")
    example = re.search(r"```yaml\n(.*?)```", page, re.S)[1]
    files.add(settings(example), trail("- exec: {argv: [cat, users.csv]}", "all"))
    assert re.search(r"(?s)runner: box.*sam,PRO", cli("run", "a.trail.yaml", cwd=files.root).stdout)
    files.write("audit.py", re.search(r"```python\n(.*?)```", page, re.S)[1])
    files.add(settings("runners: {local: {type: python, factory: audit.py:Audited}}"))
    assert "runner: audited" in cli("run", "a.trail.yaml", cwd=files.root).stdout
    assert (files.root / "commands.log").read_text() == "('cat', 'users.csv')\n"


async def test_only_a_run_loads_the_python_that_the_settings_name(files):
    marker = files.root / "marker"
    files.write("hooks.py", f"open({str(marker)!r}, 'w').close()\ndef yes(call): return True")
    files.add(settings("commands: {authorize: hooks.py:yes}"), trail(f"- {sh('true')}", "all"))
    assert cli("check", cwd=files.root).returncode in (0, 1)
    async with start_editor(files.root) as editor:
        await editor.diagnostics(editor.open(files.path("trailblaze-lsp.yaml")))
        uri = editor.open(files.path("a.trail.yaml"))
        assert await editor.lenses(uri) and not marker.exists()
        assert (await editor.run_step(uri, "exec"))["status"] == "passed" and marker.exists()


@pytest.fixture
def fake(files, tmp_path_factory):
    made = FakeTrailblaze(tmp_path_factory.mktemp("cli") / "bin")
    files.add(settings(f"trailblaze_cli: {{command: [{made.program}]}}"))
    return made


def types(text):
    return trail(f"- inputText: {{text: '{text}'}}", "ios", config="")


def test_an_ios_step_has_the_verdict_of_the_cli(run, files, fake):
    assert [run(types(text)).status for text in ("fine", "missing")] == ["passed", "failed"]
    assert [request["device"] for request in fake.requests] == ["ios", "ios"]
    fake.answer(0, "Results: 0 passed, 0 failed, 1 skipped")
    assert cli("run", "a.trail.yaml", cwd=files.root).returncode == 3


def test_a_secret_is_not_delegated_when_nobody_can_agree(run, fake):
    ran = run(types("${pw}"), secrets={"pw": "dummy-pw"})
    assert (ran.status, fake.requests, "dummy-pw" in repr(ran)) == ("unsupported", [], False)


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_the_cli_and_its_trail_do_not_outlive_the_run(run, files, fake, how):
    with closing(Worker()) as worker:
        end = getattr(psutil.Process(worker._process.pid) if how == "kill" else worker, how)
        threading.Thread(target=lambda: (eventually(lambda: fake.requests), end())).start()
        ran = run(types("hang"), using=worker)
        assert ran.status == ("unsupported" if how == "kill" else "cancelled")
        (request,) = fake.requests
        assert eventually(
            lambda: is_gone(request["pid"]) and not os.path.exists(request["file"]), 5
        )
