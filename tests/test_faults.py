"""Faults that similar tools have shipped, and our limits. The rest of the kind are with their features."""

import json
import resource
import subprocess
from concurrent.futures import Future

import psutil
import pytest
from lsprotocol import types

from tests.support.checks import check_findings
from tests.support.editor import start_editor, until
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import cli
from trailblaze_lsp.rules import trails
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.workspace.project import Project

CLEAN = "config:\n  target: shop\ntrail:\n  - step: Tee kaufen, 買う\n    recording:\n      web:\n        - web_clik:\n            ref: a\n"
BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"%YAML 1.2\n---\n{CLEAN}...\n",
        CLEAN.replace("\n", "  \n") + "\n\n",
        CLEAN.rstrip(),
        CLEAN.replace("  ", "    ").replace("- ", "-   "),
        CLEAN.replace("\n  ", "\n").replace("\ntarget", "\n  target"),
        "{config: {target: shop}, trail: [{step: a, recording: {web: [web_clik: {ref: a}]}}]}",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_result(files, saved):
    path = files.add(SHOP).write("a.trail.yaml", saved)
    (found,) = json.loads(cli("check", path, "--format", "json", cwd=files.root).stdout)[
        "diagnostics"
    ]
    line = saved.lstrip("\ufeff").splitlines()[found["line"] - 1]
    assert (found["code"], line[found["column"] - 1 : found["endColumn"] - 1]) == (
        "unknown-tool",
        "web_clik",
    )
    assert cli("check", "--fix", cwd=files.root).returncode == 0
    assert path.read_bytes().decode() == saved.replace("web_clik", "web_click")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.trail.yaml", CLEAN.encode("utf-16"), "not UTF-8"),
        ("b.trail.yaml", CLEAN.replace("  ", "\t").encode(), "tabs"),
        ("b.trail.yaml", b"trail:\n" + b"  - step: a\n" * 200_000, "over 2 MB"),
        ("b.trail.yaml", b"trail: " + b"[" * 100_000, "100 levels"),
        ("b.trail.yaml", f"config:\n  metadata:\n{BOMB}".replace("\na", "\n    a").encode(), "anchors"),
        ("b.trail.yaml", b"trail:\n" + b"  - step: a\n     verify: b\n" * 20_000, "indent"),
        ("trailmaps/shop/tools/b.ts", b"//" + b"x" * (3 << 20), "over 2 MB"),
        ("trailmaps/shop/tools/b.ts", tool("b", "", types="<A>", before="type W<T> = { a: W<[T]>; b: W<T[]> };\ntype A = W<1>;").partition("\n")[2].encode(), "past our limits"),
    ],
    ids=["utf-16", "tabs", "long", "deep", "aliases", "broken steps", "long script", "endless type"],
)  # fmt: skip
def test_past_a_limit_comes_one_finding_and_the_rest_is_still_checked(files, name, content, cause):
    files.add(SHOP, trail("- web_type: {ref: a} # b")).write(name, "").write_bytes(content)

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    printed = json.loads(
        cli("check", "--format", "json", cwd=files.root, preexec_fn=cap_memory).stdout
    )
    sound, limited = printed["diagnostics"]
    assert (sound["code"], cause in limited["message"]) == ("missing-argument", True)


def test_deeply_nested_typescript_is_checked(files):
    nested = "(" * 3000 + "[" * 3000 + "1" + "]" * 3000 + ")" * 3000
    body = f"const host = {nested};\nawait ctx.tools.«nope»({{ a: {nested} }});"
    check_findings(files.add(SHOP, tool("shop_a", body)), "error unknown-tool")


def test_a_failing_rule_costs_only_its_file_and_says_so(files, monkeypatch):
    files.add(SHOP, trail("[]"), tool("shop_a", "ctx.tools.nope({});"))
    monkeypatch.setattr(trails, "check_labels", None)
    checker = Checker(Project())
    found = [[(f.severity, f.code) for f in checker.findings(path)] for path in files.texts]
    assert (
        found[:2] == [[], [("error", "unreadable-file")]] and ("error", "unknown-tool") in found[2]
    )


def test_a_merged_alias_is_one_finding(files):
    files.add(SHOP, trail("- web_type: «&login» {ref: a, text: b}\n- web_type: {<<: *login}"))
    check_findings(files, "error yaml-alias")


async def test_a_line_separator_in_a_step_moves_no_range(files):
    files.add(SHOP, trail("- web_click: {ref: a}").replace("Do it", "Do\u2028it\x85now"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        editor.replace(uri, "recording", "recordng")
        (found,) = await editor.diagnostics(uri, "unknown-key")
        assert found.range == editor.range_of(uri, "recordng") and found.range.start.line == 3


async def test_a_rename_stays_in_its_root_and_a_later_root_works(files):
    for root in "ab":
        sources = SHOP + tool("shop_a", "") + "--- trailblaze.yaml\n"
        files.add(sources.replace("--- ", f"--- {root}/trailblaze-config/"))
        files.add(trail("- shop_a: {}\n- nope: {}").replace("--- ", f"--- {root}/"))
    async with start_editor(files.root / "a") as editor:
        added = [types.WorkspaceFolder(uri=(files.root / "b").as_uri(), name="b")]
        event = types.WorkspaceFoldersChangeEvent(added=added, removed=[])
        editor.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event=event)
        )
        await editor.diagnostics(files.path("b/a.trail.yaml").as_uri(), "unknown-tool")
        uri = editor.open(files.path("a/a.trail.yaml"))
        edit = json.dumps(await editor.ask("textDocument/rename", uri, "shop_a", newName="shop_b"))
        assert "/a/trailblaze-config/" in edit and (files.root / "b").as_uri() not in edit


@pytest.mark.parametrize("tells_the_server", [True, False])
async def test_findings_follow_a_branch_switch(files, git, tells_the_server):
    def run(*arguments):
        identity = "-c", "user.name=test", "-c", "user.email=test@example.com"
        subprocess.run(
            ["git", *identity, *arguments], cwd=files.root, check=True, capture_output=True
        )

    def write(text):
        for number in range(300):
            files.add(trail(f"- shop_a: {{}} # {text}").replace("a.trail", f"t/{number}.trail"))
        run("add", "-A")
        run("commit", "-m", text)

    def count():
        return sum(map(len, editor.client.diagnostics.values()))

    run("init", "-b", "without")
    files.add(SHOP)
    write("without")
    run("checkout", "-b", "with")
    files.add(tool("shop_a", ""))
    write("with")
    async with start_editor(files.root) as editor:
        for branch, wanted in (("without", 300), ("with", 0)):
            run("checkout", branch)
            if tells_the_server:
                editor.client.workspace_did_change_watched_files(
                    types.DidChangeWatchedFilesParams(changes=[])
                )
            assert await until(lambda wanted=wanted: count() == wanted)


async def test_a_flood_of_edits_starts_no_process_and_levels_off(files):
    files.add(SHOP, trail("- web_click: {ref: n0}"))
    async with start_editor(files.root) as editor:
        uri, server, sizes = (
            editor.open(files.path("a.trail.yaml")),
            psutil.Process(editor.client._server.pid),
            [],
        )
        for batch in range(4):
            for number in range(batch * 1000, batch * 1000 + 1000):
                editor.replace(uri, f"ref: n{number}", f"ref: n{number + 1}")
            assert await editor.ask("textDocument/hover", uri, "web_click")
            sizes.append(server.memory_info().rss)
        editor.replace(uri, "web_click", "web_clack")
        await editor.diagnostics(uri, "unknown-tool")
        assert server.children() == [] and sizes[-1] - sizes[1] < 10 << 20


async def test_a_malformed_request_gets_an_error(files):
    async with start_editor() as editor:
        protocol = editor.client.protocol
        protocol._request_futures["bad"] = answer = Future()
        protocol._send_data(
            {"jsonrpc": "2.0", "id": "bad", "method": "textDocument/hover", "params": {}}
        )
        assert await until(answer.done) and answer.exception().code == -32602


def test_a_catastrophic_regex_times_out_and_the_rest_is_still_judged(files):
    tree = {"driverDetail": {"class": "iosMaestro", "text": "a" * 60}}
    files.add(SHOP).write("trailmaps/shop/waypoints/a.example.json", json.dumps({"trailblazeNodeTree": tree}))  # fmt: skip
    files.add("""
        --- trailmaps/shop/waypoints/a.waypoint.yaml
        id: shop/a
        ios:
          required:
            - selector: {iosMaestro: {textRegex: '(a|aa)+\\1[^a]'}}
            - «selector»: {iosMaestro: {textRegex: b}}
    """)
    check_findings(files, "warning waypoint-example-mismatch")
