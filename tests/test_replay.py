"""Steps, devices, tokens, `runIf` and secrets, in a real worker with no browser."""

from contextlib import closing

import psutil
import pytest

from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import python
from trailblaze_lsp.executor.client import Worker

SAY = tool("say", "return input.it;", types="<I>", before="interface I { it: unknown }")
FAIL = tool("fail", "throw new Error('no');")
TOOLS = SHOP + SAY + FAIL
PASSES, FAILS = "condition: {tool: {say: {it: false}}}", "condition: {tool: {fail: null}}"
BRANCHES = "then: [say: {it: T}], else: [say: {it: E}, say: {it: F}]"
STEPS = """
--- a.trail.yaml
config: {target: shop}
trailhead: {step: Start, recording: {all: {say: {it: head}}}}
trail:
  - step: One
    recording: {android: [say: {it: any}], android-phone: [say: {it: phone}], web: [say: {it: web}]}
  - step: Two
    recording: {all: [say: {it: two}], android-tablet: []}
"""


@pytest.mark.parametrize(
    ("device", "said"),
    [
        ("web", "head web two"),
        ("android-phone/emulator-5554", "head phone two"),
        ("android-phone-es", "head phone two"),
        ("android-tablet", "head any"),
    ],
)
def test_a_device_replays_its_closest_slot(run, device, said):
    ran = run(TOOLS, STEPS, device=device)
    assert (ran.status, ran.said) == ("passed", said.split())


def test_one_step_runs_alone_and_needs_a_device_only_if_they_differ(run):
    assert run(TOOLS, STEPS, step=0).said == ["head"]
    report = run(step=1).report
    assert report.misuse and "`android-phone`, `android-tablet` and `web`" in report.message
    assert run(step=3).report.misuse and run(device="wbe").report.misuse


def test_a_step_with_no_recording_for_the_device_is_unsupported(run):
    ran = run(TOOLS, STEPS, device="ios")
    assert (ran.status, ran.said, ran.report.position) == ("unsupported", ["head"], (4, 5))


def test_the_first_failure_ends_the_trail(run):
    ran = run(TOOLS, trail("- say: {it: a}\n- fail:\n- say: {it: b}"))
    assert (ran.status, len(ran.said), ran.report.position) == ("failed", 2, (7, 11))


def test_a_fault_in_another_slot_or_step_stops_the_trail_but_not_other_steps(run):
    broken = "  - step: Later\n    recording: {android: [inputText: {}]}\n"
    ran = run(TOOLS, trail("- say: {it: a}") + broken, device="web")
    assert (ran.status, ran.said, ran.report.step) == ("failed", [], 2)
    assert run(step=1).status == "passed"


@pytest.mark.parametrize(
    ("sources", "status"),
    [
        ([trail("- say: {it: {{UNSET_IN_TESTS}}}")], "failed"),
        ([trail("[]", config="skip: {all: Flaky}")], "skipped"),
        ([trail("[]", config="skip: {all: Flaky, web: ' ', ios: Slow}")], "skipped"),
        (["--- a.trail.yaml\nconfig: {}\n"], "unsupported"),
        ([trail("- say: {it: a}", "desktop")], "failed"),
        ([trail("- say: {it: a}", "kiosk")], "unsupported"),
        ([trail("[]", "pair", "devices: {pair: {devices: {a: {}}}}")], "unsupported"),
        ([SHOP + "exports: 5\n", trail("- say: {it: a}")], "unsupported"),
        (["--- trailmaps/shop/tools/e.tool.yaml\n{id: exec, class: a.B}", trail("- exec: {}")], "unsupported"),
        ([trail("- web_navigate: {url: a}", config="devices: {web: PLAYWRIGHT_ELECTRON}")], "unsupported"),
    ],
)  # fmt: skip
def test_what_does_not_run_does_not_pass(run, sources, status):
    assert run(TOOLS, *sources).status == status


def test_tokens_are_filled_from_memory_and_args(run):
    config = "target: shop, memory: {n: 1, m: x}, args: {count: integer, o: {type: object, default: {a: b}}}"
    calls = """
        - say: {it: "row ${n} of {{total}} {{memory.m}}"}
        - say: {it: ["{{args.count}}", "#${args.count}", "{{args.o.a}}", "{{args.o}}"]}
    """
    ran = run(TOOLS, trail(calls, config=config), memory={"n": "2"}, args={"count": "3"})
    assert ran.said == ["row 2 of {{total}} x", '[3,"#3","b","{{args.o}}"]']
    assert "{{total}}" in ran.logged[0]
    for args in ({}, {"count": "x"}, {"count": "1", "other": "1"}):
        assert run(args=args).report.misuse


@pytest.mark.parametrize(
    ("arguments", "said", "summary"),
    [
        (f"{PASSES}, {BRANCHES}", "T", "condition=true ran=then (1 tools)"),
        (f"{FAILS}, {BRANCHES}", "E F", "condition=false ran=else (2 tools)"),
        (f"{FAILS}, negate: true, {BRANCHES}", "T", "condition=true ran=then (1 tools)"),
        (f"{PASSES}, negate: '${{flip}}', then: [nope: {{}}]", "", "condition=false ran=else (0 tools)"),
        (
            f"{PASSES}, then: [runIf: {{{FAILS}, then: []}}]",
            "",
            "condition=true ran=then (1 tools) nested=[runIf: condition=false ran=else (0 tools)]",
        ),
        (
            f"condition: {{tool: {{exec: {{argv: {python('exit(1)')}}}}}}}, {BRANCHES}",
            "E F",
            "condition=false ran=else (2 tools)",
        ),
    ],
)  # fmt: skip
def test_run_if_takes_a_branch(run, arguments, said, summary):
    ran = run(TOOLS, trail(f"- runIf: {{{arguments}}}"), memory={"flip": "true"})
    assert [c.message for c in ran.calls if c.tool == "say" and not c.is_condition] == said.split()
    assert (ran.status, ran.said) == ("passed", [f"runIf: {summary}"])


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (f"{PASSES}, then: [«fail»: {{}}, say: {{it: T}}]", "failed"),
        (f"condition: {{tool: {{«nope»: {{}}}}}}, {BRANCHES}", "failed"),
        (f"condition: {{tool: {{say: {{it: 1, «typo»: 1}}}}}}, {BRANCHES}", "failed"),
        (f"{PASSES}, then: [say: {{it: T}}], else: [«bare»]", "failed"),
        (f"{PASSES}, then: [«again»: {{}}]", "failed"),
        (f"condition: {{tool: {{«assertWithAi»: {{prompt: a}}}}}}, {BRANCHES}", "unsupported"),
    ],
)
def test_run_if_stops_at_the_call_that_is_at_fault(run, files, arguments, status):
    again = tool("again", "await ctx.tools.runIf({ condition: { tool: { fail: {} } }, then: [] });")
    ran = run(TOOLS, again, trail(f"- runIf: {{{arguments}}}"))
    assert (ran.status, ran.report.span) == (status, files.spans[0][1:])
    assert not {"T", "E"} & {call.message for call in ran.calls}


def test_a_selector_condition_on_a_phone_is_unsupported(run):
    calls = "- runIf: {condition: {selector: {androidAccessibility: {textRegex: A}}}, then: []}"
    assert run(TOOLS, trail(calls, "android")).status == "unsupported"


def test_secrets_appear_in_nothing_that_leaves_the_worker(run, files, monkeypatch):
    flag, loaded, argument = 'fl"ag sécret/1', "loaded-secret-2", "argument-secret-3"
    monkeypatch.setenv("FROM_ENV", loaded)
    in_two_chunks = python(
        "import sys, time; a = sys.argv[1]; print(a[:4], end='', flush=True); time.sleep(.05); print(a[4:])"
    )
    leak = """
        console.log(input.pin, { input }, encodeURIComponent(input.note));
        await ctx.tools.exec({ argv: [...ARGV, input.note] });
        throw new Error(JSON.stringify(input));
    """.replace("ARGV", in_two_chunks)
    calls = f"""
        - say: {{it: "{{{{FROM_ENV}}}}"}}
        - «leak»: {{pin: {argument}, note: "${{flag}}"}}
    """
    spec, before = '{ sensitiveArgNames: ["pin"] }', "interface I { pin: string; note: string }"
    with closing(Worker()) as worker:
        sources = TOOLS, tool("leak", leak, types="<I>", spec=spec, before=before), trail(calls)
        ran = run(*sources, secrets={"flag": flag}, using=worker)
    assert "secret" not in repr(ran).replace("é", "e").replace("%C3%A9", "e")
    assert [call.message for call in ran.calls[:2]] == ["{{FROM_ENV}}", "{{flag}}"]
    assert ran.report.message.startswith('Error: {"pin":"<redacted>","note":"{{flag}}"}')
    assert ran.report.span == files.spans[0][1:]


def test_a_killed_worker_ends_the_run_with_a_reason(run):
    suicide = python("import os, psutil; psutil.Process(os.getppid()).kill()")
    with closing(Worker()) as worker:
        ran = run(trail(f"- exec: {{argv: {suicide}}}"), using=worker)
        assert (ran.status, "ended" in ran.report.message) == ("unsupported", True)
        assert not worker.is_alive


def test_no_browser_starts_until_a_call_needs_one(run):
    before = set(psutil.Process().children())
    with closing(Worker()) as worker:
        assert (
            run(TOOLS, trail(f"- runIf: {{{PASSES}, {BRANCHES}}}"), using=worker).status == "passed"
        )
        (process,) = set(psutil.Process().children()) - before
        assert process.children() == []


@pytest.mark.parametrize(
    ("secret", "printed", "more"),
    [
        ("hidden1hidden", "sys.argv[1]", "environment: {N: 1}"),
        ("hidden a^b é", "sys.argv[1].replace(' ', '%20').replace('é', '%c3%a9')", ""),
        ("first hidden\nsecond hidden", "sys.argv[1]", "outputFilterRegex: second"),
    ],
)
def test_a_secret_stays_hidden_when_it_is_cut_up_or_encoded(run, secret, printed, more):
    argv = python(f"import sys; print({printed})")[:-1] + ', "${pin}"]'
    ran = run(trail(f"- exec: {{argv: {argv}, {more}}}"), secrets={"pin": secret})
    assert ran.said == ["{{pin}}"]


@pytest.mark.parametrize(
    "printed",
    [
        "json.dumps(s).replace('=', chr(92) + 'u003d').replace('/', chr(92) + '/')",
        "json.dumps(s).replace('u00e9', 'u00E9')",
        "json.dumps(json.dumps(s))",
        "json.dumps(json.dumps(json.dumps(s).replace('=', chr(92) + 'u003d')))",
        "quote(quote(s))",
        "quote(json.dumps(s))",
        "repr(s)",
        "ascii(s)",
        "s.encode()",
        "shlex.quote(s)",
        "s.upper()",
        "' '.join(s.split())",
    ],
)
def test_a_secret_stays_hidden_in_any_escaped_form(run, printed):
    code = f"import sys, json, shlex; from urllib.parse import quote; s = sys.argv[1]; print({printed})"
    argv = python(code)[:-1] + ', "${pin}"]'
    (said,) = run(
        trail(f"- exec: {{argv: {argv}}}"), secrets={"pin": "hidden=/'\"\\ \té😀hidden"}
    ).said
    assert ("{{pin}}" in said, "hidden" in said.lower()) == (True, False), said


@pytest.mark.parametrize(
    ("call", "secret"),
    [
        ('assertMath: {expression: "1", expected: "${pin}"}', "hidden'\"word"),
        ('assertMath: {expression: "1", expected: "${pin}"}', "hidden" * 50),
    ],
    ids=["quotes", "long"],
)
def test_our_own_message_does_not_disguise_a_secret(run, call, secret):
    ran = run(trail(f"- {call}"), secrets={"pin": secret})
    assert ("{{pin}}" in ran.report.message, "hidden" in repr(ran)) == (True, False)


@pytest.mark.parametrize(
    ("written", "value", "said"),
    [
        ('"a {{V}} z"', r"hid\x64en\"word", "a {{V}} z"),
        ("'a {{V}} z'", "hidden''word", "a {{V}} z"),
        ('"a {{V}} z"', "hid\n          den", "a {{V}} z"),
        ("{{V}}", '"hidden word"', "{{V}}"),
        ("a {{V}}", "hidden #word", "a {{V}}"),
    ],
)
def test_a_value_from_the_environment_is_hidden_as_yaml_reads_it(
    run, monkeypatch, written, value, said
):
    monkeypatch.setenv("V", value)
    with closing(Worker()) as worker:
        assert run(TOOLS, trail(f"- say:\n    it: {written}"), using=worker).said == [said]


def test_a_session_forgets_memory_that_the_trail_no_longer_sets(run):
    calls = '- say: {it: "${k} {{ k }} {{{k}}} ${{k}}"}'
    assert run(TOOLS, trail(calls, config="target: shop, memory: {k: v}"), step=1).said == [
        "v v v $v"
    ]
    assert run(trail(calls), step=1).said == ["${k} {{ k }} {{{k}}} ${{k}}"]


@pytest.mark.parametrize("token", ["{{args.pin}}", "${copy}"])
def test_an_arg_that_feeds_a_sensitive_argument_is_hidden_before_that_call(run, token):
    say = tool(
        "say",
        "return input.it;",
        types="<Input>",
        before="interface Input {it: string; pin?: string}",
        spec="{sensitiveArgNames: ['pin']}",
    )
    calls = f"[say: {{it: '{{{{args.pin}}}}'}}, say: {{it: ok, pin: '{token}'}}]"
    config = "target: shop, args: {pin: string}, memory: {copy: '{{args.pin}}'}"
    ran = run(SHOP, say, trail(calls, "all", config), args={"pin": "dummy-secret"})
    assert ran.said == ["<redacted>", "ok"]
