"""Which tools a trailmap reaches, is offered, and shows to the agent."""

import pytest

from tests.support.checks import catalog_of, check_findings
from tests.support.fixture import SHOP, manifest, tool, trail
from trailblaze_lsp.workspace.project import Project

WEB, ANDROID = "playwright-native", "android-ondevice-accessibility"


def offered(files, trailmap="shop"):
    return {offer.tool.name: offer.declared for offer in catalog_of(files, trailmap).offers}


def toolbox(files, driver=WEB):
    return {found.name for found in catalog_of(files).toolbox(driver)}


def test_offers_are_the_trailmaps_own_slice(files):
    found = offered(files.add(manifest("shop", platforms="{web: {tool_sets: [web_core]}}")))
    assert found["web_click"] and found["runIf"] and found["web_evaluate"]
    assert found["exec"] is False and found["findSelectorMatches"] is False
    undeclared, other_platform = {"web_verifyValue", "assertEquals"}, {"tapOn", "inputText"}
    gone = {"web_verifyTextVisible", "findMatches", "runCommand"}
    assert not found.keys() & (undeclared | other_platform | gone)


def test_compose_is_not_offered_run_if(files):
    files.add(manifest("shop", "dependencies: [trailblaze]", "{compose: {}}"))
    assert "compose_click" in offered(files) and "runIf" not in offered(files)


def test_a_library_with_no_platforms_is_offered_what_runs_everywhere(files):
    found = offered(files.add(manifest("shop", platforms=""), tool("shop_a", "")))
    assert found.keys() >= {"shop_a", "runIf", "exec"}
    assert not found.keys() & {"web_click", "inputText", "tapOn"}


def test_exports_are_transitive_and_private_tools_never_leak(files):
    files.add(
        manifest("shop", "dependencies: [login]"),
        manifest("login", "dependencies: [base]\nexports: [login_in, «base_hidden»]"),
        manifest("base", "«exports»: [base_open, base_phone]", platforms=""),
        manifest("other", "exports: [other_go]"),
        *(tool(n, "", trailmap=n.split("_")[0]) for n in ("login_in", "login_secret", "other_go")),
        *(tool(name, "", trailmap="base") for name in ("base_open", "base_hidden")),
        tool("base_phone", "", trailmap="base", spec='{ supportedPlatforms: ["Android"] }'),
        trail("- base_open:\n- «login_secret»:\n- «other_go»:"),
    )
    prefixes = ("login_", "base_", "other_")
    assert {n for n in offered(files) if n.startswith(prefixes)} == {"login_in", "base_open"}
    assert {n for n in toolbox(files) if n.startswith(prefixes)} == {"login_in", "base_open"}
    check_findings(
        files,
        "error not-own-tool",
        "warning library-export",
        "error unknown-tool: `login` keeps it private",
        "error unknown-tool: add `other`",
    )


def test_an_own_tool_wins_over_an_export(files):
    files.add(manifest("shop", "dependencies: [lib]"), manifest("lib", "exports: [go]"))
    catalog = catalog_of(files.add(tool("go", ""), tool("go", "", trailmap="lib")))
    assert catalog.origin(catalog.resolve("go")) == "scripted"


@pytest.mark.parametrize(
    ("dependencies", "own", "expected"),
    [
        ("[]", "{}", []),
        ("[a]", "{}", ["from_a"]),
        ("[a, b]", "{}", ["from_b"]),
        ("[b, a]", "{tool_sets: null}", ["from_a"]),
        ("[a, deep]", "{}", ["from_a"]),
        ("[deep]", "{}", ["from_b"]),
        ("[a]", "{tool_sets: []}", []),
    ],
)
def test_defaults_come_from_the_shallowest_then_the_last(files, dependencies, own, expected):
    files.add(
        manifest("shop", f"dependencies: {dependencies}", f"{{web: {own}}}"),
        *(manifest(n, f"defaults: {{web: {{tool_sets: [from_{n}]}}, ios: {{}}}}") for n in "ab"),
        manifest("deep", "dependencies: [b]"),
    )
    assert [section.tool_sets for section in catalog_of(files).sections] == [expected]


def test_the_toolbox_is_what_the_agent_sees(files):
    platforms = "{web: {excluded_tools: [web_hover, shop_out]}, android: {tools: [tapOnPoint]}}"
    files.add(
        manifest("shop", "dependencies: [trailblaze]", platforms),
        tool("shop_out", ""),
        tool("shop_hidden", "", spec="{ surfaceToLlm: false }"),
        tool("shop_axe", "", spec='{ supportedDrivers: ["ios-axe"] }'),
    )
    unseen = {"web_hover", "shop_out", "shop_hidden", "shop_axe", "runIf", "objectiveStatus"}
    assert "web_click" in toolbox(files) and not toolbox(files) & {*unseen, "tapOnPoint"}
    assert toolbox(files, ANDROID) >= {"tapOnPoint", "shop_out", "swipe"}
    assert offered(files).keys() >= unseen


def test_class_tools_add_to_the_framework_and_override_it(files):
    files.add(
        SHOP,
        """
        --- trailmaps/shop/tools/seed.tool.yaml
        id: seed
        class: com.example.Seed
        --- trailmaps/shop/tools/old.tool.yaml
        id: old
        «tools»: [dumpMemory: {}]
        --- trails/config/tools/click.tool.yaml
        id: web_click
        class: com.example.Click
        --- trailblaze.yaml
        tools: [{id: inline, class: a.B}, {ref: /more/ref.yaml}]
        toolsets: [{id: always, always_enabled: true, platforms: [web], tools: [inline]}]
        --- trails/config/more/ref.yaml
        {id: referenced, class: a.C}
        """,
        trail("- seed: {any: 1}\n- web_click: {x: 1}\n- inline: {}\n- referenced: {}\n- «old»: {}"),
    )
    check_findings(files, "error retired-tool-body", "error unknown-tool: no longer loads")
    assert "com.example.Click" in catalog_of(files).resolve("web_click").description
    assert offered(files)["seed"] is False
    assert "inline" in toolbox(files) - toolbox(files, ANDROID)


def test_a_toolset_holds_described_tools_but_not_bare_scripts(files):
    files.add(
        manifest("shop", platforms="{web: {tool_sets: [extras]}}"),
        manifest("lib"),
        tool("lib_bare", "", trailmap="lib"),
        """
        --- trailmaps/lib/toolsets/extras.yaml
        id: extras
        tools: [lib_named, lib_bare]
        --- trailmaps/lib/tools/named.yaml
        {script: ./named.js, name: lib_named}
        --- trailmaps/lib/tools/named.js
        export async function lib_named() {}
        """,
    )
    assert {name for name in offered(files) if name.startswith("lib_")} == {"lib_named"}


def test_a_workspace_trailmap_replaces_a_bundled_one(files):
    files.add(SHOP, manifest("trailblaze", "defaults: {web: {tool_sets: [memory]}}", ""))
    assert "assertEquals" in offered(files) and "web_click" not in offered(files)


def test_a_target_is_named_by_its_target_id_in_any_case(files):
    files.add(SHOP + "  id: Store\n", trail("- «nope»: {}", config="target: STORE"))
    check_findings(files, "error unknown-tool: trailmap `shop`")


def test_the_nearest_workspace_wins_whatever_its_layout(files):
    inner = (SHOP + tool("shop_inner", "")).replace("--- ", "--- app/trailblaze-config/")
    files.write("app/trailblaze-config/trailblaze.yaml", "")
    calls = "- {}shop_outer{}:\n- {}shop_inner{}:"
    files.add(SHOP, tool("shop_outer", ""), inner, trail(calls.format("", "", "«", "»")))
    files.add(trail(calls.format("«", "»", "", "")).replace("a.trail", "app/flows/a.trail"))
    check_findings(files, "warning unknown-tool: shop_inner", "warning unknown-tool: shop_outer")


def test_the_environment_can_name_the_config_folder(files, monkeypatch):
    files.add((SHOP + tool("shop_a", "")).replace("--- ", "--- elsewhere/"), trail("- shop_a:"))
    files.write("elsewhere/trailblaze.yaml", "")
    monkeypatch.setenv("TRAILBLAZE_CONFIG_DIR", str(files.root / "elsewhere"))
    check_findings(files)


def test_typing_in_a_handler_keeps_the_catalog_and_changing_a_type_does_not(files):
    files.add(SHOP, tool("shop_a", "return 1;", types="<A>", before="interface A { x: 1 }"))
    project, path = Project(), str(files.path("trailmaps/shop/tools/shop_a.ts"))
    catalog = project.script_catalog(path)
    project.set_unsaved(path, files.texts[path].replace("return 1;", "await ctx.tools."))
    assert project.script_catalog(path) is catalog
    project.set_unsaved(path, files.texts[path].replace("x: 1", "y: 1"))
    assert list(project.script_catalog(path).resolve("shop_a").input.properties) == ["y"]
    project.set_unsaved(path, None)
    assert list(project.script_catalog(path).resolve("shop_a").input.properties) == ["x"]


def test_a_types_file_that_was_opened_first_still_updates_its_tools(files):
    files.add(SHOP, tool("go", "", types="<I>", before='import type { I } from "./types";'))
    project, types = Project(), str(files.path("trailmaps/shop/tools/types.d.ts"))
    script = str(files.path("trailmaps/shop/tools/go.ts"))
    for name in ("before", "after"):
        project.set_unsaved(types, f"export interface I {{ {name}: 1 }}")
        assert project.script_catalog(script).resolve("go").input.required == [name]


def test_links_are_followed_but_not_in_circles(files, tmp_path_factory):
    files.add(SHOP, tool("go", ""), trail("- nope: {}").replace("a.trail", "trails/a.trail"))
    for name in "ab":
        files.path(f"trailmaps/shop/tools/{name}").symlink_to(".")
    assert list(catalog_of(files).trailmap.contents.tools) == ["go"]
    link = tmp_path_factory.mktemp("elsewhere") / "link"
    link.symlink_to(files.root / "trails")
    assert Project().workspace_of(str(link)).root == str(files.root)
