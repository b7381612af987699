import pytest

from tests.support.checks import check_findings
from tests.support.fixture import SHOP, tool, trail
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.workspace.project import Project

ADD = tool(
    "shop_add",
    "",
    types="<Add>",
    before='interface Add { name: string; count?: number; size?: "S" | "L"; tags?: string[] }',
)
PING = tool("shop_ping", "")


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ("- «web_currentUrl»", "error call-shape: write `web_currentUrl: {}`"),
        ("- «{}»", "error call-shape: empty map"),
        ("- web_click: «Save»", "error call-shape: must be a map"),
        ("- shop_ping: «[a]»", "error call-shape: not a list"),
        ("- «web_currentUrl»:", "error call-shape: write `{}`"),
        ("- runIf:\n  «condition»: {}\n  then: []", "error call-shape: indent it"),
        ("- web_click:\n  «ref»: a", "error call-shape: indent it"),
        ("- web_click: {ref: a}\n  «web_hover»: {ref: a}", "warning extra-call-key: drops"),
        ("- «web_clik»: {ref: a}", "error unknown-tool: did you mean `web_click`?"),
        ("- «shop_ad»: {}", "error unknown-tool: did you mean `shop_add`?"),
        ("- «shop_checkout»: {}", "error unknown-tool: define it under tools/"),
        ("- «runCommand»: {}", "error unknown-tool"),
        ("- «web_type»: {ref: a}", "error missing-argument: needs the argument `text`"),
        ("- «web_click»: {ref: null}", "error missing-argument: `ref` or `nodeSelector`"),
        ("- «web_navigate»: {}", "error missing-argument: `url` when `action` is `GOTO`"),
        ("- web_type: {«txet»: a, ref: b}", "error unknown-argument: did you mean `text`?"),
        ("- web_click: {«rfe»: a}", "error unknown-argument: did you mean `ref`?"),
        ("- web_click: {ref: a, «force»: true}", "warning unknown-argument: ignores it"),
        (
            "- web_click: {nodeSelector: {web: {«ariaRol»: button}}}",
            "warning unknown-argument: did you mean `ariaRole`?",
        ),
        (
            "- web_click: {nodeSelector: {«ariaRole»: button}}",
            "warning unknown-argument: it belongs under `web`",
        ),
        ("- web_type: {text: «[a]», ref: b}", "error invalid-argument: text, not a list"),
        ("- web_type: {«text»: , ref: b}", "error invalid-argument: not nothing"),
        ("- web_type: {text: a, ref: b, clearFirst: «no»}", "error invalid-argument: `true`"),
        ("- web_navigate: {action: «BAKC»}", "error invalid-argument: did you mean `BACK`?"),
        ("- sleep: {durationMs: «5.0»}", "error invalid-argument: an integer"),
        ("- sleep: {durationMs: «99999999999999999999»}", "error invalid-argument: an integer"),
        ("- sleep: {durationMs: «5»}", "error invalid-argument: at least 100"),
        ("- sleep: {durationMs: «'${n}'»}", "error invalid-argument: before it fills in tokens"),
        ("- sleep: {durationMs: «{{PAUSE}}»}", "warning load-token: sets `PAUSE`"),
        ("- sleep: {durationMs: «'{{PAUSE}}'»}", "warning load-token: an environment variable"),
        ("- shop_add: «{{ARGUMENTS}}»", "warning load-token"),
        ("- exec: {argv: «ls»}", "error invalid-argument: a list"),
        ("- exec: {argv: [ls, «{a: b}»]}", "error invalid-argument: an item of `argv`"),
        ("- «shop_add»: {}", "warning missing-argument: `name`"),
        ("- shop_add: {«nme»: a}", "warning unknown-argument: did you mean `name`?"),
        ("- shop_add: {name: a, count: «007»}", "warning invalid-argument: a number"),
        ("- shop_add: {name: a, size: «s»}", "warning invalid-argument: did you mean `S`?"),
        ("- shop_ping: {«a»: 1}", "warning unknown-argument"),
        ("- «inputText»: {text: a}", "warning wrong-platform: it needs android or ios"),
        ("- «web_verifyTextVisible»: {text: a}", "hint deprecated: `web_verifyElementVisible`"),
    ],
)
def test_a_faulty_call_is_reported_once_at_its_key_or_value(files, calls, expected):
    check_findings(files.add(SHOP, ADD, PING, trail(calls)), expected)


@pytest.mark.parametrize(
    "calls",
    [
        "- shop_ping:",
        "- {{TOOL}}: {}\n- exec: {argv: [{{CWD}}]}",
        "- shop_add: {name: 007, count: '5', tags: [true, 1.10]}",
        "- shop_add: {name: a, count: '${n}', size: '{{size}}'}",
        "- web_type: {text: 12, ref: true, clearFirst: 'False', reasoning: null}",
        "- web_navigate: {action: ' back '}",
        "- sleep: {durationMs: '0100'}",
        "- exec: {argv: [echo, 1], environment: {A: 1}}",
        "- findSelectorMatches: {selectors: [{below: {containsChild: {web: {nthIndex: 1}}}}]}",
    ],
)
def test_a_call_that_runs_has_no_findings(files, calls):
    check_findings(files.add(SHOP, ADD, PING, trail(calls)))


def test_a_removed_parameter_is_a_hint(files):
    calls = "- assertVisibleBySelector: {nodeSelector: {index: 0}, «expectedText»: a}"
    check_findings(files.add(SHOP, trail(calls, "android")), "hint deprecated: fail the step")


def test_a_trailhead_is_checked_wherever_it_stands(files):
    trailhead = "trailhead: {step: Go, recording: {web: {«web_navigat»: {}}}}\n"
    check_findings(files.add(SHOP, trail("[]") + trailhead), "error unknown-tool")


@pytest.mark.parametrize(
    ("config", "other", "reason"),
    [
        ("", "", "names no `target`"),
        ("target: shpo", "", "no target `shpo`; did you mean `shop`?"),
        ("target: shop", "--- trailblaze.yaml\ntargets: [other]\n", "not listed under `targets`"),
        ("target: shop", SHOP + "trail_validation: {exempt: custom build}\n", "exempt"),
        ("target: shop", SHOP.replace("[trailblaze]", "[internal]"), "`internal` is no trailmap"),
    ],
)
def test_an_unknown_tool_is_only_a_warning_when_it_may_exist(files, config, other, reason):
    files.add(SHOP, other, trail("- custom_tool: {}", config=config))
    *_, found = Checker(Project()).findings(str(files.path("a.trail.yaml")))
    assert (found.severity, found.code) == ("warning", "unknown-tool")
    assert reason in found.message


def test_generated_typings_add_tools_but_source_speaks_for_scripted_ones(files):
    typings = """
        --- trailmaps/shop/tools/trailblaze-client.d.ts
        declare module "@trailblaze/scripting" {
          interface TrailblazeToolMap {
            custom: { args: { mode: "A" | "B" }; result: string };
            shop_ping: { args: { stale: string }; result: string };
            shop_gone: { args: {}; result: string };
            findMatches: { args: {}; result: string };
          }
        }
        """
    calls = "- custom: {mode: a}\n- «custom»: {}\n- shop_ping: {}\n- «shop_gone»: {}\n- findMatches: {selector: {index: 0}}"
    files.add(SHOP, PING, typings, trail(calls))
    check_findings(files, "warning missing-argument", "warning unknown-tool: generated typings")


def test_an_unknown_tool_is_a_warning_while_a_manifest_is_broken(files):
    files.add("--- trailmaps/shop/trailmap.yaml\nid: «[shop»\n", PING)
    files.add(trail("- shop_ping: {}\n- «login_go»: {}"))
    check_findings(files, "error yaml-syntax", "warning unknown-tool: trailmap.yaml does not load")


def test_a_tool_of_a_namesake_in_another_workspace_is_a_warning(files):
    other = (SHOP + PING).replace("--- trailmaps", "--- sample/trails/config/trailmaps")
    files.add(SHOP, other, trail("- shop_ping: {}"))
    (finding,) = Checker(Project()).findings(str(files.path("a.trail.yaml")))
    assert (finding.severity, "workspace sample" in finding.message) == ("warning", True)


def test_a_lone_trail_is_checked_against_the_framework(files):
    files.add(trail("- «web_clik»: {}\n- «web_type»: {ref: a}", config="target: default"))
    check_findings(files, "error unknown-tool: `web_click`", "error missing-argument")


def test_configuration_files_are_checked_against_their_formats(files):
    files.add(
        """
        --- trailblaze.yaml
        targets: «shop»
        --- trailmaps/shop/trailmap.yaml
        id: shop
        «dependencies»:
        «export»: [a]
        «target»: {platforms: {}}
        --- trailmaps/shop/toolsets/extra.yaml
        id: extra
        always_enabled: «yes»
        --- trailmaps/shop/tools/old.yaml
        script: old.js
        inputSchema: {«a»: {description: No type}}
        --- trailmaps/shop/tools/fixtures/users.yaml
        - name: Not a descriptor
        --- other.yaml
        [not: ours
        """
    )
    check_findings(
        files,
        "error invalid-value: a list",
        "error invalid-value: not nothing",
        "warning unknown-key: did you mean `exports`?",
        "error missing-key: `display_name`",
        "error invalid-value: `true` or `false`",
        "warning missing-key: `type`",
    )
