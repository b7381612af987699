"""The rules for workspaces, trailmaps, tool files, toolsets, descriptors and waypoints."""

import pytest

from tests.support.checks import check_findings
from tests.support.fixture import SHOP, manifest, tool, trail

A = tool("shop_a", "")
LIB = manifest("lib", platforms="")
IN_SHOP = "--- trailmaps/shop/"
TARGET = f"{IN_SHOP}trailmap.yaml\nid: shop\ntarget:\n  display_name: Shop\n"
SCRIPT = f"{IN_SHOP}tools/go.js\nexport async function go() {{}}\n"


def config(text):
    return f"--- trailblaze.yaml\n{text}\n"


def file(name, text):
    return f"{IN_SHOP}{name}\n{text}\n"


# fmt: off
CASES = [
    ([config("«#» only a comment")], "warning empty-file"),
    ([config("«trailmaps»: [a]")], "warning unknown-key: every folder"),
    (["--- trailblaze-config/trailblaze.yaml\n", config("«targets»: []")], "warning workspace-layout: ignores this folder"),
    ([manifest("shop").replace("--- ", "--- x/trailblaze-config/").replace("id: shop", "id: «shop»")], "warning workspace-layout"),
    ([SHOP, config("targets: [«shpo»]")], "error unknown-target: did you mean `shop`?"),
    ([LIB, config("targets: [«lib»]")], "error unknown-target: is a library"),
    ([config("toolsets: [{ref: «''»}]")], "error invalid-path: blank"),
    ([config("providers: [{ref: «/gone.yaml»}]")], "error invalid-path: no file"),
    (["--- trails/config/t.yaml\nid: t\n", config("toolsets: [{ref: t.yaml, «id»: a}]")], "error unknown-key"),
    ([config("tools: [{id: «a»}]")], "error missing-key: `class`"),
    ([config("toolsets: [{«name»: a, id: b}]")], "warning unknown-key"),
    ([SHOP, config("defaults: {target: «shp»}")], "warning unknown-target"),
    ([config("defaults: {max-llm-calls: «0»}")], "warning invalid-value"),
    ([config("trails: «../out»")], "warning invalid-path: outside"),
    ([config("trails: «flows»")], "warning invalid-path: no folder"),
    ([manifest("shop", "dependencies: [«trailblase»]")], "error unknown-dependency: did you mean `trailblaze`?"),
    ([manifest("shop", "dependencies: [«default»]")], "error unknown-dependency"),
    ([manifest("shop", "dependencies: [«shop»]")], "error dependency-cycle"),
    ([manifest("lib", "dependencies: [«lib»]", "")], "warning dependency-cycle"),
    ([manifest("shop", "«platforms»: {web: {}}")], "error conflicting-keys"),
    ([TARGET + "  «system_prompt»: Hi\n"], "error unknown-key: system_prompt_file"),
    ([manifest("shop", "«mcp_servers»: []")], "warning unknown-key: ignores"),
    (["--- trailmaps/lib/trailmap.yaml\nid: «lib»\n--- trailmaps/lib/waypoints/a.waypoint.yaml\nid: a/b\n"], "error library-content: waypoints"),
    (["--- trailmaps/lib/trailmap.yaml\nid: «lib»\n--- trailmaps/lib/trailheads/a.trailhead.yaml\n{id: a, class: A, trailhead: {}}\n"], "error library-content: a trailhead"),
    ([file("trailmap.yaml", "id: «store»")], "error trailmap-id: `shop`"),
    ([TARGET + "  id: «my shop»\n"], "error trailmap-id"),
    (["--- trailmaps/my-lib/trailmap.yaml\nid: «my-lib»\n"], "hint naming"),
    ([TARGET + "  tools: [«go»]\n", tool("go", "")], "hint naming: `shop_`"),
    ([TARGET + "  tools: [«shop_b»]\n", A], "error not-own-tool"),
    ([TARGET + "  tools: [shop_a]\n  platforms: {web: {tools: [«shop_a»]}}\n", A], "error duplicate-tool"),
    ([TARGET + "  platforms: {web: {tools: [«shop_a»]}}\n", tool("shop_a", "", spec='{ supportedPlatforms: ["ios"] }')], "error wrong-platform"),
    ([TARGET + "  system_prompt_file: «promt.md»\n", file("prompt.md", "")], "error invalid-path: did you mean `prompt.md`?"),
    ([manifest("shop", "toolsets: [«../x.yaml»]")], "error invalid-path: no leading"),
    ([manifest("shop", platforms="{web: {tool_sets: [«web_cor»]}}")], "error unknown-toolset: `web_core`"),
    ([manifest("lib", "defaults: {web: {tool_sets: [«nope»]}}", "")], "warning unknown-toolset"),
    ([manifest("shop", platforms="{web: {excluded_tools: [«web_clik»]}}")], "warning unknown-tool: `web_click`"),
    ([manifest("shop", platforms="{«andriod»: {}}")], "error unknown-driver: `android`"),
    ([manifest("shop", platforms="{kiosk: {drivers: [«IOS_HOST»]}}")], "error unknown-driver: `ios-host`"),
    ([manifest("shop", "exports: [«web_click»]")], "warning not-own-tool"),
    ([manifest("shop", "exports: [«nope»]"), manifest("app", "dependencies: [shop]")], "error not-own-tool"),
    ([manifest("shop", "«exports»: [shop_a]", ""), A], "warning library-export"),
    ([manifest("shop", "dependencies: [a, «b»]"), *(manifest(n, "exports: [go]") + tool("go", "", trailmap=n) for n in "ab")], "error export-clash"),
    ([manifest("shop", "memory: {«1st»: {description: a}}")], "warning memory-key"),
    ([manifest("shop", "memory: {«pin»: {}}")], "warning memory-key: `description`"),
    ([manifest("shop", "dependencies: [lib]\nmemory: {«pin»: {description: a}}"), LIB + "memory: {pin: {description: b}}\n"], "warning memory-key: `lib`"),
    ([TARGET + "  device_classifier: «family»\n"], "warning unknown-classifier"),
    ([SHOP, tool("a$b", "").replace("const a$b", "const «a$b»")], "error invalid-value"),
    ([SHOP, tool("tapOnPoint", "").replace("const tapOnPoint", "const «tapOnPoint»")], "warning name-clash"),
    ([SHOP, file("tools/s.js", "export function tapOnPoint() {}"), file("tools/s.yaml", "{script: s.js, name: «tapOnPoint»}")], "error name-clash"),
    ([SHOP, SCRIPT, file("tools/go.yaml", "{script: go.js, name: go, runtime: «node»}")], "warning invalid-value"),
    ([SHOP, SCRIPT, file("tools/go.yaml", "{script: go.js, «name»: go, tools: [{name: go}]}")], "error conflicting-keys"),
    ([SHOP, SCRIPT, file("tools/go.yaml", "{script: go.js, name: go, inputSchema: {a: {type: string, enum: «[]»}}}")], "error invalid-value"),
    ([SHOP, SCRIPT, file("tools/go.yaml", "{script: go.js, name: go, _meta: {trailblaze/requiresHost: «[]»}}")], "error invalid-value"),
    ([SHOP, SCRIPT, file("tools/go.yaml", "{script: «og.js», name: go}")], "error invalid-path"),
    ([SHOP, SCRIPT, file("tools/go.yaml", "{script: go.js, name: «stop»}")], "error not-own-tool"),
    ([SHOP, file("tools/a.tool.yaml", "id: a\ndescription: Old\nparameters: []\n«tools»: []")], "error retired-tool-body"),
    ([SHOP, file("tools/a.tool.yaml", "id: «a»")], "error missing-key"),
    ([SHOP, file("tools/a.tool.yaml", "{id: a, class: A, «trailhead»: {to: a/b}}")], "error conflicting-keys"),
    ([SHOP, file("trailheads/a.trailhead.yaml", "{id: «a», class: A}")], "error missing-key"),
    ([SHOP, A, file("trailheads/a.trailhead.yaml", "{id: shop_a, trailhead: {to: «home»}}")], "error invalid-value"),
    ([SHOP, file("trailheads/a.trailhead.yaml", "{id: «shop_a», trailhead: {to: a/b}}")], "warning unknown-tool"),
    ([SHOP, file("toolsets/a.tool.yaml", "{id: «a», class: A}")], "warning misplaced-file: tools/"),
    ([SHOP, file("shortcuts/a.shortcut.yaml", "id: «a»")], "hint misplaced-file"),
    ([SHOP + "toolsets: [x/t.yaml]\n", file("x/t.yaml", "{id: t, tools: [«web_clik»]}")], "warning unknown-tool"),
    ([SHOP + "toolsets: [x/t.yaml]\n", A, file("x/t.yaml", "{id: t, tools: [«shop_a»]}")], "warning unknown-tool: no YAML descriptor"),
    ([SHOP + "toolsets: [x/t.yaml]\n", file("x/t.yaml", "{id: t, drivers: [«chrome»]}")], "error unknown-driver"),
    ([SHOP, file("toolsets/t.yaml", "id: «t»")], "hint unlisted-toolset"),
    ([SHOP, file("waypoints/a.waypoint.yaml", "id: a/b\n«required»: []")], "error unknown-key: under a classifier"),
    ([SHOP, file("waypoints/a.waypoint.yaml", "id: a/b\n«descripton»: A")], "error unknown-key: `description`"),
    ([SHOP, file("waypoints/a.waypoint.yaml", "id: a/b\nios: {required: [{minCount: «0»}]}")], "error invalid-value"),
    ([SHOP, file("waypoints/a.waypoint.yaml", "id: a/b\nios: {required: [{selector: {iosMaestro: {«childOf»: {}}}}]}")], "warning unknown-key: beside `iosMaestro`"),
    ([SHOP, file("waypoints/a.waypoint.yaml", "id: a/b\n«andriod»: {}")], "warning unknown-classifier"),
    ([config(""), "--- trails/config/targets/k.yaml\n{id: k, display_name: K, platforms: {web: {tool_sets: [«x»]}}}\n"], "error unknown-toolset"),
    ([config(""), "--- trailblaze-lsp.yaml\nrules: {«unknown-tol»: off}\n"], "warning unknown-key: `unknown-tool`"),
    ([config(""), "--- trailblaze-lsp.yaml\n«extra_tool»: []\n"], "error unknown-key"),
    ([config(""), "--- trailblaze-lsp.yaml\nconfig_dir: «nowhere»\n"], "error invalid-path"),
]
# fmt: on


@pytest.mark.parametrize(("sources", "expected"), CASES)
def test_a_fault_is_reported_once_at_its_place(files, sources, expected):
    check_findings(files.add(*sources), expected)


def test_a_name_defined_twice_is_reported_at_both(files):
    twin = tool("shop_a", "").replace("const shop_a", "const «shop_a»")
    files.add(SHOP, twin, twin.replace("shop_a.ts", "again.ts"))
    files.add(*(file(f"tools/{n}.tool.yaml", "{id: «seed», class: A}") for n in "ab"))
    check_findings(files, *["error duplicate-tool"] * 2, *["warning duplicate-id"] * 2)


def test_descriptors_share_one_namespace(files):
    described = SCRIPT + file("tools/go.yaml", "{script: go.js, name: «go»}")
    files.add(SHOP, described, manifest("other"), described.replace("shop", "other"))
    check_findings(files, "error name-clash: `other`", "error name-clash: `shop`")


def test_a_dependency_that_does_not_load_is_reported_where_it_is_needed(files):
    files.add(manifest("shop", "dependencies: [«lib»]"), LIB + "«dependencies»:\n")
    check_findings(files, "error unknown-dependency: does not load", "error invalid-value")


def test_a_diamond_and_an_own_tool_are_no_clash(files):
    exporters = (manifest(n, "dependencies: [base]\nexports: [go]") for n in "ab")
    files.add(
        manifest("shop", "dependencies: [a, b]"), manifest("base", "exports: [x]"), *exporters
    )
    files.add(
        tool("x", "", trailmap="base"), *(tool("go", "", trailmap=n) for n in ("a", "b", "shop"))
    )
    check_findings(files)


def test_a_flat_target_has_its_own_tools(files):
    files.add(
        config(""),
        """
        --- trails/config/targets/kiosk.yaml
        id: kiosk
        display_name: Kiosk
        platforms: {web: {tool_sets: [web_core]}}
        tools:
          - name: kiosk_pay
            script: pay.js
            inputSchema: {type: object, properties: {sum: {type: number}, by: {type: string, pattern: '\\p{L}'}}, required: [sum]}
        """,
        trail("- kiosk_pay: {sum: «x», by: Zoë}\n- «kiosk_go»: {}", config="target: kiosk"),
    )
    check_findings(files, "warning invalid-argument", "error unknown-tool")


def test_a_kotlin_tool_is_checked_against_its_class(files):
    files.add(
        SHOP,
        file("tools/seed.tool.yaml", "id: seed\nclass: com.example.Seed"),
        file("tools/sow.tool.yaml", "id: «sow»\nclass: com.example.Seed"),
        """
        --- src/Seed.kt
        package com.example
        @Serializable
        @TrailblazeToolClass("seed")
        data class Seed(val rows: Int) : TrailblazeTool
        """,
        trail("- seed: {rows: «many»}\n- «seed»: {}"),
    )
    check_findings(
        files, "error tool-id-mismatch: `seed`", "error invalid-argument", "error missing-argument"
    )


def test_settings_name_what_a_custom_build_has(files):
    files.add(
        manifest("shop", "dependencies: [corp]", "{web: {tool_sets: [corp_core]}}"),
        "--- trailblaze-lsp.yaml\nextra_tools: [corp_go]\nextra_toolsets: [corp_core]\nextra_trailmaps: [corp]\n",
        trail("- corp_go: {any: 1}\n- «corp_exported»: {}"),
    )
    check_findings(files, "warning unknown-tool: custom build")


def test_settings_can_name_the_config_folder(files):
    files.add((SHOP + A).replace("--- ", "--- cfg/"), "--- cfg/trailblaze.yaml\n")
    files.add(
        "--- trailblaze-lsp.yaml\nconfig_dir: cfg\n", trail("- shop_a: {}\n- «shop_nope»: {}")
    )
    check_findings(files, "error unknown-tool")
