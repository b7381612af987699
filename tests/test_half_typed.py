"""Every request answers at every offset of every kind of file, however it is cut short."""

import random

import pytest

from trailblaze_lsp.ide import navigation, outline
from trailblaze_lsp.ide.completion import complete
from trailblaze_lsp.ide.fixes import fixes_for
from trailblaze_lsp.ide.hover import hover, signature_help
from trailblaze_lsp.ide.refactors import refactors_at
from trailblaze_lsp.ide.uses import use_at
from trailblaze_lsp.ide.yaml_completion import complete_yaml
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.rules.sensitive import sensitive_spans
from trailblaze_lsp.text.findings import Span
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project

NOISE = [
    *"{}[]:,-#'\"\n\t&*!|>?",
    "\r\n",
    "  ",
    "{{a}}",
    "{{args.",
    "null",
    "🥾",
    "- ",
    ": ",
    "\0",
    "\ufeff",
]
SAMPLES = {
    "trails/legacy.trail.yaml": "- config: {target: shop, platform: web}\n- trailhead: a\n- prompts:\n  - step: a\n    recording: {tools: [web_click: {ref: a}]}\n",
    "trails/pair.trail.yaml": "config:\n  args: {a: {type: integer, default: 1}}\n  labels: [{type: a, name: b, when: [p]}]\n  devices:\n    p: {devices: {x: {classifier: web, target: shop}}}\ntrail:\n- step: a\n  recording: {p: [switchDevice: {name: x}]}\n",
    "trailblaze-lsp.yaml": "rules: {naming: off}\nextra_tools: [a]\nconfig_dir: trails/config\n",
    "trails/config/trailblaze.yaml": "targets: [shop]\ndefaults: {target: shop}\ntools: [{ref: a.yaml}, {id: a, class: B}]\ntoolsets: [{id: t, tools: [a]}]\n",
    "trails/config/targets/k.yaml": "id: k\ndisplay_name: K\ntools: [{name: a, script: a.js, inputSchema: {type: object, properties: {a: {enum: [1]}}}}]\n",
    "trails/config/trailmaps/shop/tools/d.yaml": "script: products.ts\ntools:\n  - {name: a, inputSchema: {b: {type: string, enum: [c]}}, _meta: {trailblaze/supportedPlatforms: [web]}}\n",
    "trails/config/trailmaps/shop/toolsets/t.yaml": "id: t\ntools: [web_click]\ndrivers: [web]\nmemory: {a: {description: b}}\n",
    "trails/config/trailmaps/shop/trailheads/h.trailhead.yaml": "id: shop_addToCart\ntrailhead: {to: a/b}\n",
    "trails/config/trailmaps/shop/waypoints/w.waypoint.yaml": "id: a/b\nweb:\n  example: {file: a.json}\n  required:\n    - selector: {web: {ariaNameRegex: (a}}\n",
    "trails/web/buy-tea.trail.yaml": None,
    "trails/config/trailmaps/shop/trailmap.yaml": None,
    "trails/config/trailmaps/shop/tools/shop_dismissOffer.ts": None,
}  # fmt: skip


def ask_everything(project, checker, path, text, offset):
    """The spans of all the answers."""
    project.set_unsaved(path, text)
    findings = checker.report(path).findings
    assert not [f for f in findings if "failed on this file" in f.message], text
    changes = [change for finding in findings for change in fixes_for(project, path, finding)]
    if project.locate(path).kind is FileKind.TRAIL:
        changes += refactors_at(project, path, Span(offset, offset))
        list(outline.step_hints(project.sources.trail(path), text, Span(0, len(text))))
    catalog = project.script_catalog(path)
    completions = (
        complete(text, offset, catalog, path) if catalog else complete_yaml(project, path, offset)
    )
    if use := use_at(project, path, offset):
        navigation.definitions(project, path, use)
    signature_help(project, path, offset)
    list(sensitive_spans(project, path, Span(0, len(text))))
    edits = [edit for change in changes for edit in change.edits.get(path, ())]
    answers = [
        *findings,
        *edits,
        *outline.outline(project, path),
        completions,
        hover(project, path, offset),
    ]
    return [answer.span for answer in answers if answer] + (outline.folds(text) or [])


@pytest.mark.parametrize("name", SAMPLES)
def test_no_request_fails(example, name):
    whole, chance = SAMPLES[name] or (example / name).read_text(), random.Random(name)
    project, path = Project(), str(example / name)
    checker = Checker(project)
    for offset in range(0, len(whole) + 1, 1 + len(whole) // 250):
        noise = chance.choice(NOISE)
        for text in (
            whole[:offset],
            whole[:offset] + noise + whole[offset + chance.randrange(8) :],
        ):
            spans = ask_everything(project, checker, path, text, offset)
            assert all(0 <= start <= end <= len(text) + 1 for start, end in spans), text
