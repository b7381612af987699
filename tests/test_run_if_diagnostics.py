"""Each case is written in the syntax that YAML and TypeScript share, and checked in both."""

import pytest

from tests.support.checks import check_findings
from tests.support.fixture import SHOP, tool, trail

ADD = tool("shop_add", "", types="<Add>", before="interface Add { name: string; count?: number }")
PING = tool("shop_ping", "")
SEEN = 'condition: {selector: {web: {ariaRole: "dialog"}}}'
EMPTY = f"{{{SEEN}, then: []}}"

FAULTS = [
    (f"{{{SEEN}, then: [], «els»: []}}", "error runif-shape: did you mean `else`?"),
    (f"{{{SEEN}, «thn»: []}}", "error runif-shape: did you mean `then`?"),
    ("{«selector»: {}, then: []}", "error runif-shape: belongs under `condition`"),
    ("{condition: «{}», then: []}", "error runif-shape: exactly one of"),
    ('{condition: «"visible"», then: []}', "error runif-shape: exactly one of"),
    ("{condition: {«selectr»: {}}, then: []}", "error runif-shape: did you mean `selector`?"),
    ("{condition: {selector: {}, «tool»: {shop_ping: {}}}, then: []}", "error runif-shape: both"),
    ("{condition: {selector: {}, «negate»: true}, then: []}", "error runif-shape: beside"),
    ('{condition: {selector: «"Save"»}, then: []}', "error runif-shape: must be a map"),
    ('{condition: {tool: {name: "shop_add", «args»: {}}}, then: []}', "error runif-shape"),
    ("{condition: {tool: «[{shop_ping: {}}]»}, then: []}", "error runif-shape: one call"),
    (f"{{{SEEN}, then: «{{shop_ping: {{}}}}»}}", "error runif-shape: list of calls"),
    (f"{{{SEEN}, then: [], else: «null»}}", "error runif-shape: write `[]`"),
    (f'{{{SEEN}, then: [], negate: «"yes"»}}', "error runif-shape: `true` or `false`"),
    (f"{{{SEEN}, then: [], negate: «null»}}", "error runif-shape: `true` or `false`"),
    (f'{{{SEEN}, then: [«"shop_ping"»]}}', "error runif-shape: `shop_ping: {}`"),
    (f"{{{SEEN}, then: [{{shop_ping: {{}}, «exec»: {{}}}}]}}", "error runif-shape: one call"),
    (f"{{{SEEN}, then: [{{shop_ping: «1»}}]}}", "error runif-shape: must be a map"),
    (
        f"{{{SEEN}, then: [], else: [{{runIf: {{{SEEN}, then: [{{«runIf»: {EMPTY}}}]}}}}]}}",
        "error runif-depth: at most 2",
    ),
    (
        f"{{condition: {{tool: {{runIf: {{{SEEN}, then: [{{«runIf»: {EMPTY}}}]}}}}}}, then: []}}",
        "error runif-depth",
    ),
    (f"{{{SEEN}, then: [{{«web_clik»: {{}}}}]}}", "error unknown-tool: did you mean `web_click`?"),
    ("{condition: {tool: {«shop_pin»: {}}}, then: []}", "error unknown-tool: `shop_ping`?"),
    (f"{{{SEEN}, then: [], else: [{{«shop_add»: {{}}}}]}}", "error missing-argument: `name`"),
    (f"{{{SEEN}, then: [{{«shop_add»: null}}]}}", "error missing-argument: `name`"),
    (
        f'{{{SEEN}, then: [{{shop_add: {{name: "a", «cuont»: 1}}}}]}}',
        "error unknown-argument: did you mean `count`?",
    ),
    (f'{{{SEEN}, then: [{{web_click: {{ref: "a", «x»: 1}}}}]}}', "error unknown-argument"),
    (f'{{{SEEN}, then: [{{sleep: {{durationMs: «"soon"»}}}}]}}', "error invalid-argument"),
    # Trailblaze checks neither the keys of a script that declares none, nor any script's types.
    (f"{{{SEEN}, then: [{{shop_ping: {{«a»: 1}}}}]}}", "warning unknown-argument"),
    (f'{{{SEEN}, then: [{{shop_add: {{name: "a", count: «"x"»}}}}]}}', "warning invalid-argument"),
    (
        '{condition: {selector: {web: {«ariaNameRegx»: "a"}}}, then: []}',
        "warning unknown-argument: did you mean `ariaNameRegex`?",
    ),
    ("{condition: {selector: {«wbe»: {}}}, then: []}", "warning unknown-argument: `web`?"),
    (
        '{condition: {selector: {below: {web: {nthIndex: «"first"»}}}}, then: []}',
        "error invalid-argument: an integer",
    ),
]
SOUND = [
    EMPTY,
    f"{{{SEEN}, negate: true, then: [{{web_currentUrl: null}}], else: [{{runIf: {EMPTY}}}]}}",
    '{condition: {tool: {shop_add: {name: "a"}}}, then: [{sleep: {durationMs: "${pause}"}}]}',
    f'{{{SEEN}, negate: "${{flip}}", then: [{{sleep: {{durationMs: 500.0}}}}]}}',
]


def in_yaml(arguments, name="runIf"):
    return trail(f"- {name}: {arguments}")


def in_typescript(arguments, name="runIf"):
    return tool("shop_go", f"// é🥾\nawait ctx.tools.{name}({arguments});")


both = pytest.mark.parametrize("written", [in_yaml, in_typescript])


@both
@pytest.mark.parametrize(("arguments", "expected"), FAULTS)
def test_a_fault_is_reported_once(files, written, arguments, expected):
    check_findings(files.add(SHOP, ADD, PING, written(arguments)), expected)


@both
@pytest.mark.parametrize("arguments", SOUND)
def test_a_sound_one_has_no_findings(files, written, arguments):
    check_findings(files.add(SHOP, ADD, PING, written(arguments)))


@both
def test_missing_keys_are_reported_on_the_name(files, written):
    files.add(SHOP, written("{}", "«runIf»"))
    check_findings(files, "error runif-shape: needs `condition` and `then`")


@pytest.mark.parametrize(
    ("slot", "devices", "driver"),
    [
        ("desktop", "", "Compose"),
        ("compose", "", "Compose"),
        ("ios-revyl-cloud", "", "Revyl"),
        ("android", "android: {driver: REVYL_ANDROID}", "Revyl"),
        ("android-phone", "android: {driver: revyl_android}", "Revyl"),
        ("all", "desktop: null", "Compose"),
        ("pair", "pair: {devices: {a: {driver: COMPOSE}}}", "Compose"),
    ],
)
def test_it_is_an_error_where_only_compose_or_revyl_can_run(files, slot, devices, driver):
    calls = f"- «runIf»: {{{SEEN}, then: [{{shop_ping: {{}}}}]}}"
    files.add(SHOP, PING, trail(calls, slot, f"target: shop, devices: {{{devices}}}"))
    check_findings(files, f"error runif-driver: {driver}")


@pytest.mark.parametrize(
    ("slot", "devices"),
    [
        ("all", ""),
        ("kiosk", ""),
        ("desktop-and-phone", "desktop-and-phone: {devices: {a: {classifier: web}}}"),
        ("all", "desktop: null, web: null"),
        ("android", "android: {driver: REVYL_ANDROID}, android-tablet: null"),
    ],
)
def test_it_is_fine_where_another_driver_may_run(files, slot, devices):
    config = f"target: shop, devices: {{{devices}}}"
    check_findings(
        files.add(
            SHOP, trail("- runIf: {condition: {selector: {index: 0}}, then: []}", slot, config)
        )
    )


def test_a_tool_for_compose_alone_cannot_call_it(files):
    body = f"await ctx.tools.«runIf»({EMPTY});"
    files.add(SHOP, tool("shop_go", body, spec='{ supportedPlatforms: ["desktop"] }'))
    check_findings(files, "error runif-driver: Compose")


@pytest.mark.parametrize(
    "body",
    [
        "ctx.tools.runIf(input)",
        "ctx.tools.runIf({ condition, then })",
        "ctx.tools.runIf({ ...shared, then: [...steps, next, { [name]: {} }, { shop_add: a }] })",
        "ctx.tools.runIf({ condition: { selector: selectors.web({}) }, then: [], negate: !x })",
        "ctx.tools.runIf({ condition: { ...c }, then: [{ shop_add: { ...a } }], else: undefined })",
        "ctx.tools.runIf({ condition: c, then: [{ sleep: { durationMs: `${n}` } }] })",
        "ctx.tools.runIf({ condition: { selector: , then: [] })",
        "other.tools.runIf({}); runIf({}); f(ctx.tools.runIf, {})",
        "// ctx.tools.runIf({})\n'ctx.tools.runIf({})'",
    ],
)
def test_what_is_not_a_literal_is_not_judged(files, body):
    check_findings(files.add(SHOP, ADD, tool("shop_go", body)))


def test_it_is_found_under_other_spellings(files):
    body = """
        const { tools } = ctx;
        await tools.«runIf»({ then: [] } as const);
        const { runIf } = tools;
        await runIf({ condition: { selector: selectors.web({ «role»: "a" }) }, then: [] });
        await ctx.tools["«runIf»"]({ then: [] });
    """
    files.add(SHOP, tool("shop_go", body))
    check_findings(files, "error runif-shape", "warning unknown-argument", "error runif-shape")
