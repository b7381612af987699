"""Workspace diagnostics, navigation and edits over stdio."""

import json
import random
import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.editor import start_editor, until
from tests.support.fixture import SHOP, manifest, tool, trail
from tests.support.processes import cli

TOOLS = "trails/config/trailmaps/shop/tools"
BUY = "trails/web/buy-tea.trail.yaml"
EVERYTHING = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}


async def test_files_that_are_not_open_get_findings_and_lose_them(files):
    files.add(SHOP, tool("shop_a", ""), trail("- shop_a: {}").replace("a.trail", "x/a.trail"))
    uri = files.path("x/a.trail.yaml").as_uri()
    async with start_editor(files.root) as editor:
        script = editor.open(files.root / TOOLS / "shop_a.ts")
        editor.replace(script, "shop_a", "shop_b")
        await editor.diagnostics(uri, "unknown-tool")
        await editor.diagnostics(script, "unused-tool")
        (files.root / "x").rename(files.root / "y")
        await editor.diagnostics(uri)
        await editor.diagnostics(uri.replace("/x/", "/y/"), "unknown-tool")


async def test_a_file_outside_every_folder_brings_its_workspace(files):
    files.add(SHOP, trail("[]"), trail("- nope: {}").replace("a.trail", "b.trail"))
    async with start_editor() as editor:
        editor.open(files.path("a.trail.yaml"))
        await editor.diagnostics(files.path("b.trail.yaml").as_uri(), "unknown-tool")


async def test_a_removed_folder_loses_its_findings(files):
    uri = files.add(trail("- web_type: {ref: a}", config="")).path("a.trail.yaml").as_uri()
    async with start_editor(files.root) as editor:
        await editor.diagnostics(uri, "missing-argument")
        folder = types.WorkspaceFolder(uri=files.root.as_uri(), name="a")
        event = types.WorkspaceFoldersChangeEvent(added=[], removed=[folder])
        editor.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event=event)
        )
        await editor.diagnostics(uri)


async def test_after_any_changes_on_disk_the_findings_equal_a_fresh_check(files):
    chance = random.Random(3)
    run_if = "- runIf: {condition: {selector: {index: 0}}, then: [lib_0: {}]}"

    def change():
        n, m = chance.randrange(3), chance.randrange(3)
        files.add(chance.choice([
            tool(f"lib_{n}", f"ctx.tools.lib_{m}({{}});", trailmap="lib"),
            manifest("lib", f"exports: [lib_{n}]"),
            manifest("shop", "dependencies: [lib]" * (n > 0)),
            trail(f"- lib_{m}: {{}}\n{run_if * (m > 0)}").replace("a.trail", f"t{n}/a.trail"),
        ]))  # fmt: skip
        if chance.random() < 0.2:
            shutil.rmtree(
                chance.choice([files.root / f"t{n}", files.path("trailmaps/lib/tools")]), True
            )

    def shown():
        return sorted(
            (uri, d.range.start.line + 1, d.message)
            for uri, found in editor.client.diagnostics.items()
            for d in found
        )

    async with start_editor(files.add(SHOP).root) as editor:
        for _ in range(4):
            for _ in range(8):
                change()
            fresh = json.loads(cli("check", "--format", "json", cwd=files.root).stdout)[
                "diagnostics"
            ]
            wanted = sorted(
                ((files.root / d["path"]).as_uri(), d["line"], d["message"]) for d in fresh
            )
            await until(lambda wanted=wanted: shown() == wanted)
            assert wanted and shown() == wanted


async def test_navigation_from_a_trail(example):
    async with start_editor(example) as editor:
        uri, script = editor.open(example / BUY), (example / TOOLS / "shop_addToCart.ts").as_uri()
        at = "shop_addToCart:"
        assert (
            "Scripted tool"
            in (await editor.ask("textDocument/hover", uri, at))["contents"]["value"]
        )
        assert [each["uri"] for each in await editor.ask("textDocument/definition", uri, at)] == [
            script
        ]
        found = await editor.ask(
            "textDocument/references", uri, at, context={"includeDeclaration": True}
        )
        assert {each["uri"] for each in found} >= {uri, script}
        assert await editor.ask("textDocument/documentHighlight", uri, at)
        helped = await editor.ask("textDocument/signatureHelp", uri, "quantity")
        start, end = helped["signatures"][0]["parameters"][helped["activeParameter"]]["label"]
        assert helped["signatures"][0]["label"][start:end] == "quantity?: number"

        (item,) = await editor.ask("textDocument/prepareCallHierarchy", uri, at)
        callers = await editor.send("callHierarchy/incomingCalls", {"item": item})
        callees = await editor.send("callHierarchy/outgoingCalls", {"item": item})
        assert uri in [call["from"]["uri"] for call in callers]
        assert "web_click" in [call["to"]["name"] for call in callees]

        config, first, *_ = await editor.ask("textDocument/documentSymbol", uri)
        assert (config["name"], first["children"][0]["children"][0]["name"]) == (
            "config",
            "web_navigate",
        )
        step = {
            "startLine": first["range"]["start"]["line"],
            "endLine": first["range"]["end"]["line"],
        }
        assert step in await editor.ask("textDocument/foldingRange", uri)
        (link,) = await editor.ask("textDocument/documentLink", uri)
        assert link["target"] == (example / "app/index.html").as_uri()
        assert (await editor.ask("textDocument/inlayHint", uri, range=EVERYTHING))[0][
            "label"
        ] == "replays: web"
        symbols = await editor.send("workspace/symbol", {"query": "addcart"})
        assert [(each["name"], each["location"]["uri"]) for each in symbols] == [
            ("shop_addToCart", script)
        ]


async def test_yaml_completion_sends_a_snippet_to_be_indented(files):
    files.add(SHOP, trail("- web_ty"))
    async with start_editor(files.root) as editor:
        item = (await editor.complete(editor.open(files.path("a.trail.yaml")), "web_ty"))[
            "web_type"
        ]
        assert item.insert_text.startswith('web_type:\n    text: "$1"')
        assert item.insert_text_mode == types.InsertTextMode.AdjustIndentation


async def test_fixes_and_fix_all(files):
    files.add(SHOP, trail("- web_clik: {ref: 🥾}\n- dumpMemory"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        respell, create, fix_all, run, *_ = await editor.actions(uri, "web_clik")
        (edit,) = respell.edit.document_changes[0].edits
        assert (edit.range, edit.new_text) == (editor.range_of(uri, "web_clik"), "web_click")
        assert respell.is_preferred and respell.diagnostics[0].code == "unknown-tool"
        assert create.edit.document_changes[0].uri.endswith("/shop/tools/web_clik.ts")
        assert run.title == "Run this step…"
        assert await editor.actions(uri, "config", only=["source.fixAll"]) == (fix_all,)
        assert len(fix_all.edit.document_changes[0].edits) == 2


async def test_rename_moves_the_file_and_marks_prose(files):
    files.add(SHOP, tool("shop_a", ""), trail("- shop_a: {} # shop_a\n- dumpMemory: {}"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        assert (await editor.ask("textDocument/prepareRename", uri, "shop_a"))[
            "placeholder"
        ] == "shop_a"
        late = files.add(trail("- shop_a: {}").replace("a.trail", "late.trail")).path(
            "late.trail.yaml"
        )
        edit = await editor.ask("textDocument/rename", uri, "shop_a", newName="shop_b")
        *edited, moved = edit["documentChanges"]
        assert moved["newUri"] == (files.root / TOOLS / "shop_b.ts").as_uri()
        by_uri = {each["textDocument"]["uri"]: each["edits"] for each in edited}
        assert [each.get("annotationId") for each in by_uri[uri]] == [None, "prose"]
        assert late.as_uri() in by_uri and edit["changeAnnotations"]["prose"]["needsConfirmation"]
        with pytest.raises(JsonRpcException, match="not a scripted tool"):
            await editor.ask("textDocument/prepareRename", uri, "dumpMemory")


async def test_a_plain_client_gets_plain_edits(files):
    files.add(SHOP, tool("shop_a", ""), trail("- shop_a: {} # shop_a"))
    async with start_editor(files.root, capabilities=types.ClientCapabilities()) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        edit = await editor.ask("textDocument/rename", uri, "shop_a", newName="shop_b")
        assert [len(edits) for edits in edit["changes"].values()] == [1, 1]


async def test_typings_are_written_on_command_and_kept_current(files):
    files.add(SHOP, tool("shop_a", ""))
    typings = files.root / TOOLS / "trailblaze-client.d.ts"
    async with start_editor(files.root) as editor:
        result = await editor.execute(types.Command(title="", command="trailblaze.writeTypings"))
        assert typings.as_uri() in result["written"] and "shop_a" in typings.read_text()
        files.add(tool("shop_later", ""))
        assert await until(lambda: "shop_later" in typings.read_text())
