"""What `run` prints for a selector that missed, and that a kept page counts as the browser does."""

import json
from contextlib import closing
from tempfile import TemporaryDirectory

import pytest

from tests.support.devices import Driven
from tests.support.fixture import trail
from tests.support.processes import cli
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.executor.drivers.registry import Drivers
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.messages import Outline, Pick, PickStep
from trailblaze_lsp.screen.engines import Engine, Finder
from trailblaze_lsp.screen.suggestions import ref_for, selector_for

pytestmark = pytest.mark.usefixtures("browser")

PAGE = """
<meta charset=utf-8><h1>Total: [2] $9.50</h1><h2>Save</h2>
<div id=wrap><button id=save style="display: block; width: 100%">Save changes</button></div>
<button>Add</button> <button data-test-id=add>Add</button> <button hidden data-testid=add>Add</button>
<button id="a:1">It's "on" ${x}</button> <button disabled>Off</button> <a href=#><b>Deep</b> link</a>
<label><input type=checkbox checked> Agree</label> <input value=typed> <input placeholder=Search>
<ul><li>One<li>One<li id=two>Two</ul> <div>Loose words</div> <p data-testid=note>A note</p>
<div id=host></div><script>host.attachShadow({mode: "open"}).innerHTML = "<button id=in>Inside</button>"</script>
"""


def test_run_warns_of_a_stale_selector_and_suggests_repairs(files):
    calls = """
        - web_navigate: {url: page.html}
        - web_hover: {ref: 'css=#save', nodeSelector: {web: {cssSelector: "#save-button"}}}
        - web_click: {ref: 'button "Save"'}
    """
    files.add(f"--- page.html\n{PAGE}", trail(calls))
    ran = cli("run", "a.trail.yaml", cwd=files.root)
    assert ran.returncode == 1
    assert "warning: `nodeSelector` matched nothing, and only `ref` found" in ran.stdout
    assert 'try {web: {cssSelector: "#save"}} for button "Save changes"' in ran.stdout
    assert r'try "button \"Save changes\"" for button "Save changes"' in ran.stdout

    files.add(trail(calls.rpartition("- web_click")[0].rstrip()))
    (result,) = json.loads(cli("run", "a.trail.yaml", "--format=json", cwd=files.root).stdout)["trails"]  # fmt: skip
    hover = result["steps"][0]["calls"][1]
    assert (result["status"], hover["staleSelector"]) == ("passed", True)
    assert hover["suggestions"][0]["value"] == {"web": {"cssSelector": "#save"}}


@pytest.fixture
def tab(files):
    files.write("page.html", PAGE)
    # Chromium puts a socket there, whose path must be short.
    with TemporaryDirectory() as folder, closing(Drivers(f"{folder}/b")) as drivers:
        driven = Driven(drivers, DEFAULT_DRIVERS["web"], files.root)
        driven("web_navigate: {url: page.html}")
        yield driven.driver


def test_the_browser_finds_the_element_of_every_suggestion(tab):
    from trailblaze_lsp.executor.drivers.web.locators import locate

    finder, checked = Finder(tab.look(), Engine.LOCATOR), 0
    for node in (each for each in finder.nodes if each.bounds):
        for target in (selector_for(finder, node), None), (None, ref_for(finder, node)):
            if any(target):
                box = locate(tab, *target).bounding_box()
                assert list(box.values()) == pytest.approx(node.bounds.box, abs=1), target
                checked += 1
    assert checked > 30
    assert len(finder.find({"web": {"dataTestId": "add"}})) == 2


@pytest.mark.parametrize(
    ("css", "is_locator", "web"),
    [
        ("a b", True, {"ariaRole": "link", "ariaNameRegex": "Deep link"}),
        ("[disabled]", True, {"ariaRole": "button", "ariaNameRegex": "Off"}),
        ("#in", True, {"ariaRole": "button", "ariaNameRegex": "Inside"}),
        ("[type=checkbox]", True, {"ariaRole": "checkbox", "ariaNameRegex": "Agree"}),
        ("text=Loose words", True, {"ariaRole": "text", "ariaNameRegex": "Loose words"}),
        ("h2", False, {"ariaRole": "heading", "ariaNameRegex": "Save"}),
    ],
)
def test_a_real_click_picks_an_element_and_does_nothing_else(tab, css, is_locator, web):
    tab.overlay.pick(Pick(PickStep.START), Masker())
    tab.page.locator(css).click(force=True)
    assert tab.overlay.pick(Pick(PickStep.POLL, is_locator), Masker()).picked.selector == {
        "web": web
    }
    assert "#" not in tab.page.url and tab.page.is_checked("[type=checkbox]")


@pytest.mark.parametrize("is_locator", [True, False])
def test_an_outline_leaves_the_dom_and_the_capture_as_they_were(tab, is_locator):
    def outlined():
        return tab.page.locator("h2").evaluate("(e) => getComputedStyle(e).outlineStyle") == "solid"

    before = tab.page.content(), tab.read_lines()
    tab.overlay.outline(
        Outline({"web": {"ariaRole": "heading", "headingLevel": 2}}, None, is_locator)
    )
    assert outlined() and (tab.page.content(), tab.read_lines()) == before
    tab.overlay.outline(Outline())
    assert not outlined()
