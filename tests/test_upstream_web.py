"""Trailblaze's own web trails and tools, unmodified, in real Chromium."""

import re

import pytest

from tests.support.checks import Run
from trailblaze_lsp.executor.messages import ToolRequest, TrailRequest

pytestmark = pytest.mark.usefixtures("browser")

TRAILS = (
    "counter",
    "duplicate-list",
    "form-interaction",
    "navigation",
    "scroll-containers",
    "search-duplicates",
)
CALL = r"- (web_\w+):"


def replay(worker, upstream, name, edit=lambda text: text):
    path, events = upstream / f"trails/playwright-native/test-{name}/trail.yaml", []
    unsaved = {str(path): edit(path.read_text(encoding="utf-8"))}
    request = TrailRequest(path=str(path), cwd=str(upstream), unsaved=unsaved)
    return Run(worker.run(request, events.append), events), unsaved[str(path)]


@pytest.mark.parametrize("name", TRAILS)
def test_a_trail_passes(worker, upstream, name):
    ran, text = replay(worker, upstream, name)
    assert ran.status == "passed", ran.report.message
    assert [call.tool for call in ran.calls] == re.findall(CALL, text)


@pytest.mark.parametrize("name", TRAILS)
def test_a_trail_passes_on_its_recorded_element_ids_alone(worker, upstream, name):
    def drop_selectors(text):
        beside_an_id = r"( {12}ref: e\d+\n(?: {12}.*\n)*?) {12}nodeSelector:\n(?: {14}.*\n)+"
        edited, count = re.subn(beside_an_id, r"\1", text)
        assert count
        return edited

    ran, _ = replay(worker, upstream, name, drop_selectors)
    assert ran.status == "passed", ran.report.message


@pytest.mark.parametrize("name", TRAILS)
def test_a_trail_fails_at_the_call_whose_expected_value_is_changed(worker, upstream, name):
    def change_the_last(text):
        *_, found = re.finditer(
            r"(web_verify\w+:\n(?: {12}.*\n)*? {12}(?:text|expected): ).*", text
        )
        return f"{text[: found.end(1)]}Changed{text[found.end() :]}"

    ran, text = replay(worker, upstream, name, change_the_last)
    *passed, failed = re.finditer(CALL, text[: text.index(": Changed\n")])
    assert [call.status for call in ran.calls] == ["passed"] * len(passed) + ["failed"]
    assert (ran.status, ran.report.position[0]) == (
        "failed",
        text.count("\n", 0, failed.start()) + 1,
    )


@pytest.mark.parametrize(
    ("name", "page", "calls"),
    [
        ("openFixtureAndVerifyText", "index", 2),
        ("incrementCounterToValue", "index", 6),
        ("submitContactForm", "index", 8),
        ("openFormIfNeeded", "index", 4),
        ("openDuplicateProductDetail", "duplicate-list", 3),
        ("searchProductsAndOpenResult", "search-duplicates", 5),
    ],
)
def test_a_sample_tool_runs(worker, upstream, name, page, calls):
    request, events = (
        ToolRequest(
            name=f"playwrightSample_web_{name}",
            arguments={"relativePath": f"sample-app/{page}.html"},
            target="playwrightSample",
            cwd=str(upstream / "examples/playwright-native"),
        ),
        [],
    )
    ran = Run(worker.run(request, events.append), events)
    assert ran.status == "passed", ran.report.message
    assert sum(call.depth == 1 for call in ran.calls) == calls
