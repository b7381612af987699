"""The rules for a trail's config, tokens, devices and argument values, and silencing."""

import pytest

from tests.support.checks import check_findings
from tests.support.fixture import SHOP, manifest, tool, trail

KIOSK = manifest("kiosk") + tool("kiosk_pay", "", trailmap="kiosk")
PAIR = "devices: {pair: {devices: {till: {classifier: android}, screen: {classifier: web, target: kiosk}}}}"
RUN_IF = "- «runIf»: {condition: {selector: {index: 0}}, then: [web_click: {ref: Close}]}"


# fmt: off
@pytest.mark.parametrize(("config", "expected"), [
    ("target: «shpo»", "warning unknown-target: did you mean `shop`?"),
    ("args: {«user-id»: string}", "error invalid-value"),
    ("args: {a: «strng»}", "error invalid-value: `string`"),
    ("args: {a: {default: «null»}}", "error invalid-value"),
    ("args: {a: {default: 1, «required»: true}}", "error conflicting-keys"),
    ("args: {a: {«required»: false}}", "error conflicting-keys"),
    ("args: {a: {type: integer, default: «two»}}", "warning invalid-value"),
    ("«locale»: es", "error unknown-key: on a device"),
    ("«driver»: IOS_HOST", "warning unknown-key: pin a driver"),
    ("metadata: {a: [b, «~»]}", "error invalid-value"),
    ("skip: «broken»", "error invalid-value"),
    ("devices: {ios: {driver: «ios-host»}}", "error unknown-driver: did you mean `IOS_HOST`?"),
    ("devices: {ios: «IOS_HOST»}", "hint deprecated"),
    ("devices: {«driver»: IOS_HOST}", "warning unknown-classifier"),
    ("devices: {«android-phnoe»: {}}", "warning unknown-classifier: `android-phone`"),
    ("devices: {android: {driver: «ANDROID_ONDEVICE_INSTRUMENTATION»}}", "warning retired-driver"),
    ("devices: {ios: {classifier: «android»}}", "error conflicting-keys"),
    ("devices: {pair: {«driver»: IOS_HOST, devices: {a: {}}}}", "error conflicting-keys"),
    ("devices: {pair: {«devices»: {}}}", "error missing-key"),
    ("devices: {pair: {devices: {a: {«locale»: es}}}}", "error unknown-key"),
    ("devices: {pair: {devices: {a: {target: «nope»}}}}", "error unknown-target"),
    ("labels: [{type: «Journey», name: a}]", "warning invalid-label"),
    ("labels: [{type: a, name: «' b'»}]", "warning invalid-label"),
    ("labels: [{type: a, name: b, «survey»: c}]", "warning invalid-label"),
    ("labels: [{type: a, name: b}, «{type: a, name: b}»]", "warning invalid-label: twice"),
    ("devices: {web: {}}, labels: [{type: a, name: b, when: [«ios»]}]", "warning invalid-label"),
    ("labels: [{«type»: a}]", "error missing-key"),
    ("«generatedLabels»: [{type: a, name: b, survey: c}]", "warning invalid-label: survey command"),
    ("title: 'Buy {{args.«item»}}'", "warning args-token: declare it"),
    ("args: {item: string}, title: '«${args.item + 1}»'", "warning args-token: dotted path"),
])
def test_a_faulty_config(files, config, expected):
    check_findings(files.add(SHOP, f"--- a.trail.yaml\nconfig: {{{config}}}\n"), expected)


@pytest.mark.parametrize(("slot", "config", "calls", "expected"), [
    ("web", "args: {n: string}", "- web_click: {ref: '«{{args.n | upper}}»'}", "error args-token"),
    ("web", "args: {item: string}", "- web_click: {ref: a} # {{ args.«itme» }}", "warning args-token: `item`"),
    ("«wbe»", "", "- dumpMemory: {}", "warning unknown-classifier: `web`"),
    ("web", "", "- web_click: {nodeSelector: {web: {ariaNameRegex: «Total (2»}}}", "warning invalid-regex: exact text"),
    ("web", "", "- exec: {argv: [ls], outputFilterRegex: «'a{'»}", "warning invalid-regex: fails"),
    ("web", "", "- web_navigate: {url: «example.com/a»}", "warning url-without-scheme"),
    ("web", "", "- exec: {argv: [seed.BAT, ok, «a&b»]}", "warning batch-argument: cmd.exe"),
    ("ios", "", "- ios_openApp: {appId: a, arguments: {pin: «'x{{pin}}'»}}", "warning literal-launch-argument"),
    ("web", "", "- web_click: {nodeSelector: {«iosAxe»: {}}}", "warning selector-dialect"),
    ("android", "devices: {android: {driver: ANDROID_ONDEVICE_ACCESSIBILITY}}", "- tapOnElementBySelector: {nodeSelector: {«androidMaestro»: {}}}", "warning selector-dialect"),
    ("ios", "devices: {ios: {driver: REVYL_IOS}}", "- «ios_openApp»: {appId: a}", "warning wrong-platform: ios-host"),
    ("pair", PAIR, "- switchDevice: {name: «scren»}", "error unknown-device: `screen`"),
    ("pair", PAIR, "- runIf: {condition: {tool: {switchDevice: {name: «x»}}}, then: []}", "warning unknown-device"),
    ("pair", PAIR, "- «web_click»: {ref: a}", "warning wrong-platform"),
    ("pair", PAIR, "- «kiosk_pay»: {}", "error unknown-tool"),
])
def test_a_faulty_call(files, slot, config, calls, expected):
    files.add(SHOP, KIOSK, trail(calls, slot, f"target: shop, {config}"))
    check_findings(files, expected)


@pytest.mark.parametrize(("slot", "config", "calls"), [
    ("web", "args: {user: object}", "- web_type: {ref: '{{otp}}', text: '${args.user.name} {{{ args.user }}}'}"),
    ("web", "", "- web_navigate: {url: page.html}\n- web_navigate: {url: '{{base}}/a'}"),
    ("web", "", r"- web_click: {nodeSelector: {web: {ariaNameRegex: '(?i)\QTotal (2\E \p{L}+ \$9'}}}"),
    ("web", "", "- exec: {argv: [cmd, /c, seed.bat, a&b]}"),
    ("ios", "", "- ios_openApp: {appId: a, arguments: {pin: '{{pin}}', debug: true, n: 3}}"),
    ("lab-a", "", "- dumpMemory: {}"),
    ("pair", PAIR, "- switchDevice: {name: screen}\n- kiosk_pay: {}\n- web_click: {ref: a}"),
    ("pair", PAIR, "- switchDevice: {name: '{{next}}'}\n- kiosk_pay: {}\n- inputText: {text: a}"),
    ("pair", PAIR, "- runIf: {condition: {selector: {index: 0}}, then: [switchDevice: {name: screen}]}\n- kiosk_pay: {}"),
])
def test_a_sound_call(files, slot, config, calls):
    files.add(SHOP, KIOSK, "--- page.html\n", trail(calls, slot, f"target: shop, {config}"))
    check_findings(files)


@pytest.mark.parametrize(("items", "expected"), [
    ("- prompts: []\n- «config»: {}", "error conflicting-keys: first"),
    ("- trailhead: a\n- «trailhead»: dumpMemory", "error conflicting-keys: at most one"),
    ("- tools: []\n- «trailhead»: dumpMemory", "error conflicting-keys: before"),
    ("- config: {}\n  «prompts»: []", "error conflicting-keys: one key"),
    ("- «trailhead»: {tools: []}", "error missing-key"),
])
def test_a_faulty_legacy_trail(files, items, expected):
    files.write("a.trail.yaml", f"«-»{items[1:]}\n")
    check_findings(files, "warning legacy-trail", expected)
# fmt: on


def test_generated_labels_in_their_own_form(files):
    entries = "".join(f"    - {{ type: a, name: {name}, survey: s/r }}\n" for name in "bc")
    check_findings(files.add(f"--- a.trail.yaml\nconfig:\n  generatedLabels:\n{entries}"))


def test_the_active_member_carries_over_to_later_steps(files):
    later = "  - step: Pay\n    recording: {pair: [kiosk_pay: {}, «inputText»: {text: a}]}\n"
    first = trail("- switchDevice: {name: screen}", "pair", f"target: shop, {PAIR}")
    check_findings(files.add(SHOP, KIOSK, first + later), "warning wrong-platform")


def test_config_after_the_steps_is_reported_at_its_place(files):
    files.add(
        SHOP, "--- a.trail.yaml\ntrail:\n  - step: One\n  - step: Two\nconfig: {target: «x»}\n"
    )
    check_findings(files, "warning unknown-target")


def test_a_tool_outside_the_declared_toolsets(files):
    # Replacing `core_interaction`, which is always enabled, leaves `openUrl` to `navigation`.
    files.add(manifest("shop", platforms="{android: {tool_sets: []}}"))
    files.add("--- trailblaze.yaml\ntoolsets: [{id: core_interaction}]\n")
    calls = "- «openUrl»: {url: 'a://b'}\n- «rememberSecretValue»: {variable: a, value: b}\n- exec: {argv: [a]}"
    files.add(trail(calls, "android"))
    check_findings(files, "warning undeclared-toolset: `navigation`", "hint untyped-tool: `memory`")


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ("- web_type:\n     «ref: a»\n    text: b", "error yaml-syntax: 1 space less"),
        (
            "- web_type:\n    ref: a\n  «text: b»\n    clearFirst: true",
            "error yaml-syntax: 2 spaces more",
        ),
        (
            "- web_click:\n    nodeSelector:\n      containsChild:\n      «web:»\n          ariaRole: a",
            "warning misindented: 2 spaces more",
        ),
    ],
)
def test_a_wrong_indent_is_reported_on_its_own_line(files, calls, expected):
    check_findings(files.add(SHOP, trail(calls)), expected)


def test_an_exempt_target_fails_only_on_what_does_not_load(files):
    calls = "- runIf: {condition: {tool: {«web_type»: {ref: a}}}, then: []}\n- «web_type»: {ref: a}"
    files.add(SHOP + "trail_validation: {exempt: for now}\n", trail(calls))
    check_findings(files, "warning missing-argument", "error missing-argument")


def test_the_same_run_if_in_two_trails(files):
    spelt = "- «runIf»:\n    then: [web_click: {ref: 'Close', reasoning: why}]\n    condition: {selector: {index: 0}}"
    other = RUN_IF.replace("Close", "Open").replace("«runIf»", "runIf")
    files.add(SHOP, trail(RUN_IF), trail(spelt).replace("a.trail", "b/b.trail"))
    files.add(trail(f"{other}\n{other}").replace("a.trail", "c.trail"))
    check_findings(files, "hint repeated-runif", "hint repeated-runif")


def test_comments_silence_a_line_or_a_file(files):
    calls = """
        - one: {} # trailblaze-lsp: ignore[unknown-tool]
        # trailblaze-lsp: ignore
        # Another comment.
        - two: {}
        - «three»: {} # trailblaze-lsp: ignore[wrong-platform, «nope»]
        - «four»: {text: "a # trailblaze-lsp: ignore"}
        - web_click: {ref: a, extra: 1}
        # trailblaze-lsp: ignore-file[unknown-argument]
        """
    script = 'await ctx.tools.one({}); // trailblaze-lsp: ignore\n// @ts-expect-error\nctx.tools.two({});\nctx.tools.«three»("// trailblaze-lsp: ignore");'
    files.add(SHOP, trail(calls), tool("shop_a", script))
    check_findings(
        files, "error unknown-tool", "warning unknown-key: no rule", *["error unknown-tool"] * 2
    )


def test_settings_choose_severities(files):
    files.add(
        SHOP, "--- trailblaze-lsp.yaml\nrules: {unknown-argument: error, unknown-tool: off}\n"
    )
    check_findings(
        files.add(trail("- nope: {}\n- web_click: {ref: a, «b»: 1}")), "error unknown-argument"
    )
