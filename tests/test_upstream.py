"""The product on Trailblaze's own files."""

import json
import re
import shutil

import pytest

from benchmarks import mutations, repair
from scripts import derive_framework_data
from tests.support.checks import apply_change, problems
from tests.support.editor import start_editor
from tests.support.processes import cli
from trailblaze_lsp.ide.rename import rename
from trailblaze_lsp.ide.selectors.rewriting import as_block, on_one_line
from trailblaze_lsp.ide.uses import use_at
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.matcher import find_matches
from trailblaze_lsp.screen.screens import Screen
from trailblaze_lsp.screen.suggestions import selector_for
from trailblaze_lsp.screen.written import selector_value
from trailblaze_lsp.syntax.nodes import Kind, Scalar
from trailblaze_lsp.syntax.typescript import Source, children
from trailblaze_lsp.syntax.yaml_edits import as_yaml
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
from trailblaze_lsp.workspace.project import Project

WEB, PHONE = {"web_click", "web_evaluate", "rememberValue"}, {"inputText", "tapOnElementBySelector"}


def tools_folder(upstream, example):
    (folder,) = (upstream / "examples" / example).glob("trails/config/trailmaps/*/tools")
    return folder


def declared_names(folder):
    """By Trailblaze's textual rule, and without our parser."""
    sources = [p for p in folder.rglob("*.ts") if not p.name.endswith((".d.ts", ".test.ts"))]
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    described = re.findall(
        r"^name: (\w+)", "\n".join(p.read_text("utf-8") for p in folder.glob("*.yaml")), re.M
    )
    return {*re.findall(r"^export const (\w+) = trailblaze\.tool[<(]", text, re.M), *described}


@pytest.mark.parametrize(
    ("example", "wanted", "unwanted"),
    [
        ("wikipedia", WEB, PHONE),
        ("playwright-native", WEB, PHONE),
        ("ios-contacts", PHONE | {"ios_openApp", "assertVisible"}, WEB | {"android_adbShell"}),
        (
            "android-sample-app",
            PHONE | {"android_adbShell"},
            WEB | {"ios_openApp", "assertVisible"},
        ),
    ],
)
async def test_ctx_tools_lists_the_right_tools(upstream, example, wanted, unwanted):
    folder = tools_folder(upstream, example)
    async with start_editor(upstream) as editor:
        uri = editor.open(folder / "draft.ts", "trailblaze.tool(async (_, c) => c.tools.")
        items = await editor.complete(uri, "c.tools.")
    scripted = {label for label, item in items.items() if item.kind == 3}
    assert scripted == declared_names(folder)
    assert items.keys() >= wanted | {"runIf", "exec"} and not items.keys() & unwanted


@pytest.mark.parametrize("example", ["wikipedia", "ios-contacts"])
def test_every_tool_is_indexed_with_its_parameters(upstream, example):
    folder = tools_folder(upstream, example)
    tools = Project().script_catalog(str(folder / "draft.ts")).trailmap.contents.tools
    assert tools.keys() == declared_names(folder)
    for name, found in tools.items():
        text = (folder / f"{name}.ts").read_text(encoding="utf-8")
        typed = re.search(rf"{name} = trailblaze\.tool<\s*(\w+)", text)
        body = typed and re.search(rf"interface {typed[1]} \{{(.*?)^\}}", text, re.S | re.M)
        written = re.findall(r"^  (\w+)(\??):", body[1], re.M) if body else []
        assert list(found.input.properties) == [key for key, _ in written], name
        assert found.input.required == [key for key, optional in written if not optional], name
        assert found.description, name


def test_check_finds_only_true_faults_in_upstreams_files(upstream):
    printed = json.loads(
        cli("check", "trails", "examples", "--format", "json", cwd=upstream).stdout
    )
    assert printed["files"] > 500
    found = [
        (d["severity"], d["code"], d["path"].rpartition("/")[2]) for d in printed["diagnostics"]
    ]
    assert [each[1:] for each in found if each[0] == "error"] == [
        ("retired-tool-body", "goose_launchDesktop.trailhead.yaml"),
        # The iOS sample lists a trailmap that is nowhere, which Trailblaze's loader refuses.
        ("unknown-target", "trailblaze.yaml"),
    ]
    assert [each[2] for each in found if each[1] == "unknown-key"] == [
        "contacts_ios_search_active.waypoint.yaml"
    ] * 2


def test_check_flags_the_waypoints_that_disagree_with_their_captures(shared, upstream):
    rows = json.loads((shared / "upstream/waypoint-match-counts.json").read_bytes())
    stale = [
        row["waypoint"]
        for row in rows
        if (row["matches"] if row["list"] == "forbidden" else row["matches"] < row["minCount"])
    ]
    printed = json.loads(cli("check", "trails", "--format", "json", cwd=upstream).stdout)
    found = [d["path"] for d in printed["diagnostics"] if d["code"] == "waypoint-example-mismatch"]
    assert sorted(found) == sorted(stale) and len(set(found)) == 66


def test_every_suggested_selector_matches_its_element_alone_once_written(upstream):
    roots = list(repair.captures_in(upstream))
    assert len(roots) == 183
    key = Scalar(0, 0, "selector", Kind.STRING)
    for root in roots:
        finder = Finder(Screen(root), Engine.QUERY)
        for node in root.walk():
            selector = selector_for(finder, node)
            script = Source(f"({on_one_line(selector, is_yaml=False)})")
            read = (
                parse_yaml(as_block({"a": selector}, 0, "\n"), tokens=True).root.get("a"),
                parse_yaml(as_yaml(selector), tokens=True).root,
                script.literal(children(children(script.root)[0])[0]),
            )
            assert [selector_value(key, each) for each in read] == [selector] * 3
            assert find_matches(root, selector) == [node]


def test_newer_files_lack_only_their_scripted_tools(shared):
    printed = json.loads(cli("check", "--format", "json", cwd=shared / "upstream/newer").stdout)
    faults = [each for each in printed["diagnostics"] if each["code"] != "deprecated"]
    assert {each["code"] for each in faults} == {"not-own-tool", "unknown-tool"}
    assert all("tool `sampleapp_" in each["message"] for each in faults)


def test_a_slip_is_reported_on_its_own_line(upstream):
    project = Project()
    checker, mutants = Checker(project), list(mutations.mutants(upstream, seed=7, each=200))
    assert sum(mutations.is_reported(m, project, checker) for m in mutants) >= 0.99 * len(mutants)


def test_a_rename_reaches_every_use_in_its_workspace(upstream, tmp_path):
    old, new = "wikipedia_web_searchAndOpenFirstResult", "wikipedia_web_find"
    root = shutil.copytree(upstream / "examples/wikipedia", tmp_path / "wikipedia")
    before, (script,) = problems(root), root.rglob(f"{old}.ts")
    project, offset = Project(), script.read_text("utf-8").index(f"const {old}") + 8
    apply_change(
        rename(project, str(script), use_at(project, str(script), offset), new, moves_files=True)
    )
    left = [
        p.name
        for p in root.rglob("*")
        if p.is_file() and (old in p.name or old.encode() in p.read_bytes())
    ]
    # Trailblaze writes these itself.
    assert set(left) <= {"trailblaze-client.d.ts", "trailblaze-tool-descriptors.json"}
    assert problems(root) == before


def test_the_framework_data_is_current(shared):
    source = json.loads((shared / "spec/framework-tools.json").read_bytes())
    assert derive_framework_data.TARGET.read_text("utf-8") == derive_framework_data.derive(source)
