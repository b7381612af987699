"""Selectors that know the screen, through a real server, worker and browser or fake phone."""

import asyncio
from contextlib import asynccontextmanager

from lsprotocol import types

from tests.support.editor import start_editor, until
from tests.support.fixture import SHOP, tool, trail
from tests.support.screen_files import PAGE, TRAIL
from tests.support.site import serving
from trailblaze_lsp.text.lines import LineIndex

EVERYTHING = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}


class Author:
    def __init__(self, editor, uri):
        self.editor, self.uri = editor, uri

        @editor.client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.apply(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

    @property
    def text(self):
        return self.editor.texts[self.uri]

    def apply(self, edit):
        changes = edit.changes or {c.text_document.uri: c.edits for c in edit.document_changes}
        for uri, edits in changes.items():
            old = new = self.editor.texts[uri]
            lines = LineIndex(old, self.editor.encoding)
            for each in reversed(edits):
                start, end = (lines.offset(p.line, p.character) for p in (each.range.start, each.range.end))  # fmt: skip
                new = new[:start] + each.new_text + new[end:]
            self.editor.replace(uri, old, new)

    async def command(self, name, after=None, uri=None, **options):
        options["uri"] = uri or self.uri
        if after:
            at = self.editor.range_of(options["uri"], after).end
            options["position"] = {"line": at.line, "character": at.character}
        command = types.Command(title="", command=f"trailblaze.{name}", arguments=[options])
        return await asyncio.wait_for(self.editor.execute(command), 60)

    async def run(self, step, **options):
        return (await self.command("runStep", step=step, **options))["status"]

    async def fixes(self, at):
        return await self.editor.actions(self.uri, at, only=["quickfix"])

    async def counts(self, uri=None):
        hints = await self.editor.ask("textDocument/inlayHint", uri or self.uri, range=EVERYTHING)
        return [hint["label"] for hint in hints or () if "match" in hint["label"]]

    async def hover(self, at):
        return (await self.editor.ask("textDocument/hover", self.uri, at))["contents"]["value"]


@asynccontextmanager
async def editing(files, *sources, name="a.trail.yaml"):
    files.add(SHOP, *sources)
    async with start_editor(files.root) as editor:
        yield Author(editor, editor.open(files.path(name)))


async def test_a_broken_selector_is_explained_repaired_and_rerun(files, browser):
    async with editing(files, PAGE, TRAIL) as author:
        before, written = author.text, set(files.root.rglob("*"))
        assert await author.counts() == []
        assert await author.run(1) == "passed"
        assert await author.counts() == [
            "no match in the live screen",
            "1 match in the live screen",
        ]
        assert await author.run(2) == "failed"
        await author.editor.diagnostics(author.uri, "run-failed")
        hover = await author.hover("Save #")
        assert "**no match** in this call's last run" in hover
        assert "`ariaNameRegex` is `Save changes`: a pattern must match the whole text" in hover
        author.editor.replace(author.uri, "trail:\n", "# Moved down.\ntrail:\n")
        best, *_ = await author.fixes("web_click")
        assert best.is_preferred and best.diagnostics[0].code == "run-failed"
        author.apply(best.edit)
        assert author.text.replace("# Moved down.\n", "") == before.replace("Save #", '"Save changes" #')  # fmt: skip
        assert not await author.fixes("web_click")
        assert await author.run(2) == "passed"
        assert await author.counts() == ["1 match in this call's last run"] * 2
        assert set(files.root.rglob("*")) == written


async def test_each_call_is_counted_by_its_own_engine(files, browser):
    calls = """
        - web_navigate: {url: page.html}
        - web_hover: {nodeSelector: {web: {cssSelector: .add}, index: 1}}
        - runIf: {condition: {selector: {web: {cssSelector: .add}}}, then: []}
        - web_hover: {ref: Save changes}
    """
    async with editing(files, PAGE, trail(calls)) as author:
        assert await author.run(1) == "passed"
        counts = [label.partition(" in ")[0] for label in await author.counts()]
        assert counts == ["2 matches", "no match", "1 match"]
        assert "Web tools ignore `index`" in await author.hover("index")
        author.editor.replace(author.uri, ".add", "body > .other")
        assert len(await author.counts()) == 2
        assert "only a browser can evaluate this" in await author.hover("body >")


async def test_each_selector_that_only_its_ref_saved_is_flagged(files, browser):
    calls = """
        - web_navigate: {url: page.html}
        - web_hover: {ref: 'css=#save', nodeSelector: {web: {cssSelector: "#save-btn"}}}
        - web_hover: {ref: e5, nodeSelector: {web: {dataTestId: sum}}}
        - web_hover: {ref: gone, nodeSelector: {web: {dataTestId: total}}}
    """
    async with editing(files, PAGE, trail(calls)) as author:
        assert await author.run(1) == "passed"
        await author.editor.diagnostics(author.uri, "stale-selector", "stale-selector")
        author.apply((await author.fixes("#save-btn"))[0].edit)
        await author.editor.diagnostics(author.uri, "stale-selector")
        author.apply((await author.fixes("sum"))[0].edit)
        await author.editor.diagnostics(author.uri)
        assert '{cssSelector: "#save"}' in author.text and "e5, nodeSelector: {web: {dataTestId: total" in author.text  # fmt: skip


async def test_completion_offers_what_is_there_and_no_secret(files, browser):
    calls = """
        - web_navigate: {url: page.html}
        - web_evaluate: {script: "pw.value = 'typed-' + 'by-hand'; pw.parentNode.role = 'cell'"}
        - web_type: {ref: 'css=#note', text: "${pin}"}
        - web_hover: {nodeSelector: {web: {ariaRole: button, ariaNameRegex: Add}}}
        - runIf: {condition: {selector: {web: {ariaNameRegex: "Sh"}}}, then: []}
    """
    script = tool("find", "await ctx.tools.web_click({ nodeSelector: { web: { ariaRole: 'button', ariaNameRegex: 'To' } } });")  # fmt: skip
    async with editing(files, PAGE, trail(calls), script) as author:
        editor, uri = author.editor, author.uri
        assert await author.run(1, secrets={"pin": "dummy-secret"}) == "passed"
        names = await editor.complete(uri, "ariaNameRegex: Add")
        assert list(names) == ["Add", "Save changes", "Total [2] $9.50"]
        everything = await editor.complete(uri, 'ariaNameRegex: "Sh')
        assert everything["Shop"].text_edit.range == editor.range_of(uri, '"Sh"')
        refs = await editor.complete(uri, "ref: 'css=")
        assert {'button "Save changes"', "css=#pw", 'css=[data-testid="total"]'} <= refs.keys()
        assert "dummy" not in str([everything, refs]) and "by-hand" not in str([everything, refs])
        in_script = editor.open(files.path("trailmaps/shop/tools/find.ts"))
        item = (await editor.complete(in_script, "'To"))["Total [2] $9.50"]
        assert item.text_edit.new_text == r'"\\QTotal [2] $9.50\\E"'
        author.apply(types.WorkspaceEdit(changes={in_script: [item.text_edit]}))
        assert await author.counts(in_script) == ["1 match in the live screen"]


# Stands for the user: it does in the page what the test puts in `do.js`, and says what is outlined.
HAND = """
<script>
  let last;
  setInterval(async () => {
    const outlined = [...document.querySelectorAll("*")].filter((e) => getComputedStyle(e).outlineStyle == "solid");
    const order = await (await fetch("do.js", { cache: "no-store" })).text();
    if (order != last) eval((last = order));
    out.title = outlined.map((e) => e.id).join() || out.title;
  }, 50);
</script>
"""


async def test_picking_writes_a_selector_or_a_call_and_leaves_the_page_alone(files, display):
    with serving(files.root) as origin:
        files.write("do.js", "")
        sources = PAGE + HAND, TRAIL.replace("page.html", f"'{origin}/page.html'")
        async with editing(files, *sources) as author:

            async def pick(after, action):
                picking = asyncio.ensure_future(author.command("pickElement", after))
                await asyncio.sleep(1)
                files.write("do.js", action)
                return (await picking)["status"]

            assert (await author.command("pickElement", "Save #"))["status"] == "unavailable"
            assert await author.run(1, headed=True) == "passed"
            assert "Pick element…" in [a.title for a in await author.editor.actions(author.uri, "ariaRole")]  # fmt: skip
            assert (
                await pick("ariaRole", "document.querySelectorAll('.add')[1].click()") == "picked"
            )
            assert "ariaNameRegex: Add\n                nthIndex: 1" in author.text
            assert await pick("ariaRole", "document.querySelector('.box').click()") == "picked"
            assert 'cssSelector: "body > div:nth-of-type(2)"' in author.text
            assert await pick("cssSelector", "save.click()") == "picked"
            assert await pick("{url: ", "pw.parentNode.click()") == "picked"
            assert (
                'page.html\'}, {web_type: {text: "", nodeSelector: {web: {ariaRole: textbox'
                in author.text
            )
            escape = "dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'}))"
            assert await pick("ariaRole", escape) == "cancelled"

            await author.command("highlight", "            nodeSelector")
            await asyncio.sleep(0.5)
            # The outline was on the button, is gone in a run, and no pick clicked anything.
            check = "const s = [out.title, out.value, document.getAnimations().length].join(); if (s != 'save,,0') throw Error(s)"  # fmt: skip
            author.editor.replace(author.uri, "        - web_click", f'        - web_evaluate: {{script: "{check}"}}\n        - web_click')  # fmt: skip
            waiting = asyncio.ensure_future(author.command("pickElement", "ariaRole"))
            await asyncio.sleep(0.5)
            assert await author.run(2) == "passed"
            assert (await waiting)["status"] == "cancelled"


async def test_on_android_an_element_is_repaired_or_chosen_from_a_list(files, adb):
    calls = """
        - assertVisibleBySelector:
            timeoutMs: 1
            nodeSelector: {androidAccessibility: {textRegex: sign in}}
        - hideKeyboard: {}
    """
    async with editing(files, trail(calls, "android")) as author:
        assert await author.run(1) == "failed"
        assert "the case differs" in await author.hover("sign in")
        author.apply((await author.fixes("assertVisibleBySelector"))[0].edit)
        assert '{textRegex: "Sign in"}' in author.text
        asked = await author.command("pickElement", "hideKeyboard")
        (choice,) = [c for c in asked["choices"] if c["label"] == 'ImageView "Help"']
        assert asked["status"] == "choose"
        assert (await author.command("pickElement", "hideKeyboard", choice="x"))["status"] == "unavailable"  # fmt: skip
        assert (await author.command("pickElement", "hideKeyboard", choice=choice["id"]))["status"] == "picked"  # fmt: skip
        assert "- tapOnElementBySelector:" in author.text and "id/help" in author.text
        assert await author.run(1) == "passed"

        (action,) = [a for a in await author.editor.actions(author.uri, "Sign in") if "Pick" in a.title]  # fmt: skip
        assert (await author.editor.execute(action.command))["status"] == "cancelled"
        author.editor.answer = author.editor.prompts[-1][0]
        assert (await author.editor.execute(action.command))["status"] == "picked"
        assert await until(lambda: "Sign in" not in author.text)


async def test_a_selector_that_failed_in_a_script_is_repaired_there(files, adb):
    selector = '{ androidAccessibility: { resourceIdRegex: "com.example.shop:id/submit_button" } }'
    script = tool("go", f"await ctx.tools.assertVisibleBySelector({{ timeoutMs: 1, nodeSelector: {selector} }});")  # fmt: skip
    async with editing(files, trail("- go: {}", "android"), script) as author:
        author.editor.open(files.path("trailmaps/shop/tools/go.ts"))
        assert await author.run(1) == "failed"
        author.apply((await author.fixes("go:"))[0].edit)
        assert await author.run(1) == "passed"


async def test_a_call_that_goes_by_a_text_is_repaired_with_a_selector(files, adb):
    calls = "- longPressOnElementWithText:\n    text: Sign on"
    async with editing(files, trail(calls, "android")) as author:
        assert await author.run(1) == "failed"
        author.apply((await author.fixes("longPressOn"))[0].edit)
        assert "tapOnElementBySelector:" in author.text and "longPress: true" in author.text
        assert await author.run(1) == "passed"
