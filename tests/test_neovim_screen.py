"""Repairing, picking and outlining selectors from real Neovim."""

import yaml

from tests.support.fixture import SHOP, tool, trail
from tests.support.screen_files import PAGE, TRAIL
from tests.support.site import serving

pytest_plugins = ["tests.support.neovim"]

# Stands for the user: it clicks the total once the test has written the file `click`.
USER = """
<script>
  const waiting = setInterval(async () => {
    if (!(await fetch("click", { cache: "no-store" })).ok) return;
    clearInterval(waiting);
    document.querySelector("[data-testid=total]").click();
  }, 100);
  setInterval(() => getComputedStyle(save).outlineStyle == "solid" && (out.value = "outlined"), 20);
</script>
"""


def test_a_broken_selector_is_repaired_and_passes_in_the_same_session(neovim, files, browser):
    editor = neovim(files.add(SHOP, PAGE, TRAIL).root, "a.trail.yaml")
    editor.run("step", at="Open")
    editor.shows("^Step 1 passed")
    editor.run("step", at="web_click")
    editor.shows(r"^✗ +- web_click: +failed")
    editor.shows("^Step 2 failed")
    editor.keys("gra")
    editor.choose(".*Save changes")
    editor.shows('ariaNameRegex: "Save changes" # the main one')
    editor.run("step")
    editor.shows("^Step 2 passed")
    assert editor.findings() == [] and editor.quickfix() == []


def test_a_shown_browser_outlines_the_selector_and_picks_an_element(neovim, files, display):
    with serving(files.root) as origin:
        source = TRAIL.replace("page.html", f"'{origin}/page.html'").replace("saved", "outlined")
        files.add(SHOP, PAGE + USER, source.replace("Save #", "Save changes #"))
        editor = neovim(files.root, "a.trail.yaml")
        editor.run("pick", at="ariaRole")
        editor.shows("^Trailblaze: Run a step first")
        editor.run("headed")
        editor.run("step", at="Open")
        editor.shows("^Step 1 passed")

        editor.go_to("ariaRole")
        editor.keys("l")
        editor.lua("vim.wait(1500)")
        editor.run("call", at="web_verifyValue")
        editor.shows("^web_verifyValue passed")

        editor.run("pick", at="ariaRole")
        editor.shows("^Click an element in the browser")
        editor.lua("vim.wait(1000)")
        files.write("click", "")
        editor.shows("^Picked .*Total")
        click = yaml.safe_load(editor.text)["trail"][1]["recording"]["web"][0]["web_click"]
        assert click == {"nodeSelector": {"web": {"dataTestId": "total"}}}


def test_a_selector_in_a_script_is_outlined_in_a_trails_browser(neovim, files, display):
    script = tool("go", "await ctx.tools.web_click({ ref: 'css=#save' });")
    files.add(SHOP, PAGE + USER, TRAIL.replace("saved", "outlined"), script)
    editor = neovim(files.root, "a.trail.yaml", settings="headed = true")
    editor.run("step", at="Open")
    editor.shows("^Step 1 passed")
    editor.open(files.path("trailmaps/shop/tools/go.ts"))
    editor.go_to("css=")
    editor.keys("l")
    editor.lua("vim.wait(1500)")
    editor.open("a.trail.yaml")
    editor.run("call", at="web_verifyValue")
    editor.shows("^web_verifyValue passed")


def test_the_browser_that_a_code_action_shows_stays_shown(neovim, files, display):
    files.add(SHOP, PAGE, trail("- web_navigate: {url: page.html}"))
    editor = neovim(files.root, "a.trail.yaml")
    editor.run("step", at="web_navigate")
    editor.shows("^Step 1 passed")
    editor.keys("gra")
    editor.choose("Run up to here in a visible browser")
    editor.shows("^The trail up to step 1 passed")
    editor.run("step")
    editor.shows("^Step 1 passed")
    editor.run("pick")
    editor.shows("^Click an element in the browser")
    editor.run("stop")
    editor.shows("^Nothing was picked")


def test_on_android_an_element_is_picked_from_a_list(neovim, files, adb):
    calls = "- tapOnElementBySelector: {nodeSelector: {androidAccessibility: {resourceIdRegex: .*/name}}}"
    editor = neovim(files.add(SHOP, trail(calls, "android")).root, "a.trail.yaml")
    editor.run("step", at="Do it")
    editor.shows("^Step 1 passed")
    assert adb.state()["screen"] == "form"
    editor.run("pick", at="resourceIdRegex")
    editor.choose('Button "Sign in"$')
    editor.shows("^Picked .*Sign in")
    editor.run("step")
    editor.shows("^Step 1 passed")
    assert adb.state()["screen"] == "list"
