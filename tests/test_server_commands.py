"""The commands behind an editor's views and menus, and validating on save."""

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.checks import problems
from tests.support.editor import start_editor
from tests.support.fixture import SHOP, tool, trail
from trailblaze_lsp.ide.new_files import target_edit
from trailblaze_lsp.text.edits import apply_edits


async def command(editor, name, /, **options):
    return await editor.execute(
        types.Command(title="", command=f"trailblaze.{name}", arguments=[options])
    )


async def test_the_toolbox_of_a_trail(example):
    async with start_editor(example) as editor:
        found = await command(
            editor, "toolbox", uri=(example / "trails/web/sign-in.trail.yaml").as_uri()
        )
        tools = {each["name"]: each for each in found["tools"]}
        sign_in, click = tools["account_signIn"], tools["web_click"]
        assert (found["trailmap"], sign_in["origin"], click["location"]) == (
            "shop",
            "exported",
            None,
        )
        assert sign_in["location"]["uri"].endswith("account_signIn.ts")
        assert [arg["secret"] for arg in sign_in["args"]] == [False, True]
        assert await command(editor, "toolbox", uri=(example / "README.md").as_uri()) is None


async def test_new_files_are_clean_and_replace_nothing(example):
    root = example.as_uri()
    async with start_editor(example) as editor:
        assert await command(editor, "listTrailmaps", uri=root) == [
            {"id": "account"},
            {"id": "shop"},
        ]
        assert "shop" in [each["id"] for each in await command(editor, "listTargets", uri=root)]
        made = await command(editor, "newTrail", uri=root, name="cart/empty it", target="shop")
        assert made["uri"] == (example / "trails/cart/empty it.trail.yaml").as_uri()
        await command(editor, "newTool", uri=root, name="shop_empty", trailmap="shop")
        assert problems(example) == []
        assert await command(editor, "checkWorkspace") == {"files": 18, "errors": 0, "warnings": 0}
        for name, options, reason in [
            ("newTrail", {"name": "cart/empty it"}, "exists"),
            ("newTrail", {"name": "../out"}, "only letters"),
            ("newTool", {"name": "shop_empty", "trailmap": "shop"}, "already has"),
            ("newTool", {"name": "other"}, "Choose a trailmap"),
        ]:
            with pytest.raises(JsonRpcException, match=reason):
                await command(editor, name, uri=root, **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("config:\n  target: 'a' # c\n", "config:\n  target: b # c\n"),
        ("config: {id: x}\n", "config: {id: x, target: b}\n"),
        ("# c\r\ntrail: []\r\n", "# c\r\nconfig:\r\n  target: b\r\ntrail: []\r\n"),
        ("- config:\n    target:\n", "- config:\n    target: b\n"),
    ],
)
def test_setting_the_target(before, after):
    assert apply_edits(before, [target_edit(before, "b")]) == after


async def test_set_target_asks_the_editor_to_edit(files):
    files.add(SHOP, trail("[]", config="target: old"))
    async with start_editor(files.root) as editor:
        asked = []

        @editor.client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            asked.append(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

        uri = editor.open(files.path("a.trail.yaml"))
        await command(editor, "setTarget", uri=uri, target="shop")
        (edit,) = asked[0].changes[uri]
        assert (edit.range, edit.new_text) == (editor.range_of(uri, "old"), "shop")


async def test_validating_on_save_leaves_findings_alone_while_typing(files):
    files.add(SHOP, tool("shop_a", ""), trail("- shop_a: {}"))
    closed, path = files.path("a.trail.yaml").as_uri(), files.path("trailmaps/shop/tools/shop_a.ts")
    async with start_editor(files.root, options={"validate": "save"}) as editor:
        uri = editor.open(path)
        await command(editor, "checkWorkspace")
        editor.replace(uri, "shop_a", "shop_b")
        # Longer than the server waits before it looks at the disk and at other files.
        await asyncio.sleep(1.5)
        assert not any(editor.client.diagnostics.values())
        path.write_text(editor.texts[uri])
        saved = types.DidSaveTextDocumentParams(text_document=types.TextDocumentIdentifier(uri=uri))
        editor.client.text_document_did_save(saved)
        await editor.diagnostics(closed, "unknown-tool")
