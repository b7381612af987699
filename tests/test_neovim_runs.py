"""Running from real Neovim."""

import os

from tests.support.fixture import SHOP, tool, trail
from tests.support.neovim import ENABLE

pytest_plugins = ["tests.support.neovim"]

TIME = r"[\d.]+ m?s"
WEB = """
--- page.html
<button>Add tea</button>
--- a.trail.yaml
config: {target: shop}
trail:
  - step: Open it
    recording:
      web:
        - web_navigate: {url: page.html}
  - step: Look for coffee
    recording:
      web:
        - web_verifyValue: {ref: button "Add tea", type: TEXT, expected: Add coffee}
"""
SLOW = """
--- a.trail.yaml
config: {target: shop}
trail:
  - step: Wait
    recording:
      all:
        - sleep: {durationMs: 1000}
  - step: Wait for long
    recording:
      all:
        - sleep: {durationMs: 60000}
"""


def test_a_web_step_passes_and_another_fails(neovim, files, browser):
    editor = neovim(files.add(SHOP, WEB).root, "a.trail.yaml")
    editor.run("step", at="Open it")
    editor.shows(rf"^✓ +- step: Open it +{TIME}$")
    editor.shows(rf"^Step 1 passed in {TIME}")

    editor.run("step", at="coffee")
    editor.shows(rf"^✗ +- step: Look for coffee +failed after {TIME}$")
    editor.shows(r"^a.trail.yaml\|10 col 11 error\| .*Add coffee")
    editor.shows(r"^✓ +- step: Open it")
    assert os.path.isfile(editor.quickfix()[-1]["text"].removeprefix("screenshot: "))
    assert editor.findings() == [("a.trail.yaml", "run-failed")]

    editor.keys(":%s/Add coffee/Add tea/<CR>")
    editor.run("step")
    editor.shows(r"^✓ +- step: Look for coffee")
    editor.until(lambda: not editor.quickfix() and "Quickfix" not in editor.screen)
    editor.run("log")
    editor.shows(r"^  FAILED web_verifyValue")
    editor.keys("q")
    editor.run("reset")
    editor.until(lambda: "✓" not in editor.screen)


def test_marks_follow_edits_during_a_run_that_is_then_stopped(neovim, files):
    editor = neovim(files.add(SHOP, SLOW).root, "a.trail.yaml")
    editor.run("to", at="Wait for long")
    editor.shows(r"^▶ +- step: Wait +running…")
    editor.keys("ggO# One<CR>Two<Esc>")
    editor.shows(rf"^✓ +- step: Wait +{TIME}")
    editor.shows(r"^▶ +- step: Wait for long +running…")
    editor.run("stop")
    editor.shows(r"^■ +- step: Wait for long +stopped")
    assert "▶" not in editor.screen and not editor.quickfix()

    editor.run("call", at="60000")
    editor.shows(r"^▶ +- sleep: .*60000")
    editor.shows(r"^■ +- step: Wait for long")
    editor.lua("vim.o.cmdheight = 5 vim.lsp.get_clients()[1]:stop(true)")
    editor.until(lambda: "▶" not in editor.screen)


def test_missing_inputs_are_asked_for_once_and_no_secret_reaches_the_disk(neovim, files):
    check = tool(
        "check",
        "if (input.who + input.pin.length !== 'Ada13') throw new Error('wrong'); return input.pin;",
        types="<Input>",
        before="interface Input {who: string; pin: string}",
        spec="{sensitiveArgNames: ['pin']}",
    )
    calls = "- check: {who: '{{args.who}}', pin: '{{args.code}}'}"
    source = trail(calls, "all", "target: shop, args: {who: string, code: string}")
    source += "  - {step: Again, recording: {all: [check: {who: Ada, pin: '{{pin}}'}]}}\n"
    files.add(SHOP, check, source)
    editor = neovim(files.root, "a.trail.yaml", init=f"{ENABLE} vim.lsp.log.set_level('trace')")

    def type_hidden(prompt, text):
        editor.asks(prompt)
        editor.keys(text)
        editor.shows(r": \*{13}$")
        editor.keys("<CR>")

    editor.shows("Run this step…")
    editor.go_to("Do it")
    editor.keys("grx")
    editor.asks(r"Trail arg who \(string\)")
    editor.keys("Ada<CR>")
    type_hidden("Trail arg code", "hunter2-first")
    editor.shows("^Step 1 passed")
    editor.run("step", at="Again")
    type_hidden("Secret pin", "hunter2-other")
    editor.shows("^Step 2 passed")
    editor.run("trail")
    editor.shows("^The trail passed")

    editor.run("reset")
    editor.shows("new session")
    editor.run("trail")
    editor.asks("Trail arg who")
    editor.keys("<Esc>")
    editor.run("stop")
    editor.shows("^Nothing is running")
    editor.quit()
    written = b"".join(path.read_bytes() for path in files.root.rglob("*") if path.is_file())
    assert b"trailblaze.describe" in written and b"Trailblaze reset" in written
    assert b"hunter2" not in written


def test_the_device_is_asked_for_or_chosen(neovim, files):
    slots = "- sleep: {durationMs: 100}"
    source = trail(slots) + "      ios:\n        - pressKey: {keyCode: ENTER}\n"
    editor = neovim(files.add(SHOP, source).root, "a.trail.yaml")
    editor.run("step", at="Do it")
    editor.choose("web")
    editor.shows("^Step 1 passed")
    assert editor.value("vim.fn.getcompletion('Trailblaze device i', 'cmdline')") == ["ios"]
    editor.run("device")
    editor.choose("ios")
    editor.shows("^This file runs on ios")
    editor.run("step")
    editor.shows("^Step 1 cannot run here")
    assert editor.quickfix()[0]["type"] == "W"


def test_a_tool_runs_from_its_script_and_from_the_toolbox(neovim, files):
    body = "return `${input.text}:${input.times + 1}`;"
    before = "interface Input {text: string; times: number}\n/** Says it. */"
    repeat = tool("repeat", body, types="<Input>", before=before)
    editor = neovim(
        files.add(SHOP, repeat, trail("- sleep: {durationMs: 100}")).root, "a.trail.yaml"
    )

    def answer(times):
        editor.asks(r"text \(string\)")
        editor.keys("<C-u>1.0<CR>")
        editor.asks(r"times \(number\)")
        editor.keys(f"<C-u>{times}<CR>")
        editor.shows(rf"^repeat passed in {TIME}: 1.0:{times + 1}$")

    editor.run("toolbox")
    editor.shows(r"^Scripted tools\n  repeat +Says it\.")
    editor.shows(r"^Framework tools")
    editor.keys("r")
    answer(2)
    editor.keys("<CR>")
    editor.until(lambda: "export const repeat" in editor.value("vim.fn.getline('.')"))
    editor.run("tool")
    answer(4)
    editor.shows(r"^✓ export const repeat")

    for words, error in [
        ("tool repaet", "there is no tool `repaet` here"),
        ("step", "this buffer is not a trail"),
        ("stop now", "`stop` takes no argument"),
        ("setp", "there is no `setp`; use one of step, "),
    ]:
        editor.lua("vim.o.cmdheight = 3")
        editor.run(words)
        editor.shows(f"^Trailblaze: {error}")
