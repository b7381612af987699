"""YAML as Trailblaze reads it, and the structure of a trail."""

import random
from pathlib import Path

import pytest

from tests.support.checks import check_findings
from tests.support.fixture import SHOP, trail
from trailblaze_lsp.model.trail import read_trail, read_whole
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.rules.trails import structure_findings
from trailblaze_lsp.syntax.nodes import to_json
from trailblaze_lsp.syntax.yaml_parser import parse_yaml
from trailblaze_lsp.text.findings import Code
from trailblaze_lsp.text.lines import LineIndex
from trailblaze_lsp.workspace.project import Project

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").rglob("*.trail.yaml"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("trail:\n  - step: a\n    «recording»\n    maxRetries: 1\n", "yaml-syntax: colon"),
        ('trail:\n  - step: «"open»\n  - step: b\n', "yaml-syntax: never closed"),
        ("trail:\n  - step: a\n   «recordable: true»\n", "yaml-syntax: indent"),
        ("trail:\n  - «{step: a»\n", "yaml-syntax: closing `}`"),
        ("trail:\n  - step: a\n«\trecordable: true»\n  - step: b\n\tx: 1\n", "yaml-syntax: tabs"),
        ("trail:\n  - step:«\xa0a»\n    recordable: true\n", "yaml-syntax: no-break space"),
        ("«```yaml»\ntrail:\n  - step: a\n", "yaml-syntax: code fence"),
        ("config: {args: {x: string}}\ntrail:\n  - step: «{{args.x}}/y»\n", "yaml-syntax: quotes"),
        ("trail:\n  - step: a\n«\t»\n", "yaml-syntax: tabs"),
        ("trail:\n  - «!tag step»: a\n", "yaml-syntax: tag"),
        ("trail:\n  - step: é«\x07»\n", "yaml-syntax: U+0007"),
        ("config: {args: {x: string}}\ntrail:\n  - step: «{{args.x}}»\n", "yaml-syntax: quotes"),
        ("trail:\n  - step: a\n«---»\nconfig: {}\n", "yaml-syntax: one YAML document"),
        ("trail:\n  - step: a\n    «step»: b\n", "duplicate-key: twice"),
        ("trail:\n  - «&a» {step: a}\n  - *a\n  - <<: *a\n", "yaml-alias: anchors"),
        ("«»# nothing\n", "empty-file"),
        ("«trial»:\n  - step: a\n", "unknown-key: did you mean `trail`?"),
        ("«trail»: []\n", "missing-key: at least one step"),
        ("«config»:\ntrail:\n  - step: a\n", "invalid-value: must be a map, not nothing"),
        ("trail:\n  - «stpe»: a\n", "unknown-key: did you mean `step`?"),
        ("trail:\n  - «recording»: {}\n", "missing-key: `step` or `verify`"),
        ("trail:\n  - step: a\n    «verify»: b\n", "conflicting-keys: not both"),
        ("trail:\n  - step: a\n  «-»\n", "invalid-value: a step must be a map"),
        ("trail:\n  - step: a\n    recordable: «yes»\n", "invalid-value: `true` or `false`"),
        ("trail:\n  - step: a\n    maxRetries: «1_000»\n", "invalid-value: an integer"),
        ("trail:\n  - step: a\n    recording:\n      «web»:\n", "invalid-value: a list"),
        ("config: {skip: «later»}\n", "invalid-value: `skip` must be a map"),
        ("config: {args: {n: «int»}}\n", "invalid-value: `integer`"),
        (
            "trail:\n  - {step: a, «recordable»: false, recording: {web: [dumpMemory: {}]}}\n",
            "conflicting-keys: recordable",
        ),
        (
            "trail:\n  - step: a\ntrailhead: {step: b, recording: {web: «[dumpMemory: {}]»}}\n",
            "call-shape: one call, not a list",
        ),
        (
            "trailhead: {step: b, recording: {web: {dumpMemory: {}, «sleep»: {}}}}\n"
            "trail:\n  - step: a\n",
            "call-shape: one call",
        ),
    ],
)
def test_what_trailblaze_refuses_is_one_error(files, text, expected):
    files.write("a.trail.yaml", text)
    check_findings(files, f"error {expected}")


@pytest.mark.parametrize(
    "text",
    [
        "config: {title: Only a config}\n",
        "---\ntrail:\n- step: a\n- verify: b\n...\n",
        "{trail: [{step: a, recordable: 'TRUE', maxRetries: 0x1F}]}",
        "trail:\n  - step: Say {{GREETING}}\n  - step: {{ CWD }}/a\n",
        'trail:\n  - step: "a\n  - b"\n  - step: c\n',
        "trail:\n  - step: a\u2028b\x85c\n",
        "trail:\n  - step: |\n      \ttab first\n",
        "trail:\n  - <<: {step: a}\n    maxRetries: 1\n",
        "trailhead: {step: a, recording: {web: {}}}\ntrail:\n  - step: a\n",
        "config: {devices: {android: null, ios: {}, web: {driver: PLAYWRIGHT_NATIVE}}}\n",
    ],
)
def test_what_trailblaze_accepts_has_no_findings(files, text):
    files.write("a.trail.yaml", text)
    check_findings(files)


def test_a_key_that_trailblaze_drops_is_a_warning(files):
    files.write("a.trail.yaml", "trail:\n  - step: a\nconfig:\n  «titel»: A\n")
    check_findings(files, "warning unknown-key: did you mean `title`?")


def test_scalars_keep_their_text():
    text = r"""[no, 010, 1:30, 1.10, 3.5, "5", Null, ~, "\ud83e\udd7e", '\ud83e\udd7e', {{A}}/b]"""
    assert to_json(parse_yaml(text, tokens=True).root) == [
        *("no", "010", "1:30", "1.10", 3.5, 5, "Null", None, "🥾", r"\ud83e\udd7e", "{{A}}/b")
    ]


def test_a_broken_step_does_not_hide_the_others(files):
    files.add(SHOP, trail("- «web_clik»: {ref: a}") + "  - step: «'open»\n  - «stp»: b\n")
    check_findings(files, "error unknown-tool", "error yaml-syntax", "error unknown-key")


def test_the_legacy_shape_is_checked_and_warned_of_once(files):
    files.add(
        """
        --- old.trail.yaml
        «-» config: {platform: android, skip: later}
        - trailhead: dumpMemory
        - prompts:
            - step: Type
              recording:
                tools:
                  - «inputText»: {}
        - tools:
            - pressKey: {keyCode: «BAKC»}
        """
    )
    check_findings(
        files, "warning legacy-trail", "error missing-argument", "error invalid-argument: `BACK`?"
    )


def test_deep_nesting_and_alias_bombs_are_one_finding():
    bomb = "a: &a0 [x]\n" + "".join(f"k{i}: &a{i + 1} [{f'*a{i},' * 8}]\n" for i in range(12))
    assert [f.code for f in parse_yaml(bomb).findings] == [Code.YAML_ALIAS]
    assert [f.code for f in parse_yaml("[" * 500 + "]" * 500).findings] == [Code.YAML_SYNTAX]


def test_a_file_that_is_not_utf8_says_so(files):
    path = files.write("a.trail.yaml", "")
    path.write_bytes("trail:\n  - step: é\n".encode("utf-16"))
    (finding,) = Checker(Project()).findings(str(path))
    assert (finding.code, "UTF-8" in finding.message) == (Code.UNREADABLE_FILE, True)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n").rstrip(),
    ],
)
def test_a_file_as_people_save_it_has_the_same_findings(files, save):
    clean = trail("- web_click: {rfe: a}").partition("\n")[2] + "  - stp: b\n"

    def positions(text):
        path, project = str(files.write("a.trail.yaml", text)), Project()
        lines = LineIndex(project.files.read(path))
        return [(*map(lines.position, f.span), f.message) for f in Checker(project).findings(path)]

    assert positions(save(clean)) == positions(clean) != []


def test_reading_step_by_step_agrees_with_reading_whole():
    def summary(read):
        calls = [
            (number, slot, call.name, call.key.span.shifted(base))
            for number, base, step in read.steps
            for slot, recorded in step.slots.items()
            for call in recorded
        ]
        return read.config, calls, structure_findings(read)

    rng, broken = random.Random(1), 0
    pieces = [*"\n\n  -:\"'{}[]#|>&*\t", "- ", "\n  - ", "\ntrail:\n", "\n---\n", "{{A}}", ""]
    for path in EXAMPLES:
        original = path.read_text(encoding="utf-8")
        previous = read_trail(original)
        for _ in range(1000):
            text = original
            for _ in range(rng.randint(1, 2)):
                at = rng.randrange(len(text))
                text = text[:at] + rng.choice(pieces) + text[at + rng.choice((0, 0, 1, 9)) :]
            chunked = read_trail(text, previous)
            assert summary(chunked) == summary(read_trail(text)), text
            if parse_yaml(text, tokens=True).broken:
                broken += 1
                assert Code.YAML_SYNTAX in {f.code for f in structure_findings(chunked)}, text
            else:
                assert summary(chunked) == summary(read_whole(text, tokens=True)), text
    assert 500 < broken < 3500


def test_an_edit_reads_only_its_own_step():
    text = "trail:\n" + "".join(f"  - step: s{n}\n" for n in range(5))
    before = read_trail(text)
    after = read_trail(text.replace("s2", "longer"), before)
    reused = [old.step is new.step for old, new in zip(before.steps, after.steps, strict=True)]
    assert reused == [True, True, False, True, True]
