"""Editing over stdio."""

import json
import shutil

import pytest
from lsprotocol import converters, types

from tests.support.editor import start_editor, until
from tests.support.fixture import SHOP, tool, trail

TOOLS = "trails/config/trailmaps/shop/tools"


async def test_the_three_headline_features_on_the_example(example, browser):
    async with start_editor(example) as editor:
        script = editor.open(example / TOOLS / "shop_addToCart.ts")
        editor.replace(script, "    return `Added", "    await ctx.tools.\n    return `Added")
        items = await editor.complete(script, "    }\n    await ctx.tools.")
        assert items.keys() >= {"shop_dismissOffer", "account_signIn", "web_click", "runIf", "exec"}
        assert not items.keys() & {"account_fillForm", "compose_click", "ios_openApp"}
        sign_in = items["account_signIn"]
        assert sign_in.insert_text == 'account_signIn({ email: "$1", password: "$2" })'
        assert sign_in.insert_text_format == types.InsertTextFormat.Snippet
        assert "Signs in" in sign_in.documentation.value
        assert sign_in.sort_text < items["web_click"].sort_text < items["exec"].sort_text
        editor.close(script)

        uri = editor.open(example / "trails/web/buy-tea.trail.yaml")
        await editor.diagnostics(uri)
        editor.replace(uri, "then:", "thn:")
        (fault,) = await editor.diagnostics(uri, "runif-shape")
        assert (fault.range, fault.severity) == (editor.range_of(uri, "thn"), 1)
        assert fault.message.endswith("did you mean `then`?")
        editor.replace(uri, "thn:", "then:")

        page = (example / "app/index.html").as_uri()
        editor.replace(uri, "../../app/index.html", f"{page}?offer=yes")
        steps = ("Open the shop", "ariaRole: dialog", "quantity", "The cart holds")
        assert [(await editor.run_step(uri, at))["status"] for at in steps] == ["passed"] * 4
        assert any("condition=true" in line.message for line in editor.client.log_messages)
        assert editor.prompts == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 39), ("utf-16", 35), ("utf-32", 33)])
async def test_ranges_and_edits_use_the_clients_encoding(files, encoding, column):
    files.add(SHOP, trail('- web_type: {text: "🥾🥾", txet: a, ref: "\u2028"}'))
    general = types.GeneralClientCapabilities(position_encodings=[encoding])
    async with start_editor(capabilities=types.ClientCapabilities(general=general)) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        (found,) = await editor.diagnostics(uri, "unknown-argument")
        assert (found.range.start.line, found.range.start.character) == (5, column)
        editor.replace(uri, '🥾", txet: a', 'é", clearFirst: maybe')
        (found,) = await editor.diagnostics(uri, "invalid-argument")
        assert found.range == editor.range_of(uri, "maybe")


async def test_unsaved_text_wins_until_it_is_closed(files):
    files.add(SHOP, tool("shop_a", ""), trail("- shop_a:\n- shop_new:"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        await editor.diagnostics(uri, "unknown-tool")
        text = tool("shop_new", "").partition("\n")[2]
        editor.open(files.root / TOOLS / "new/never_saved.ts", text)
        await editor.diagnostics(uri)
        script = editor.open(files.root / TOOLS / "shop_a.ts")
        editor.replace(script, "shop_a", "shop_b")
        await editor.diagnostics(uri, "unknown-tool")
        editor.close(script)
        await editor.diagnostics(uri)


async def test_changes_on_disk_are_noticed_without_file_events(files):
    files.add(trail("- lib_go: {}"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        (no_workspace,) = await editor.diagnostics(uri, "unknown-tool")
        assert no_workspace.severity == types.DiagnosticSeverity.Warning
        files.add(SHOP.replace("[trailblaze]", "[lib]"), tool("lib_go", "", trailmap="lib"))
        manifest = files.write("trailmaps/lib/trailmap.yaml", "id: lib\nexports: [lib_go]\n")
        await editor.diagnostics(uri)
        manifest.write_text("id: lib\n")
        await editor.diagnostics(uri, "unknown-tool")
        manifest.write_text("id: lib\nexports: [lib_go]\n")
        await editor.diagnostics(uri)
        files.write("shared/types.ts", "export interface I { a: 1 }")
        imports = 'import type { I } from "../../../../../shared/types";'
        files.add(tool("lib_go", "", trailmap="lib", types="<I>", before=imports))
        await editor.diagnostics(uri, "missing-argument")
        files.write("shared/types.ts", "export interface I { a?: 1 }")
        await editor.diagnostics(uri)
        script = files.path("trailmaps/lib/tools/lib_go.ts")
        moved = script.rename(script.with_suffix(".txt"))
        await editor.diagnostics(uri, "unknown-tool")
        moved.rename(script.with_name("other.ts"))
        await editor.diagnostics(uri)
        shutil.rmtree(files.root / "trails")
        await editor.diagnostics(uri, "unknown-tool")


async def test_each_root_has_its_own_catalogs(files):
    for root in "ab":
        sources = SHOP + tool(f"only_{root}", "ctx.tools.")
        files.add(sources.replace("--- ", f"--- {root}/trailblaze-config/"))
    async with start_editor(files.root / "a", files.root / "b") as editor:
        for root in "ab":
            uri = editor.open(
                files.root / root / f"trailblaze-config/trailmaps/shop/tools/only_{root}.ts"
            )
            labels = await editor.complete(uri, "ctx.tools.")
            assert [label for label in labels if label.startswith("only_")] == [f"only_{root}"]


async def test_saving_checks_again_and_closing_goes_back_to_the_disk(files):
    files.add(SHOP, trail("- nope: {}"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        await editor.diagnostics(uri, "unknown-tool")
        del editor.client.diagnostics[uri]
        saved = types.DidSaveTextDocumentParams(text_document=types.TextDocumentIdentifier(uri=uri))
        editor.client.text_document_did_save(saved)
        await editor.diagnostics(uri, "unknown-tool")
        editor.replace(uri, "nope", "dumpMemory")
        await editor.diagnostics(uri)
        editor.close(uri)
        await editor.diagnostics(uri, "unknown-tool")


async def test_other_files_get_nothing_and_pathless_trails_only_structure(files):
    async with start_editor() as editor:
        others = [
            editor.open(files.root / "app.ts", "ctx.tools."),
            editor.open(files.root / "compose.yaml", "[broken"),
            editor.open(None, "ctx.tools.", uri="untitled:Untitled-1"),
        ]
        text = "trail: [{stp: a, recording: {web: [nope: {}]}}]"
        await editor.diagnostics(
            editor.open(None, text, uri="git:/a.trail.yaml?HEAD"), "unknown-key"
        )
        assert await editor.complete(others[0], "ctx.tools.") == {}
        assert await editor.complete(others[2], "ctx.tools.") == {}
        assert not editor.client.diagnostics.keys() & set(others)


async def test_a_plain_client_gets_plain_items_and_odd_names_get_brackets(files):
    files.add(SHOP, tool("go", "ctx.tools.sh;"))
    files.add("--- trailmaps/shop/tools/o.yaml\n{script: go2.js, name: shop.odd}\n")
    async with start_editor(capabilities=types.ClientCapabilities()) as editor:
        uri = editor.open(files.root / TOOLS / "go.ts")
        items = await editor.complete(uri, "ctx.tools.sh")
        click, odd = items["web_click"], items["shop.odd"].text_edit
        assert (click.text_edit.new_text, type(click.documentation)) == ("web_click", str)
        assert (odd.range, odd.new_text) == (editor.range_of(uri, ".sh"), '["shop.odd"]')


@pytest.mark.parametrize("name", ["vscode", "neovim"])
async def test_the_capabilities_of_real_editors(example, shared, name):
    sent = json.loads((shared / f"spec/client-capabilities/{name}.json").read_bytes())
    capabilities = converters.get_converter().structure(
        sent["capabilities"], types.ClientCapabilities
    )
    async with start_editor(example, capabilities=capabilities) as editor:
        uri = editor.open(example / TOOLS / "shop_describeHost.ts")
        assert list(await editor.complete(uri, 'ctx.host.os === "')) == [
            "macos",
            "windows",
            "linux",
        ]
        uri = editor.open(example / "trails/host/prepare.trail.yaml")
        assert (await editor.run_step(uri, "shop_describeHost"))["status"] == "passed"
        assert await until(lambda: editor.client.progress_reports)


async def test_many_quick_edits_end_at_the_last_version(files):
    files.add(SHOP, trail("- web_click: {ref: n0}"))
    async with start_editor(files.root) as editor:
        uri = editor.open(files.path("a.trail.yaml"))
        for number in range(300):
            editor.replace(uri, f"ref: n{number}", f"ref: n{number + 1}")
        editor.replace(uri, "web_click", "web_clack")
        await editor.diagnostics(uri, "unknown-tool")
