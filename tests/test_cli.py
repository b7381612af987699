import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import COMMAND, cli, eventually, is_gone, read_pids, sleeper

HOST = "trails/host/prepare.trail.yaml"


def test_check_passes_the_example(example):
    done = cli("check", "--strict", cwd=example)
    assert (done.returncode, done.stdout) == (0, "Checked 16 files: no findings.\n")


def test_check_prints_text_and_json_and_fails_on_errors(files):
    files.add(SHOP, trail("- web_clik: {}"))
    message = "no tool `web_clik` in trailmap `shop`; did you mean `web_click`?"
    done = cli("check", cwd=files.root)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        f"a.trail.yaml:6:11: error[unknown-tool] {message}",
        "   6 |         - web_clik: {}",
        "     |           ^^^^^^^^",
        "Checked 3 files: 1 error.",
        "Not checked:",
        "  1 call: the tool is not known",
    ]
    where = {"path": "a.trail.yaml", "line": 6, "column": 11, "endLine": 6, "endColumn": 19}
    what = {"severity": "error", "code": "unknown-tool", "message": message}
    printed = cli(
        "check", "a.trail.yaml", "a.trail.yaml", "--format", "json", cwd=files.root
    ).stdout
    assert json.loads(printed) == {"files": 1, "diagnostics": [where | what]}


def test_check_fails_on_warnings_only_when_strict_and_skips_pruned_folders(files):
    files.add(SHOP, trail("- web_click: {ref: a, force: 1}"), "--- build/b.trail.yaml\n[")
    assert [cli("check", *flags, cwd=files.root).returncode for flags in ([], ["--strict"])] == [
        0,
        1,
    ]


def test_check_runs_no_workspace_code_and_imports_no_lsp_or_browser(files):
    files.add(SHOP, tool("go", "", before="for (;;);"), trail("- go:"))
    code = (
        "import sys; from trailblaze_lsp.cli.main import main; main(['check']);"
        "print({'pygls', 'lsprotocol', 'playwright', 'quickjs'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=files.root).endswith(
        b"set()\n"
    )


def test_toolbox_lists_tools_by_kind(example):
    arguments = "toolbox", "-d", "web", "--target", "shop"
    listed = json.loads(cli(*arguments, "--format", "json", cwd=example / "app").stdout)
    kinds = {entry["name"]: entry["kind"] for entry in listed}
    names = "shop_addToCart", "account_signIn", "web_click", "account_fillForm", "runIf", "swipe"
    assert [kinds.get(name) for name in names] == [
        "scripted",
        "exported",
        "framework",
        None,
        None,
        None,
    ]
    found = cli(*arguments, "--search", "IN THE CART", cwd=example).stdout
    assert "shop_addToCart(product, quantity?)" in found and "1 tool for shop on web." in found


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check nowhere", "no file or folder nowhere"),
        ("toolbox -d wbe", "did you mean `web`?"),
        ("toolbox -d web --target shpo", "did you mean `shop`?"),
        (f"run {HOST} --step 9", "its steps are 1 to 3"),
        (f"run {HOST} --step 1 --to 2", "cannot go with"),
        (f"run {HOST} --from 3 --to 2", "comes after"),
        (f"run {HOST} --arg nmae=B", "did you mean `name`?"),
        (f"run {HOST} --memory novalue", "KEY=VALUE"),
        (f"run {HOST} --secret UNSET_IN_TESTS", "environment variable"),
        ("run app", "no trails"),
        ("tool shop_describeHots", "did you mean `shop_describeHost`?"),
        ("tool account_fillForm", "--target account"),
        ("tool exec --args [1]", "JSON object"),
        ("tool exec --args {", "not JSON"),
    ],
)
def test_misuse_exits_with_2_and_says_why(example, arguments, message):
    done = cli(*arguments.split(), cwd=example)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (HOST, 0),
        (f"{HOST} --step 3", 1),
        (f"{HOST} --step 3 --memory customer=Bo", 0),
        (f"{HOST} --from 2", 0),
        ("trails/android", 3),
        (f"trails/android {HOST} --step 3", 1),
    ],
)
def test_run_exits_with_the_verdict(example, arguments, code):
    assert cli("run", *arguments.split(), cwd=example).returncode == code


def test_run_prints_json(example):
    printed = json.loads(
        cli("run", HOST, "--to", 2, "--arg", "name=Bo", "--format", "json", cwd=example).stdout
    )
    (result,) = printed["trails"]
    assert (printed["status"], result["path"]) == ("passed", HOST)
    assert [(step["step"], step["status"]) for step in result["steps"]] == [
        (1, "passed"),
        (2, "passed"),
    ]
    calls = result["steps"][1]["calls"]
    assert [(call["tool"], call["depth"]) for call in calls[1:]] == [
        ("account_newCustomer", 1),
        ("runIf", 0),
    ]
    assert "bo+" in calls[1]["message"]


def test_run_passes_the_web_examples(example, browser):
    done = cli(
        "run",
        "trails/web",
        "--secret",
        "password",
        cwd=example,
        env=os.environ | {"password": "hunter2"},
    )
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "2 trails: 2 passed."), (
        done.stdout
    )
    assert "hunter2" not in done.stdout + done.stderr


def test_tool_prints_its_result(example):
    done = cli(
        "tool",
        "account_newCustomer",
        "--args",
        '{"name": "${who}"}',
        "--secret",
        "who=zed",
        cwd=example,
    )
    assert json.loads(done.stdout)["email"].startswith("{{who}}+")
    done = cli("tool", "shop_writeReceipt", "--memory", "customer=Bo", cwd=example)
    assert (done.returncode, done.stdout) == (0, "Receipt for Bo.\n")
    done = cli("tool", "shop_writeReceipt", "--format", "json", cwd=example)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "failed")
    assert cli("tool", "hideKeyboard", cwd=example).returncode == 3


def test_interrupting_a_run_ends_its_commands(files):
    files.add(trail(f"- exec: {{argv: {sleeper(files.root / 'pids')}}}"))
    with subprocess.Popen([*COMMAND, "run", "a.trail.yaml"], cwd=files.root) as process:
        pids = eventually(lambda: read_pids(files.root / "pids"))
        process.send_signal(signal.SIGINT)
    assert (process.returncode, [is_gone(pid) for pid in pids]) == (130, [True, True])


def test_check_knows_the_workspaces_nested_in_the_trails_own(files):
    nested = (SHOP + tool("go", "")).replace("--- trailmaps", "--- sample/trails/config/trailmaps")
    files.add(SHOP, nested, trail("- go: {}"))
    done = cli("check", "a.trail.yaml", cwd=files.root)
    assert (done.returncode, "workspace sample has it" in done.stdout) == (0, True)
