"""Hover, signature help, definition, references, the call hierarchy, outlines and rename."""

import pytest

from tests.support.checks import apply_change, problems
from tests.support.fixture import SHOP, manifest, tool, trail
from trailblaze_lsp.ide import navigation, outline
from trailblaze_lsp.ide.hover import hover, signature_help
from trailblaze_lsp.ide.rename import RenameError, rename, require_renamable
from trailblaze_lsp.ide.uses import use_at
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.project import Project

INPUT = "interface I {\n  /** Which one. */\n  name: string;\n  count?: number;\n}\n/** Adds an item. */"
ADD = tool("shop_add", "", types="<I>", before=INPUT, spec='{ supportedPlatforms: ["web"] }')


def at_cursor(files):
    project = Project()
    return project, files.cursor[0], use_at(project, *files.cursor)


# fmt: off
@pytest.mark.parametrize(("source", "parts"), [
    (trail("- shop_$0add: {}"), ["name: string; count?: number", "Adds an item.", "Which one.", "Scripted tool of `shop` · web"]),
    (trail("- shop_add: {na$0me: a}"), ["name: string", "Which one."]),
    (trail("- ex$0ec: {}"), ["Framework tool", "runner `local`"]),
    (trail("- web_click: {nodeSelector: {web: {aria$0Role: a}}}"), ["ariaRole: string"]),
    (trail("[]", config="tar$0get: shop"), ["decides the tools"]),
    (trail("[]", config="target: sh$0op"), ["Target `shop`", "`web` and `android`"]),
    (trail("- web_click: {ref: '{{args.$0n}}'}", config="args: {n: {type: integer, description: Count}}"), ["args.n: integer", "Count"]),
    (manifest("app", platforms="{web: {tool_sets: [web_$0core]}}"), ["Toolset", "`web_click`"]),
    (tool("shop_b", "ctx.tools.shop_$0add({});"), ["Adds an item."]),
    (tool("shop_b", "ctx.tools.shop_add({ na$0me: 'a' });"), ["Which one."]),
])
def test_hover(files, source, parts):
    found = hover(Project(), *files.add(SHOP, ADD, source).cursor)
    assert [part for part in parts if part not in found.markdown] == []
    assert found.span.start <= files.cursor[1] <= found.span.end


@pytest.mark.parametrize(("source", "active"), [
    (trail("- shop_add:\n    name: a\n    count: $0"), 1),
    (trail("- shop_add: {name: 'a$0"), 0),
    (trail("- shop_add:\n    $0"), None),
    (trail("- runIf: {then: [shop_add: {count: 1$0}]}"), 1),
    (tool("shop_b", "ctx.tools.shop_add({ name: 'a', count: $0"), 1),
    (tool("shop_b", "ctx.tools.shop_add($0);"), None),
])
def test_signature_help(files, source, active):
    found = signature_help(Project(), *files.add(SHOP, ADD, source).cursor)
    assert (found.label, found.active) == ("shop_add(name: string, count?: number)", active)


@pytest.mark.parametrize("sources", [
    [tool("shop_a", "").replace("const shop_a", "const «shop_a»"), trail("- runIf: {then: [shop_$0a: {}]}")],
    [manifest("lib"), tool("go", "", trailmap="lib").replace("const go", "const «go»"), tool("b", "ctx.tools['g$0o']();")],
    [SHOP.replace("id: shop", "id: «shop»"), trail("[]", config="target: 'SH$0OP'")],
    [manifest("lib").replace("id: lib", "id: «lib»"), manifest("app", "dependencies: [l$0ib]")],
    ["--- trailmaps/shop/toolsets/t.yaml\nid: '«more»'\n", manifest("app", platforms="{web: {tool_sets: [mo$0re]}}")],
    ["--- trailmaps/shop/waypoints/a.waypoint.yaml\nid: «a/b»\n", trail("- assertWaypoint: {waypoint: a/$0b}")],
    [trail("- web_click: {ref: '${args.i$0tem}'}", config="args: {«item»: string}")],
    [trail("- rememberValue: {variable: «otp», value: a}\n- web_click: {ref: '{{memory.o$0tp}}'}")],
    [trail("- switchDevice: {name: $0b}", "pair", "devices: {pair: {devices: {a: {}, «b»: {}}}}")],
    ["--- page.html\n«»", trail("- web_navigate: {url: pa$0ge.html}")],
    ["--- trailmaps/shop/tools/s.tool.yaml\n{id: seed, class: a.Seed}\n", "--- Seed.kt\npackage a\n@TrailblazeToolClass(\"seed\")\nclass «Seed» : TrailblazeTool\n", trail("- se$0ed: {}")],
    ["--- trailmaps/shop/tools/s.tool.yaml\n{id: seed, class: a.Se$0ed}\n", "--- Seed.kt\npackage a\n@TrailblazeToolClass(\"seed\")\nclass «Seed» : TrailblazeTool\n"],
])
def test_definition(files, sources):
    places = navigation.definitions(*at_cursor(files.add(SHOP, *sources)))
    assert [(path, *span) for path, span in places] == files.spans
# fmt: on


RENAMED = """
--- trailmaps/shop/trailmap.yaml
id: shop
exports: ["«shop_go»"]
target: {display_name: A, system_prompt_file: prompt.md, tools: [«shop_go»], platforms: {web: {}}}
--- trailmaps/shop/tools/shop_go.ts
export const «shop_go» = trailblaze.tool(async () => "shop_go done");
--- trailmaps/shop/tools/caller.ts
export const caller = trailblaze.tool(async (_, ctx) => {
  const { «shop_go» } = ctx.tools;
  await «shop_go»({});
  await ctx.tools.runIf({ condition: { tool: { «shop_go»: {} } }, then: [] });
});
--- trailmaps/shop/tools/shop_go.test.ts
import { shop_go } from "./shop_go.js";
import * as all from "./shop_go";
test(() => [shop_go, { shop_go }, all.shop_go, (shop_go) => shop_go, other.shop_go]);
--- trailmaps/shop/trailheads/shop_go.trailhead.yaml
{id: «shop_go», trailhead: {to: a/b}}
--- trailmaps/shop/prompt.md
Use shop_go, not shop_gone.
--- trailmaps/app/trailmap.yaml
{id: app, dependencies: [shop], target: {display_name: A, platforms: {web: {excluded_tools: [«shop_go»]}}}}
--- trailmaps/twin/trailmap.yaml
{id: twin, target: {display_name: A, platforms: {web: {}}}}
--- trailmaps/twin/tools/shop_go.ts
export const shop_go = trailblaze.tool(async () => "");
--- a.trail.yaml
config: {target: app}
trail:
  - step: Call shop_go
    recording: {web: ['«shop_$0go»': {}]}
--- b.trail.yaml
config: {target: twin}
trail:
  - step: Call shop_go
    recording: {web: [shop_go: {}]}
"""


def test_references_spare_a_namesake(files):
    project, path, use = at_cursor(files.add(RENAMED))
    found = navigation.references(project, path, use.symbol)
    assert sorted((path, *use.span) for path, use in found) == sorted(files.spans)


def test_rename_reaches_every_use_and_spares_a_namesake(files):
    change = rename(*at_cursor(files.add(RENAMED)), "shop_run", moves_files=True)
    prose = [
        path.rpartition("/")[2]
        for path, edits in change.edits.items()
        for e in edits
        if e.needs_confirming
    ]
    assert sorted(prose) == ["a.trail.yaml", "prompt.md", "shop_go.test.ts", "shop_go.ts"]
    apply_change(change)
    assert problems(files.root) == []
    tools = files.path("trailmaps/shop/tools")
    assert sorted(path.name for path in tools.iterdir()) == [
        "caller.ts",
        "shop_run.test.ts",
        "shop_run.ts",
    ]
    assert (
        "const { shop_run: shop_go } = ctx.tools;\n  await shop_go({});"
        in (tools / "caller.ts").read_text()
    )
    assert (tools / "shop_run.test.ts").read_text().splitlines() == [
        'import { shop_run } from "./shop_run.js";',
        'import * as all from "./shop_run";',
        "test(() => [shop_run, { shop_go: shop_run }, all.shop_run, (shop_go) => shop_go, other.shop_run]);",
    ]
    assert files.path("trailmaps/shop/prompt.md").read_text() == "Use shop_run, not shop_gone.\n"
    assert not [path for path in change.edits if "twin" in path or path.endswith("b.trail.yaml")]


def test_rename_follows_a_descriptor_and_a_toolset(files):
    files.add(
        SHOP + "toolsets: [toolsets/t.yaml]\n",
        """
        --- trailmaps/shop/toolsets/t.yaml
        {id: t, tools: [go]}
        --- trailmaps/shop/tools/go.yaml
        {script: ./go.js, name: g$0o}
        --- trailmaps/shop/tools/go.js
        export async function go() {}
        """,
    )
    apply_change(rename(*at_cursor(files), "run", moves_files=True))
    assert (
        files.path("trailmaps/shop/tools/run.yaml").read_text() == "{script: ./run.js, name: run}\n"
    )
    assert "[run]" in files.path("trailmaps/shop/toolsets/t.yaml").read_text()
    assert problems(files.root) == []


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ("a-b", "letters"),
        ("class", "reserved"),
        ("web_click", "already has"),
        ("caller", "already has"),
        ("all", "already uses"),
    ],
)
def test_rename_refuses_a_name_that_would_break_something(files, new, reason):
    with pytest.raises(RenameError, match=reason):
        rename(*at_cursor(files.add(RENAMED)), new, moves_files=True)


def test_rename_waits_for_a_broken_call(files):
    files.add(RENAMED, trail("- shop_go: {").replace("a.trail", "c.trail"))
    with pytest.raises(RenameError, match=r"c\.trail\.yaml first"):
        rename(*at_cursor(files), "shop_run", moves_files=True)


def test_a_framework_tool_cannot_be_renamed(files):
    with pytest.raises(RenameError, match="not a scripted tool"):
        require_renamable(at_cursor(files.add(SHOP, trail("- web_$0click: {}")))[2])


def test_rename_an_arg(files):
    calls = "- web_type: {ref: '{{ args.«user».id }} {{user}} {{args.users}}', text: '${args.«us$0er»}'}"
    files.add(SHOP, trail(calls, config="args: {«user»: object, users: array}"))
    (edits,) = rename(*at_cursor(files), "who", moves_files=True).edits.values()
    assert [(files.cursor[0], *edit.span) for edit in edits] == files.spans
    with pytest.raises(RenameError, match="already"):
        rename(*at_cursor(files), "users", moves_files=True)


def test_the_call_hierarchy_goes_from_trails_to_tools_to_tools(files):
    files.add(SHOP, ADD, tool("shop_buy", "await ctx.tools.shop_add({}); ctx.tools.web_click({});"))
    project, (path, offset) = (
        Project(),
        files.add(trail("$0  - shop_buy: {}\n  - shop_buy: {}")).cursor,
    )
    top = navigation.caller_at(project, path, offset)
    ((buy, spans),) = navigation.outgoing_calls(project, top).items()
    add, click = navigation.outgoing_calls(project, buy)
    assert (buy.name, len(spans), add.name, click.name) == ("shop_buy", 2, "shop_add", "web_click")
    assert list(navigation.incoming_calls(project, add)) == [buy]
    assert list(navigation.incoming_calls(project, buy)) == [top]


def test_step_hints_say_which_devices_need_the_llm(files):
    text = """config: {devices: {ios: {}}}
trail:
  - step: Both # note
    recording: {web: [], android: []}
  - step: Everywhere
    recording: {all: []}
  - verify: Nowhere
"""
    project, path = Project(), str(files.write("a.trail.yaml", text))
    hints = outline.step_hints(project.sources.trail(path), text, Span(0, len(text)))
    assert [(text[:offset].rpartition(" ")[2], label) for offset, label in hints] == [
        ("note", "replays: web, android · LLM: ios"),
        ("Everywhere", "replays: web, android, ios"),
        ("Nowhere", "LLM: web, android, ios"),
    ]
