"""`check --fix`, `--watch`, and its output formats."""

import json
import os
import subprocess

import jsonschema
import pytest
import yaml

from tests.conftest import REPOSITORY
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import COMMAND, cli
from trailblaze_lsp.workspace.writing import UnwritableError, rewrite

ODD = trail('- "a%,[b](c)\\n::x": {}').replace("a.trail", "apps/my%shop,é/a.trail")


def test_fix_applies_safe_fixes_until_none_is_left_and_keeps_the_rest(files):
    calls = "- web_typ: {ref: 'é', txet: a} # note\n- dumpMemory\n- web_clicker: {}"
    path = files.add(SHOP, trail(calls)).path("a.trail.yaml")
    path.write_bytes(before := b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    path.chmod(0o640)
    assert cli("check", cwd=files.root).returncode == 1 and path.read_bytes() == before
    done = cli("check", "--fix", cwd=files.root)
    assert done.returncode == 1 and "Fixed 3 findings.\nChecked 3 files: 1 error." in done.stdout
    wanted = before.replace(b"web_typ", b"web_type").replace(b"txet", b"text")
    assert path.read_bytes() == wanted.replace(b"dumpMemory", b"dumpMemory: {}")
    assert path.stat().st_mode & 0o777 == 0o640 and sorted(os.listdir(files.root)) == [
        "a.trail.yaml",
        "trails",
    ]


def test_fix_leaves_a_silenced_finding_alone(files):
    files.add(SHOP, trail("- web_clik: {} # trailblaze-lsp: ignore"))
    done = cli("check", "--fix", cwd=files.root)
    assert done.returncode == 0 and "1 finding: silenced" in done.stdout
    assert "web_clik" in files.path("a.trail.yaml").read_text()


def test_a_file_that_changed_meanwhile_is_not_overwritten(tmp_path):
    (path := tmp_path / "a").write_text("theirs")
    with pytest.raises(UnwritableError, match="changed"):
        rewrite(str(path), "as read", "fixed")
    assert path.read_text() == "theirs"


@pytest.mark.parametrize(
    "calls",
    [
        "- ios_openApp: {appId: a, arguments: {pin: hunter2}}",
        "- ios_openApp: {appId: a, argumnts: {pin: hunter2}}",
        "- ios_openAp: {appId: a, arguments: {pin: hunter2}}",
        "- ios_openApp: {appId: a, arguments: {pin: hunter2}",
        "- ios_openApp:\n  arguments: {pin: hunter2}",
        "- shop_in: {password: hunter2, more: 1}",
        "- shop_in: {password:hunter2}",
        "- shop_in: {password: a,hunter2}",
        "- shop_in: {password: *hunter2}",
    ],
)
def test_a_source_line_never_shows_a_sensitive_value(files, calls):
    spec, before = '{ sensitiveArgNames: ["password"] }', "interface I { password: string }"
    files.add(SHOP, tool("shop_in", "", spec=spec, types="<I>", before=before), trail(calls, "ios"))
    printed = cli("check", "a.trail.yaml", cwd=files.root).stdout
    assert "***" in printed and "hunter2" not in printed


def test_nor_does_one_in_a_script_or_for_a_tool_out_of_reach(files):
    files.add(SHOP, tool("shop_in", "", spec='{ sensitiveArgNames: ["password"] }'))
    files.add(tool("shop_b", 'ctx.tools.shop_in({ password: input.p ?? "hunter2" });'))
    files.add(trail("- shop_in: {password: hunter2}", config=""))
    printed = cli("check", cwd=files.root).stdout
    assert printed.count("password: ***") == 2 and "hunter2" not in printed


def test_marks_line_up_under_wide_characters(files):
    files.add(SHOP, trail("- web_type: {ref: 買う, txet: a}"))
    _, line, marks, *_ = cli("check", "a.trail.yaml", cwd=files.root).stdout.splitlines()
    assert marks.index("^^^^") == line.index("txet") + 2


def test_annotations_have_the_repositorys_paths_from_any_folder(files):
    (files.add(SHOP, ODD).root / ".git").mkdir()
    outputs = {
        cli("check", "--format", "github", cwd=files.root / at).stdout.splitlines()[0]
        for at in (".", "apps")
    }
    (line,) = outputs
    where = "file=apps/my%25shop%2Cé/a.trail.yaml,line=6,endLine=6,col=11,endColumn=27"
    assert line.startswith(f"::error {where},title=unknown-tool::no tool `a%25,[b](c)%0A::x` in")


def test_sarif_is_valid(files, node_modules):
    (files.add(SHOP, ODD, tool("shop_idle", "")).root / ".git").mkdir()
    done = cli("check", "..", "--format", "sarif", cwd=files.root / "apps")
    log, (schema,) = (
        json.loads(done.stdout),
        node_modules.glob("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0*.json"),
    )
    jsonschema.Draft4Validator(json.loads(schema.read_text("utf-8-sig"))).validate(log)
    (run,) = log["runs"]
    error, note = run["results"]
    assert (done.returncode, error["level"], note["level"]) == (1, "error", "note")
    assert run["tool"]["driver"]["rules"][note["ruleIndex"]]["id"] == "unused-tool"
    assert error["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "apps/my%25shop%2C%C3%A9/a.trail.yaml"},
        "region": {"startLine": 6, "startColumn": 11, "endLine": 6, "endColumn": 27},
    }


def test_watch_checks_again_when_files_change_or_appear(files):
    files.add(SHOP, trail("- shop_a: {}"))
    watch = subprocess.Popen(
        [*COMMAND, "check", "--watch"], cwd=files.root, stdout=subprocess.PIPE, text=True
    )

    def wait_for(summary):
        assert any(line == f"Checked {summary}.\n" for line in watch.stdout)

    try:
        wait_for("3 files: 1 error")
        files.add(tool("shop_a", ""))
        wait_for("4 files: no findings")
        files.add(trail("- nope: {}").replace("a.trail", "new/b.trail"))
        wait_for("5 files: 1 error")
    finally:
        watch.terminate()
        watch.communicate()


def test_the_pre_commit_hooks_run(files):
    files.add(SHOP, trail("- web_clik: {ref: a}"))
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    assert [cli(*hook["entry"].split()[1:], cwd=files.root).returncode for hook in hooks] == [1, 0]


def test_the_typings_command_is_wired(example):
    assert cli("typings", cwd=example).returncode == 0
    assert cli("check", "--strict", cwd=example).stdout == "Checked 16 files: no findings.\n"
    assert (example / "trails/config/trailmaps/shop/tools/trailblaze-client.d.ts").exists()
