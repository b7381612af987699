"""Delegation, against a fake `trailblaze` executable."""

import json
import os
from textwrap import dedent

import pytest
import yaml

from tests.support.commands import posix_only, settings_of
from tests.support.fake_trailblaze import FakeTrailblaze
from tests.support.processes import is_gone
from trailblaze_lsp.executor.delegation.delegate import Delegate, Steps
from trailblaze_lsp.executor.delegation.excerpt import excerpt
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError
from trailblaze_lsp.model.trail import read_trail
from trailblaze_lsp.syntax.nodes import Mapping, Scalar, Sequence
from trailblaze_lsp.text.findings import first_error

pytestmark = posix_only

TRAIL = """\
config:
  target: shop
  skip: {ios: flaky}
  memory: {token: "{{DUMMY_TOKEN}}"}
trailhead:
  step: Open
  recording: {ios: {launchApp: {appId: com.example}}}
trail:
  - step: Sign in
    recording:
      android: [{pressKey: {keyCode: BACK}}]
      ios-iphone:
        - inputText:
            text: |
              ${pw}
                indented
        - hideKeyboard:
  - verify: Gone
    recording: {ios: [assertVisibleWithText: {text: missing}]}
  - step: Wait
    recording: {all: [inputText: {text: hang}]}
"""


@pytest.fixture
def fake(tmp_path_factory, monkeypatch):
    made = FakeTrailblaze(tmp_path_factory.mktemp("cli") / "bin")
    monkeypatch.setenv("PATH", f"{made.folder}{os.pathsep}{os.environ['PATH']}")
    return made


@pytest.fixture
def delegate(files):
    def make(settings="{}", agrees=False):
        def agree(question):
            make.questions.append(question)
            return agrees

        return Delegate(settings_of(files, settings), str(files.root), make.masker, agree)

    make.questions, make.masker = [], Masker()
    return make


def steps(files, first, last=None, **more):
    path = str(files.write("flows/a.trail.yaml", TRAIL))
    where = {"classifier": "ios-iphone", "device": "ios/SIM-1"}
    return Steps(path=path, text=TRAIL, first=first, last=last or first, **where | more)


def test_a_step_runs_as_a_trail_of_its_own_beside_the_original(files, fake, delegate):
    job = steps(files, 1, memory={"user": "a b=c"}, args={"n": "3"}, headed=True)
    delegate("trailblaze_cli: {run_options: [--no-daemon]}").run_steps(job)
    (request,) = fake.requests
    calls = [{"inputText": {"text": "${pw}\n  indented\n"}}, {"hideKeyboard": None}]
    assert yaml.safe_load(request["text"]) == {
        "config": {"target": "shop", "memory": {"token": "{{DUMMY_TOKEN}}"}},
        "trail": [{"step": "Step 1", "recording": {"ios": calls}}],
    }
    wanted = {"device": "ios/SIM-1", "cwd": str(files.root), "self_heal": "false"}
    wanted |= {"memory": ["user=a b=c"], "arg": ["n=3"]}
    wanted |= dict.fromkeys(
        ("use_recorded_steps", "no_save_recording", "no_report", "no_headless", "no_daemon"), True
    )
    assert {key: request[key] for key in wanted} == wanted
    assert os.path.dirname(request["file"]) == str(files.root / "flows")
    assert os.listdir(files.root / "flows") == ["a.trail.yaml"]


def test_several_steps_start_with_the_trailhead_and_fail_with_the_output(files, fake, delegate):
    with pytest.raises(FailedError, match="no such element"):
        delegate().run_steps(steps(files, 0, 2))
    written = yaml.safe_load(fake.requests[0]["text"])
    names = [next(iter(step["recording"]["ios"][0])) for step in written["trail"]]
    assert names == ["launchApp", "inputText", "assertVisibleWithText"]
    assert os.listdir(files.root / "flows") == ["a.trail.yaml"]


@pytest.mark.parametrize(
    ("code", "output", "message"),
    [
        (0, "Results: 0 passed, 0 failed, 1 skipped", "skipped the trail"),
        (0, "Results: 1 passed, 0 failed\nResults: 0 passed, 0 failed, 1 skipped", "skipped the trail"),
        (0, "", "did not report a pass"),
        (1, "Error: could not create the Java VM", "could not run it"),
        (2, "Results: 0 passed, 1 failed, 0 skipped", "could not run it"),
        (3, "bad flag", r"refused the request \(exit code 3\):\nbad flag"),
    ],
)  # fmt: skip
def test_an_unclear_end_is_neither_pass_nor_failure(files, fake, delegate, code, output, message):
    fake.answer(code, output)
    with pytest.raises(UnsupportedError, match=message):
        delegate().run_steps(steps(files, 1))


def test_a_release_without_an_optional_flag_still_runs(files, fake, delegate):
    fake.forget("--no-capture-video")
    delegate().run_steps(steps(files, 1))
    assert [request["use_recorded_steps"] for request in fake.requests] == [True]
    fake.forget("--no-save-recording")
    with pytest.raises(UnsupportedError, match="--no-save-recording"):
        delegate().run_steps(steps(files, 1))


def test_a_release_without_classifiers_runs_only_for_one_that_devices_report(files, fake, delegate):
    fake.forget("--device-classifier")
    fake.forget("--no-report")
    delegate().run_steps(steps(files, 1))
    with pytest.raises(UnsupportedError, match="--device-classifier"):
        delegate().run_steps(steps(files, 1, classifier="ios-iphone-es"))
    assert len(fake.requests) == 1


def test_an_option_of_the_users_is_not_given_twice(files, fake, delegate):
    settings = "trailblaze_cli: {run_options: [--device-classifier=ios-iphone-es]}"
    delegate(settings).run_steps(steps(files, 1))
    assert "--device-classifier" not in fake.requests[0]["argv"]


def test_a_timeout_ends_the_cli_and_removes_the_trail(files, fake, delegate):
    with pytest.raises(UnsupportedError, match="stopped after 2 s"):
        delegate("trailblaze_cli: {timeout_seconds: 2}").run_steps(steps(files, 3))
    assert is_gone(fake.requests[0]["pid"])
    assert os.listdir(files.root / "flows") == ["a.trail.yaml"]


def test_a_secret_is_passed_only_if_named_and_agreed(files, fake, delegate, monkeypatch):
    monkeypatch.setenv("DUMMY_TOKEN", "dummy-from-env")
    given = {"secrets": {"pw": "dummy-pw", "p": "dummy-p"}, "memory": {"token": "dummy-from-env"}}
    delegate().run_steps(steps(files, 0, **given))
    assert delegate.questions == []
    with pytest.raises(UnsupportedError, match=r"`pw` .* only if you agree"):
        delegate().run_steps(steps(files, 1, **given))
    with pytest.raises(UnsupportedError, match=r"`copy` .* only if you agree"):
        delegate().run_steps(steps(files, 0, memory={"copy": "is dummy-from-env"}))
    assert "dummy-" not in json.dumps([fake.requests, delegate.questions])
    delegate(agrees=True).run_steps(steps(files, 1, **given))
    assert [request["secret"] for request in fake.requests] == [[], ["pw=dummy-pw"]]


def test_one_call(fake, delegate):
    def call(text, **options):
        return delegate(**options).run_call("tap", {"text": text}, device="ios", target="shop")

    assert call('a "b"\n').message == "→ Executed — tap"
    (request,) = fake.requests
    assert (yaml.safe_load(request["yaml"]), request["target"]) == (
        [{"tap": {"text": 'a "b"\n'}}],
        "shop",
    )
    with pytest.raises(FailedError, match="no such element"):
        call("missing")
    delegate.masker.add("dummy-pw")
    with pytest.raises(UnsupportedError, match="only if you agree"):
        call("my dummy-pw")
    assert len(fake.requests) == 2
    assert call("my dummy-pw", agrees=True).message == "→ Executed — tap"
    for code, output in ((2, "→ Error — No device connected"), (3, "Unknown tool: tap")):
        fake.answer(code, output)
        with pytest.raises(UnsupportedError, match=output):
            call("a")


@pytest.mark.parametrize(
    ("settings", "obstacle"),
    [
        ("{}", None),
        ("commands: {cwd: sub, timeout_seconds: 5}", None),
        ("trailblaze_cli: {enabled: false}", "is false"),
        ("trailblaze_cli: {command: [./gone]}", "names no program: ./gone"),
        ("commands: {runner: emulated}", "outside the limits"),
        ("commands: {deny: [rm]}", "outside the limits"),
        ("commands: {overrides: [{match: [a], env: {inherit: none}}]}", "outside the limits"),
        ("commands: {deny: [rm]}\ntrailblaze_cli: {enabled: true}", None),
    ],
)
def test_what_stands_in_the_way(fake, delegate, settings, obstacle):
    found = delegate(settings).obstacle()
    assert found is None if obstacle is None else obstacle in found


def test_the_cli_is_found_on_path_or_where_the_settings_say(files, fake, delegate, monkeypatch):
    monkeypatch.setenv("PATH", str(files.root))
    with pytest.raises(UnsupportedError, match="not installed; run `brew install"):
        delegate().run_steps(steps(files, 1))
    (files.root / "own").symlink_to(fake.program)
    delegate("trailblaze_cli: {command: [./own]}").run_steps(steps(files, 1))
    assert len(fake.requests) == 1


@pytest.mark.parametrize(
    "text",
    [
        "{config: {target: a,\n skip: {all: x}, title: b}, trail: [{step: a, recording: {ios: [{x: {a: 007,\n b: [1]}}]}}]}",
        "\ufeffconfig:\r\n    title: >\r\n        a\r\n\r\ntrail:\r\n- step: a\r\n  recording:\r\n    ios:\r\n    - x:\r\n        a:\r\n        - b\r\n# c\r\n    - y: {}\r\n",
        "trail:\n- step: a\n  recording:\n    ios:\n    - x:\n        a: {{UNQUOTED}}\n        b: |+\n          kept\n\n    - y:\n        c: |2\n            two",
        """
        - config: {platform: ios, skip: later}
        - trailhead: open
        - prompts:
          - step: a
            recording: {tools: [x: {a: b}]}
        - tools:
          - y:
        """,
    ],
)  # fmt: skip
def test_an_excerpt_keeps_every_value(text):
    assert check_excerpts(dedent(text))


def test_excerpts_of_trailblazes_own_trails(upstream):
    texts = (path.read_text(encoding="utf-8") for path in upstream.glob("**/*trail.yaml"))
    assert sum(map(check_excerpts, texts)) > 100


def check_excerpts(text):
    """Cuts out each recording, and counts them."""
    trail, count = read_trail(text), 0
    if first_error([*trail.findings, *(f for placed in trail.steps for f in placed.step.findings)]):
        return 0
    for number, _, step in trail.steps:
        for slot, calls in step.slots.items():
            if calls:
                cut = read_trail(excerpt(text, range(number, number + 1), slot, "ios"))
                (copies,) = cut.steps[0].step.slots.values()
                assert [_plain(c.arguments) or {} for c in copies] == [
                    _plain(c.arguments) or {} for c in calls
                ]
                assert _plain(cut.config_node) == {
                    k: v for k, v in _plain(trail.config_node).items() if k != "skip"
                }
                count += 1
    return count


def _plain(node):
    if isinstance(node, Mapping):
        return {name: _plain(value) for name, (_, value) in node.entries.items()}
    if isinstance(node, Sequence):
        return [_plain(item) for item in node.items]
    return node.text if isinstance(node, Scalar) else None
