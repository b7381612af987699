import pytest

from tests.support.checks import completions
from tests.support.fixture import SHOP, tool
from trailblaze_lsp.ide.completion import complete
from trailblaze_lsp.workspace.project import Project

ADD = tool(
    "shop_add",
    "",
    types="<Add, Cart>",
    before="""
    interface Cart { total: number }
    interface Add {
      note?: string;
      /** What to add. */
      name: string;
      size: "S" | "L";
      extras?: { wrap: boolean }[];
    }
    /** Adds an item. */""",
)
FILE = "--- trailmaps/shop/tools/draft.ts\n"
OPEN = "export const go = trailblaze.tool("
RUN_IF = "ctx.tools.runIf({ condition: c, then: [%s] })"


def in_file(files, text):
    return completions(files.add(SHOP, ADD, FILE + text))


def in_handler(files, body):
    return completions(files.add(SHOP, ADD, tool("go", body)))


def test_a_tool_has_its_kind_signature_docs_and_required_arguments(files):
    items = in_handler(files, "ctx.tools.$0")
    add = items["shop_add"]
    assert add.snippet == 'shop_add({ name: "$1", size: ${2|"S","L"|} })'
    assert add.detail.startswith("(args: { note?: string; name: string;")
    assert add.detail.endswith("=> Promise<Cart>")
    assert "Adds an item." in add.documentation
    assert "`name` (required): What to add." in add.documentation
    assert (add.origin, items["web_click"].origin) == ("scripted", "framework")
    assert items["web_type"].snippet == 'web_type({ text: "$1", ref: "$2" })'
    assert items["runIf"].snippet == "runIf({ condition: { $1 }, then: [$2] })"
    assert items["web_currentUrl"].snippet == "web_currentUrl({})"
    assert add.rank < items["web_click"].rank < items["tapOnElementBySelector"].rank
    assert items["launchApp"].deprecated


def test_tools_of_a_platform_that_the_script_does_not_support_come_last(files):
    go = tool("go", "ctx.tools.$0", spec="{supportedPlatforms: ['web']}")
    items = completions(files.add(SHOP, go))
    assert items["web_click"].rank < items["exec"].rank < items["android_adbShell"].rank


@pytest.mark.parametrize(
    "text",
    [
        OPEN + "async (i, c) => { await c.tools.$0 })",
        OPEN + "async (i, c) => {\n  await c.tools.$0\n  const a = 1;\n  return a;\n});",
        OPEN + "async (i, c) => {\n  await c.tools.$0\n  await c.tools.exec({});\n});",
        OPEN + "{ requiresHost: true }, async function (i, c) { c?.tools!.sho$0",
        OPEN + "async (i, c) => { try { if (/[{'\"]/.test(`${i}(`) && (await c.tools.$0",
        OPEN + "async (i, c) => { for (const a of [1]) { i.map(() => c.tools\n  .$0",
        OPEN + "async (i, c) => { c.tools.\n c.tools.$0\n})",
        OPEN + "async (i, c) => `é🥾 ${await c.tools.$0}`)",
        OPEN + "async (i, { tools }) => tools.$0)",
        OPEN + "async (i, { memory, tools: t }) => { t.$0 })",
        OPEN + "async (i, c) => { const { tools } = c; tools.$0 })",
        OPEN + "async (i, c) => { const d = c, t = d.tools; t.$0 })",
        OPEN + "async (i, c) => { c.session.addCleanup((t) => t.$0) })",
        "async function handler(i, c) { c.tools.$0 }\n" + OPEN + "{ a: 1 }, handler);",
        "export async function help(a: string, context: ToolContext) { context.tools.$0 }",
        "const help = async (c?: ToolContext | undefined) => { c?.tools.$0",
        "function help({ tools }: ToolContext) { tools.$0 }",
        'function help(t: ToolContext["tools"]) { t.$0 }',
        'function help(c: Pick<sdk.ToolContext, "tools">) { c.tools.$0 }',
        'import type { ToolContext as C } from "@trailblaze/scripting";\n(c: C) => c.tools.$0',
        "interface Mine extends ToolContext {}\nfunction help(m: Mine) { m.tools.$0 }",
        'import type { Ctx } from "./shared";\nfunction help(c: Ctx) { c.tools.$0 }',
        "function help({ c }: { c: ToolContext }) { c.tools.$0 }",
        "function help<T extends ToolContext>(c: undefined | T) { c.tools.$0 }",
        "class Page { constructor(private c: ToolContext) {} go() { this.c.tools.$0 } }",
        "class Page { go() { this.ctx.tools.$0 } }",
        "export async function old(args, ctx, client) { await client.tools.$0 }",
        "export async function old(args, raw, api) { await api.tools.$0 }",
        "declare const api: TrailblazeClient;\nvoid api.tools.$0",
        'trailblaze.tool("x", {}, async (args, c, api) => { api.tools.$0 })',
    ],
)
def test_tools_are_offered_however_the_context_is_reached(files, text):
    assert "shop_add" in in_file(files, text)


@pytest.mark.parametrize(
    "body",
    [
        "// ctx.tools.$0",
        "/* ctx.tools.$0 */",
        "if (( { // ctx.tools.$0",
        "/* ctx.tools.$0",
        '"ctx.tools.$0"',
        "foo('ctx.tools.$0",
        "`ctx.tools.$0`",
        "/ctx.tools.$0/",
        "input.tools.$0",
        "other.tools.$0",
        "ctx.memory.$0",
        "ctx.tools.exec.$0",
        "{ const ctx = canvas.getContext(); ctx.tools.$0 }",
        "items.map((ctx: Drawing) => ctx.tools.$0)",
        "for (const ctx of list) ctx.tools.$0",
        'ctx.tools.shop_add({ name: "$0" })',
        "ctx.tools.shop_add({ /* $0 */ })",
        "ctx.tools.shop_add({ name: f({ $0 }) })",
        "ctx.tools.shop_add({}, { $0 })",
        "ctx.tools.unknown({ $0 })",
        "ctx.tools.runIf({ condition: { selector: {}, $0 } })",
        'input.os === "$0"',
    ],
)
def test_nothing_is_offered_elsewhere(files, body):
    assert in_handler(files, body) == {}


@pytest.mark.parametrize(
    ("body", "labels"),
    [
        ("ctx.tools.shop_add({ $0 })", "name size note extras"),
        ("ctx.tools.shop_add({ name: 'a', $0", "size note extras"),
        ("ctx.tools.shop_add({\n  no$0\n  name: 'a',\n  size,\n})", "note extras"),
        ("ctx.tools.shop_add({ ...rest, extras: [{ $0 }] })", "wrap"),
        ("ctx.tools.shop_add({ extras: [{ wrap: $0 }] })", "true false"),
        ("ctx.tools.shop_add({ size: $0 })", "S L"),
        ("ctx.tools.shop_add({ size: big ? '$0' : 'S' })", "S L"),
        ('ctx.tools.web_navigate({ action: "$0', "GOTO BACK FORWARD"),
        ("ctx.tools.shop_add({\n  name: 'a'\n  si$0\n})", "size note extras"),
        ("const { shop_add: add } = ctx.tools; add({ size: $0 })", "S L"),
        ("ctx.tools.runIf({ $0 })", "condition then negate else"),
        ("ctx.tools.runIf({ condition: { $0 } })", "selector tool"),
        (RUN_IF % "{ shop_add: { size: 'S', $0 } }", "name note extras"),
        (RUN_IF % "{ runIf: { then: [], else: [{ shop_add: { size: '$0' } }] } }", "S L"),
        ("ctx.host.$0", "os arch"),
        ('if (ctx.host.os === "$0") {}', "macos windows linux"),
        ("if (ctx.host.arch !== $0", "arm64 x64"),
        ("const { host: { os } } = ctx; '$0' == os", "macos windows linux"),
        ('switch (ctx.host.arch) { case "$0', "arm64 x64"),
    ],
)
def test_what_fits_the_place_is_offered(files, body, labels):
    assert list(in_handler(files, body)) == labels.split()


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ("ctx.tools.web_click({ nodeSelector: { $0 } })", "containsChild"),
        ("ctx.tools.web_click({ nodeSelector: { below: { web: { $0 } } } })", "ariaRole"),
        ("ctx.tools.runIf({ condition: { selector: { androidAccessibility: { $0", "textRegex"),
        ("selectors.web({ $0 })", "dataTestId"),
    ],
)
def test_selector_fields_are_offered(files, body, label):
    assert label in in_handler(files, body)


@pytest.mark.parametrize(
    ("body", "label", "result"),
    [
        ("ctx.tools.web_cu$0", "web_currentUrl", "ctx.tools.web_currentUrl({})"),
        ("ctx.tools.web_cl$0ack({ a })", "web_click", "ctx.tools.web_click({ a })"),
        ('ctx.tools["sh$0"]', "shop_add", 'ctx.tools["shop_add"]'),
        ("ctx.tools.shop_add({ na$0 })", "name", 'ctx.tools.shop_add({ name: "$1" })'),
        ("ctx.tools.shop_add({ na$0m: 1 })", "name", "ctx.tools.shop_add({ name: 1 })"),
        ("ctx.tools.shop_add({ size: $0 })", "S", 'ctx.tools.shop_add({ size: "S" })'),
        ("ctx.tools.shop_add({ size: 'é $0-x' })", "L", "ctx.tools.shop_add({ size: 'L' })"),
        (RUN_IF % "$0", "web_click", RUN_IF % '{ web_click: { ref: "$1" } }'),
        (RUN_IF % "{ web$0 }", "web_click", RUN_IF % '{ web_click: { ref: "$1" } }'),
        (RUN_IF % "{ web$0: {} }", "web_click", RUN_IF % "{ web_click: {} }"),
    ],
)
def test_accepting_an_item_leaves_sound_code(files, body, label, result):
    path, offset = files.add(SHOP, ADD, FILE + body).cursor
    text = files.texts[path]
    (start, end), items, _ = complete(text, offset, Project().script_catalog(path), path)
    (item,) = (item for item in items if item.label == label)
    assert text[:start] + (item.snippet or item.text) + text[end:] == result


def test_run_if_is_not_offered_past_its_depth(files):
    assert "runIf" in in_handler(files, RUN_IF % "{ $0 }")
    deeper = in_handler(files, RUN_IF % "{ runIf: { condition: { tool: { $0 } } } }")
    assert "shop_add" in deeper and "runIf" not in deeper


def test_names_and_values_stay_text_in_snippets(files):
    files.add(tool("odd", "", types="<I>", before='interface I { "$a}": "x,y" | "p|q" }'))
    assert in_handler(files, "ctx.tools.$0")["odd"].snippet == (
        r'odd({ "\$a\}": ${1|"x\,y","p\|q"|} })'
    )


def test_every_offset_of_every_prefix_gets_an_answer(example):
    path = example / "trails/config/trailmaps/shop/tools/shop_dismissOffer.ts"
    text, catalog = path.read_text(encoding="utf-8"), Project().script_catalog(str(path))
    for offset in range(len(text) + 1):
        for version in (text, text[:offset]):
            if found := complete(version, offset, catalog, str(path)):
                assert found.span.start <= offset <= found.span.end <= len(version)
                assert "\n" not in version[slice(*found.span)]
