"""What a session keeps, how it ends, and what it reports."""

import os
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.fake_adb import FakeAdb
from tests.support.fake_trailblaze import FakeTrailblaze
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import eventually, read_pids, sleeper
from trailblaze_lsp.executor.arithmetic import evaluate
from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.messages import (
    CallReport,
    CallStarted,
    EndSession,
    StepReport,
    TeardownStarted,
    TrailRequest,
)

NOTE = tool("note", "return input.it;", types="<I>", before="interface I { it: string }")
START = """
--- trailmaps/shop/tools/start.ts
import { trailblaze } from "@trailblaze/scripting";
interface I { fail?: boolean }
export const start = trailblaze.trailhead<I>(
  {
    async teardown(args, ctx, { outcome }) {
      await ctx.tools.note({ it: `teardown ${outcome} ${args.fail}` });
      throw new Error("this changes nothing");
    },
  },
  async (input, ctx) => {
    await ctx.session.addCleanup((t) => [t.note({ it: "a" }), t.note({ it: "b" })]);
    await ctx.session.addCleanup((t) => [t.note({ it: "b" }), t.assertEquals({ actual: "1", expected: "2" }), t.note({ it: "c" })]);
    if (input.fail) throw new Error("no");
  },
);
"""


def steps(*calls, head="", slot="all"):
    """A trail with a step for each list of calls."""
    lines = [f"  - {{step: s, recording: {{{slot}: [{each}]}}}}\n" for each in calls]
    trailhead = head and f"trailhead: {{step: h, recording: {{all: {{{head}}}}}}}\n"
    return f"--- a.trail.yaml\nconfig: {{target: shop}}\n{trailhead}trail:\n{''.join(lines)}"


def undone(events):
    """What `note` said during the teardown."""
    start = events.index(TeardownStarted()) if TeardownStarted() in events else len(events)
    return [e.message for e in events[start:] if isinstance(e, CallReport) and e.tool == "note"]


@pytest.mark.parametrize(
    ("head", "call", "status", "outcome"),
    [
        ("false", "", "passed", "passed"),
        ("false", "nope: {}", "failed", "failed"),
        ("true", "", "failed", "setup-failed"),
    ],
)
def test_cleanups_run_newest_first_and_once_and_then_the_teardown(run, head, call, status, outcome):
    ran = run(SHOP, NOTE, START, steps(call, head=f"start: {{fail: {head}}}"))
    assert (ran.status, undone(ran.events)) == (
        status,
        ["c", "a", "b", f"teardown {outcome} {head}"],
    )


def test_a_partial_run_leaves_them_until_its_session_ends(run, worker):
    ran = run(SHOP, NOTE, START, steps("", "", head="start: {}"), last=1)
    assert (ran.status, undone(ran.events), undone(run(step=2).events)) == ("passed", [], [])
    events = []
    assert worker.run(EndSession(), events.append).session is None
    assert undone(events) == ["c", "a", "b", "teardown passed undefined"]


def test_a_trailhead_that_is_run_again_is_torn_down_first(run):
    assert undone(run(SHOP, NOTE, START, steps("", head="start: {}"), step=0).events) == []
    assert undone(run(step=0, is_last=True).events).count("teardown passed undefined") == 2


def test_they_run_after_a_wait_in_the_browser_is_cancelled(files, browser):
    calls = "web_navigate: {url: page.html}, web_waitForUrl: {pattern: never}"
    files.add(SHOP, NOTE, START, "--- page.html\n", steps(calls, head="start: {}"))
    request, events = TrailRequest(path=str(files.path("a.trail.yaml")), cwd=str(files.root)), []

    def on_event(event):
        events.append(event)
        if isinstance(event, CallStarted) and event.tool == "web_waitForUrl":
            threading.Timer(0.3, worker.stop).start()

    with closing(Worker()) as worker:
        assert worker.run(request, on_event).status == "cancelled"
    assert undone(events) == ["c", "a", "b", "teardown cancelled undefined"]


def test_they_run_after_a_cancelled_run_too(run, files):
    pids = files.root / "pids"
    with closing(Worker()) as worker:
        threading.Thread(
            target=lambda: eventually(lambda: read_pids(pids)) and worker.stop()
        ).start()
        ran = run(
            SHOP,
            NOTE,
            START,
            steps(f"exec: {{argv: {sleeper(pids)}}}", head="start: {}"),
            using=worker,
        )
    assert (ran.status, undone(ran.events)[-1]) == ("cancelled", "teardown cancelled undefined")


@pytest.mark.parametrize(
    ("builder", "message"),
    [("ctx.tools.note({ it: 'a' })", "would run now"), ("[t.note({}), t.nope({})]", "no tool `nope`")],
)  # fmt: skip
def test_a_bad_cleanup_adds_nothing(run, builder, message):
    ran = run(
        SHOP, NOTE, tool("go", f"await ctx.session.addCleanup((t) => {builder});"), steps("go: {}")
    )
    assert (message in ran.report.message, TeardownStarted() in ran.events) == (True, False)


def test_memory_lasts_from_run_to_run_unless_one_starts_from_the_top(run):
    say = 'note: {it: "${k}"}'
    assert (
        run(SHOP, NOTE, steps(say, "rememberValue: {variable: k, value: v}", say)).status
        == "passed"
    )
    assert (run(step=1).said, run(first=3).said, run(last=1).said) == (["v"], ["v"], ["${k}"])
    assert run(first=2).report.session.memory_keys == ("k",)


def test_a_check_does_not_pass_for_want_of_an_earlier_step(run):
    trail = steps(
        "rememberValue: {variable: k, value: v}", 'assertNotEquals: {actual: "${k}", expected: v}'
    )
    ran = run(SHOP, trail, step=2)
    assert (ran.status, "which step 1 stores" in ran.report.message) == ("unsupported", True)
    assert (run(step=1).status, run(step=2).status) == ("passed", "failed")


STORE = "rememberValue: {variable: k, value: v}"
DIFFERS = 'assertNotEquals: {actual: "${k}", expected: v}'
HOLDS = "tool: {note: {it: a}}"


@pytest.mark.parametrize(
    "call",
    [
        f"runIf: {{condition: {{{HOLDS}}}, then: [{DIFFERS}]}}",
        'runIf: {condition: {tool: {assertEquals: {actual: "${k}", expected: v}}}, then: []}',
        'runIf: {condition: {selector: {web: {ariaNameRegex: "${k}"}}}, then: []}',
        'rememberValue: {variable: j, value: "${k}"}, assertNotEquals: {actual: "${j}", expected: v}',
        'runIf: {condition: {tool: {note: {it: "${k}"}}}, then: []}',
        "go: {}",
    ],
)  # fmt: skip
def test_no_verdict_at_any_depth_rests_on_a_token_of_a_step_left_out(run, call):
    go = tool(
        "go", "await ctx.tools.assertEquals({ actual: '${k}', expected: 'v' }).catch(() => {});"
    )
    ran = run(SHOP, NOTE, go, steps(STORE, call), step=2)
    assert (ran.status, "which step 1 stores" in ran.report.message) == ("unsupported", True)


def test_such_a_token_is_not_blanked_and_does_not_count_in_a_branch_not_taken(run, monkeypatch):
    monkeypatch.setenv("TRAILBLAZE_MEMORY_BLANK_UNKNOWN_TOKENS", "1")
    calls = (
        f"runIf: {{condition: {{{HOLDS}}}, {arms}}}"
        for arms in (f"then: [], else: [{DIFFERS}]", f"then: [{DIFFERS}]")
    )
    with closing(Worker()) as worker:
        assert run(SHOP, NOTE, steps(STORE, *calls), step=2, using=worker).status == "passed"
        assert run(step=3, using=worker).status == "unsupported"


def test_one_call_lacks_what_the_rest_of_its_step_would_store(run):
    text = steps(f"{STORE}, {DIFFERS}")
    ran = run(SHOP, text, step=1, call=text.index(DIFFERS) - len("--- a.trail.yaml\n"))
    assert (ran.status, "which step 1 stores" in ran.report.message) == ("unsupported", True)


def test_one_call_runs_alone(run, files):
    calls = "note: {it: a}, runIf: {condition: {tool: {nope: {}}}, then: [«note»: {it: b}]}"
    ran = run(
        SHOP, NOTE, steps(calls), step=1, call=steps(calls).index("«") - len("--- a.trail.yaml\n")
    )
    assert (ran.said, ran.calls[0].span) == (["b"], files.spans[0][1:])
    assert run(step=1, call=0).report.misuse


def test_the_memory_tools(run):
    calls = """
        - rememberRandomValue: {variable: id, prefix: u-, digitCount: 40, hex: true}
        - rememberSecretValue: {variable: pin, value: "8642"}
        - rememberValue: {variable: url, value: "/login?pin=${pin}"}
        - rememberValue: {variable: n, value: 007}
        - assertEquals: {actual: "${url}", expected: "/login?pin={{pin}}"}
        - assertNotEquals: {actual: "${n}", expected: "7"}
        - assertMath: {expression: "${n} * 1.5", expected: "10.50005"}
        - dumpMemory: {}
        - sleep: {durationMs: 100}
    """
    ran = run(trail(calls))
    random, *others = ran.said[-2].splitlines()
    assert (ran.status, others) == ("passed", ["n: 007", "pin: [REDACTED]", "url: [REDACTED]"])
    assert len(random.removeprefix("id: u-")) == 40 and not random[6:].isdigit()
    assert ran.calls[-1].timing.wait >= 100 > ran.calls[-1].timing.action


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("assertEquals: {actual: a, expected: A}", "failed"),
        ("assertNotEquals: {actual: a, expected: a}", "failed"),
        ("assertMath: {expression: 1/3, expected: '0.333'}", "failed"),
        ("assertMath: {expression: 1/0, expected: '0'}", "failed"),
        ("assertMath: {expression: '1', expected: nan}", "failed"),
        ("assertMath: {expression: '[[the total]] + 1', expected: '2'}", "unsupported"),
        ("assertMath: {expression: sqrt(-1), expected: '2'}", "unsupported"),
        ("rememberValue: {variable: ' ', value: a}", "failed"),
        ("sleep: {durationMs: 99}", "failed"),
        ("rememberText: {prompt: a, variable: b}", "unsupported"),
    ],
)
def test_a_memory_tool_does_not_pass(run, call, status):
    assert run(trail(f"- {call}")).status == status


@pytest.mark.parametrize(
    ("formula", "value"),
    [("1+2*3-4", 3), ("-2^2", -4), ("2^3^2", 512), ("2^-1", 0.5), ("8/2(2)", 8), ("-7 % 4", -3),
     ("pow(2, 3) + abs(-1)", 9), ("1e2 - [3]{2}", 94), ("floor(2pi) + log10(100)", 8)],
)  # fmt: skip
def test_a_formula_is_read_as_exp4j_reads_it(formula, value):
    assert evaluate(formula) == value


@pytest.mark.parametrize("formula", ["", "1 +", "(1", "1)", "$5", "1,000", "1 2", "1.2.3", "x"])
def test_a_malformed_formula_is_refused(formula):
    with pytest.raises(ValueError):
        evaluate(formula)


def test_nothing_runs_with_an_unknown_driver_or_broken_settings(run, files):
    ran = run(trail("[]", config="devices: {ios: {driver: «IOS_HSOT»}}"))
    assert (ran.status, ran.report.span) == ("failed", files.spans[0][1:])
    ran = run(SHOP, trail("- dumpMemory: {}"), "--- trailblaze-lsp.yaml\nscripts: {busy: 1}\n")
    assert (ran.status, ran.events) == ("unsupported", [])


def test_a_step_keeps_its_page_and_reports_set_up_apart(run, browser):
    count = "web_evaluate: {script: 'window.n = (window.n ?? 0) + 1'}"
    page = "--- page.html\n<button onclick='setTimeout(() => this.remove(), 150)'>Go</button>\n"
    first = run(
        SHOP, page, steps("web_navigate: {url: page.html}, web_click: {ref: Go}", count), step=1
    )
    again = [run(step=2), run(step=2)]
    assert [ran.said for ran in again] == [["1"], ["2"]]
    assert first.calls[0].timing.setup > 0 and first.calls[1].timing.wait >= 100
    assert [e.timing.setup for ran in again for e in ran.events if isinstance(e, StepReport)] == [
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("field", "has_screenshot"),
    [
        ("<input type=password>", True),
        ("<input>", False),
        ("<input maxlength=9 style='text-transform: uppercase'>", False),
        ("<input type=password oninput='b.textContent = [...value].join(` `)'><b id=b aria-hidden=true></b>", False),
    ],
)  # fmt: skip
def test_a_failure_has_a_screenshot_unless_that_shows_a_secret(
    run, files, browser, field, has_screenshot
):
    calls = """
        - web_navigate: {url: page.html}
        - web_type: {ref: "css=input", text: "${pin}"}
        - assertEquals: {actual: a, expected: b}
    """
    ran = run(f"--- page.html\n{field}\n", trail(calls), secrets={"pin": "dummy-secret-77"})
    assert (ran.status, bool(ran.report.screenshot)) == ("failed", has_screenshot)
    if has_screenshot:
        saved = Path(ran.report.screenshot)
        assert saved.read_bytes().startswith(b"\x89PNG") and files.root not in saved.parents
        saved.unlink()
    else:
        assert "may show a secret" in ran.logged[0]


@pytest.fixture
def trailblaze(files):
    if os.name == "nt":
        pytest.skip("the fake CLI is a shell script")
    fake = FakeTrailblaze(files.root / "cli")
    files.write("trailblaze-lsp.yaml", f"trailblaze_cli: {{command: ['{fake.program}']}}")
    return fake


TYPE = tool("type_it", "await ctx.tools.inputText({ text: 'a' });")


@pytest.mark.parametrize(
    ("slot", "call", "options", "status", "requests"),
    [
        ("ios", "type_it: {}", {}, "passed", 1),
        ("ios", "note: {it: a}", {}, "passed", 0),
        ("ios", "note: {it: a}", {"delegate": "always"}, "passed", 1),
        ("ios", "type_it: {}", {"delegate": "never"}, "unsupported", 0),
        ("ios", "type_it: {}", {"host": {"os": "windows"}}, "unsupported", 0),
        ("ios", "assertWithAi: {prompt: a}", {}, "unsupported", 0),
        ("ios", "inputText: {text: missing}", {}, "failed", 1),
        ("web", "type_it: {}", {}, "unsupported", 0),
    ],
)
def test_only_what_needs_trailblaze_goes_to_it(
    run, trailblaze, slot, call, options, status, requests
):
    ran = run(
        SHOP.replace("{web:", "{ios: {}, web:"), NOTE, TYPE, steps(call, slot=slot), **options
    )
    assert (ran.status, len(trailblaze.requests)) == (status, requests), ran.report.message


@pytest.mark.parametrize(
    ("slot", "pins", "classifier", "driver"),
    [
        ("ios", "", None, None),
        ("ipad", "", "ios-ipad", None),
        ("ios-iphone-es", "ios-iphone-es: {driver: IOS_AXE}", "ios-iphone-es", "IOS_AXE"),
        ("ios-revyl-cloud", "", None, "REVYL_IOS"),
        ("desktop", "", None, "COMPOSE"),
    ],
)
def test_the_cli_is_told_the_device_and_the_driver_that_were_chosen(
    run, trailblaze, slot, pins, classifier, driver
):
    text = trail("- sleep: {durationMs: 100}", slot, f"devices: {{{pins}}}" if pins else "")
    assert run(text, delegate="always").status == "passed"
    (request,) = trailblaze.requests
    assert (request["device_classifier"], request["driver"]) == (classifier, driver)


def test_delegated_steps_go_in_one_run_and_an_unrecorded_one_still_stops_the_trail(run, trailblaze):
    trail = steps("inputText: {text: a}", "inputText: {text: b}", slot="ios") + "  - step: Agent\n"
    ran = run(SHOP, trail)
    (request,) = trailblaze.requests
    assert (ran.status, ran.report.step, request["text"].count("inputText")) == (
        "unsupported",
        3,
        2,
    )


@pytest.mark.skipif(os.name == "nt", reason="the fake adb is a shell script")
@pytest.mark.parametrize(("field", "has_screenshot"), [("pin", True), ("name", False)])
def test_a_phone_that_shows_a_secret_has_no_screenshot(
    run, files, monkeypatch, field, has_screenshot
):
    adb = FakeAdb(files.root / "adb")
    monkeypatch.setenv("PATH", str(adb.folder / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(files.root))
    selector = f"{{androidAccessibility: {{hintTextRegex: Your {field}}}}}"
    calls = f'- inputText: {{text: "${{pin}}", selector: {selector}}}\n- nope: {{}}'
    with closing(Worker()) as worker:
        ran = run(SHOP, trail(calls, "android"), secrets={"pin": "dummy77"}, using=worker)
    assert (ran.status, bool(ran.report.screenshot)) == ("failed", has_screenshot)
