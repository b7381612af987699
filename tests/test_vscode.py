"""The packaged extension in real VS Code, with the server that it installs for itself.

The tests share one window, since starting one takes longer than most of them.
"""

import json
import os
import re
import shutil

import pytest
import yaml
from playwright.sync_api import expect

from tests.conftest import REPOSITORY
from tests.support.fake_adb import FakeAdb
from tests.support.processes import eventually, is_gone, python, read_pids, sleeper
from tests.support.vscode import VsCode, path_without
from tests.support.vscode_files import TOOLS, script, trail

OPEN_SHOP = ("Go to the shop", "web_navigate: {url: shop.html}")
FAULTS = """await ctx.tools.web_clik({ ref: "a" });
  await ctx.tools.web_navigate({ ulr: "/" });
  await ctx.tools.shop_addToCart({
    quantity: 1,
  });
  await ctx.tools.shop_addToCart({ product: "Coffee" });
  await ctx.tools.runIf({ condition: { tool: { shop_describeHost: {} } }, then: [{ nope: {} }] });
  if (ctx.host.os === "darwin") return "";"""
# It clicks as a user would while picking, and tells once the editor has outlined the heading.
PICK_PAGE = """<button>One</button> <button id="two">Two</button> <h1 id="head">Top</h1> <p id="told"></p>
<script>
  setInterval(() => two.click(), 1500);
  setInterval(() => {
    if (getComputedStyle(head).outlineStyle == "solid") told.textContent = "It was outlined";
  }, 100);
</script>"""


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    profile = VsCode(tmp_path_factory.mktemp("profile"))
    profile.install_yaml_neighbour()
    return profile


@pytest.fixture(scope="module")
def shared_window(code, virtual_display, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace") / "shop"
    shutil.copytree(REPOSITORY / "examples/shop", folder)
    adb = FakeAdb(tmp_path_factory.mktemp("phone") / "adb")
    path = f"{adb.folder / 'bin'}{os.pathsep}{path_without('trailblaze-lsp')}"
    with code.window(folder, PATH=path, DISPLAY=virtual_display) as window:
        page = window.read("app/index.html")
        window.write("trails/shop.html", page.replace("Math.random() < 0.5", "false"))
        window.wait_for_server()
        yield window


@pytest.fixture
def window(shared_window):
    yield shared_window
    shared_window.tidy()


def appending(path, text):
    """A call that adds a line to a file."""
    code = f"import sys; print(sys.argv[1], file=open({str(path)!r}, 'a'))"
    return f"exec: {{argv: {json.dumps([*json.loads(python(code)), text])}}}"


def lines_of(path):
    return path.read_text().splitlines() if path.exists() else []


def test_a_run_if_error_shows_and_its_fix_applies(window):
    name = "trails/web/buy-tea.trail.yaml"
    before = window.read(name)
    window.replace(name, "then:", "thn:")
    window.show_problems("buy-tea")
    expect(window.problems).to_have_text([re.compile("no key `thn`; did you mean `then`")])
    window.open(name, "then:")
    window.quick_fix("then")
    expect(window.problems).to_have_count(0)
    window.save()
    assert window.read(name) == before


@pytest.mark.parametrize("has_typings", [False, True], ids=["without typings", "with typings"])
def test_nothing_shows_twice_beside_typescript(window, has_typings):
    name = f"{TOOLS}/shop_faulty.ts"
    window.write(name, script("shop_faulty", FAULTS))
    window.open(name, "@trailblaze")
    window.show_problems("shop_faulty.ts")
    if has_typings:
        window.command("Trailblaze: Write TypeScript Typings")
    else:
        expect(window.toasts).to_contain_text("no typings for Trailblaze")
    from_typescript = "have no overlap" if has_typings else "Cannot find module"

    def faulty_lines():
        rows = window.problem_labels()
        lines = sorted(int(re.search(r"at line (\d+)", row)[1]) for row in rows)
        return any(from_typescript in row for row in rows) and [n for n in lines if n > 3]

    eventually(lambda: faulty_lines() == [4, 5, 6, 9, 10, 11])
    assert faulty_lines() == [4, 5, 6, 9, 10, 11]

    window.open(name, 'shop_addToCart({ product: "Coffee"')
    window.command("Show or Focus Hover")
    expect(window.hover).to_contain_text("Scripted tool of shop")
    hover = window.hover.inner_text()
    assert (hover.count("Puts a product in the cart"), hover.count("Promise<string>")) == (1, 1)
    window.press("Escape")

    window.open(name, 'return "done"')
    window.press("Control+Shift+Enter")
    for typed, expected in {
        "ctx.host.": ["arch", "os"],
        'ctx.host.os === "': ["linux", "macos", "windows"],
        "ctx.tools.shop_addToCart({": ["product", "quantity"],
        "ctx.tools.account_": ["account_newCustomer", "account_signIn"],
    }.items():
        window.clear_line()
        window.type(typed)
        labels = [label.rstrip("?") for label in window.suggest()]
        assert sorted(labels[: len(expected)]) == expected
        assert len(set(labels)) == len(labels)
    # Only the server's item brings the arguments.
    window.press("Enter")
    expect(window.editor).to_contain_text(re.compile(r"account_newCustomer\(\{\sname:"))
    window.command("File: Revert File")


def test_nothing_shows_twice_beside_red_hats_yaml_server(window):
    name, schema = "trails/schema.trail.yaml", REPOSITORY / "schemas/trail.schema.json"
    text = trail("Schema", ("Slip", "web_clik: {}"), config="priorty: P1")
    window.write(name, f"# yaml-language-server: $schema={schema}\n{text}")
    window.open(name, "priorty")
    window.show_problems("schema.trail.yaml")
    expect(window.problems.filter(has_text="yaml-schema")).to_contain_text("priorty")
    expect(window.problems).to_have_text([re.compile("priorty"), re.compile("no tool `web_clik`")])
    window.open(name, "priorty")
    window.clear_line()
    window.type("pri")
    assert window.suggest().count("priority") == 1
    window.command("File: Revert File")


@pytest.mark.parametrize("tab_size", [2, 4])
def test_a_completed_call_is_indented_under_its_list_item(window, tab_size):
    name = f"trails/indent{tab_size}.trail.yaml"
    call = "runIf:\n            condition: {tool: {shop_describeHost: {}}}\n            then:\n              - inputTex"
    window.write(name, trail("Indent", ("Type", call), slots=["android"]))
    window.configure({"[yaml]": {"editor.tabSize": tab_size, "editor.detectIndentation": False}})
    window.open(name, "inputTex")
    expect(window.page.locator('[id="status.editor.indentation"]')).to_contain_text(str(tab_size))
    window.press("End")
    assert window.suggest()[0] == "inputText"
    window.press("Enter")
    window.type("hello")
    window.save()
    (step,) = yaml.safe_load(window.read(name))["trail"]
    assert step["recording"]["android"][0]["runIf"]["then"] == [{"inputText": {"text": "hello"}}]


def test_renaming_a_tool_changes_its_file_and_its_calls(window):
    callers = [f"{TOOLS}/shop_caller.ts", "trails/caller.trail.yaml"]
    window.write(f"{TOOLS}/shop_old.ts", script("shop_old"))
    window.write(callers[0], script("shop_caller", "await ctx.tools.shop_old({});"))
    window.write(callers[1], trail("Caller", ("Call it", "shop_old: {}")))
    window.open(f"{TOOLS}/shop_old.ts", "shop_old")
    window.rename("shop_new")
    expect(window.tab).to_contain_text("shop_new.ts")
    window.command("File: Save All")
    changed = [*callers, f"{TOOLS}/shop_new.ts"]
    assert eventually(lambda: all("shop_new" in window.read(name) for name in changed))
    assert not (window.folder / TOOLS / "shop_old.ts").exists()


def test_renaming_a_variable_is_left_to_typescript(window):
    name = f"{TOOLS}/shop_writeReceipt.ts"
    window.open(name, "customer =")
    window.rename("buyer")
    expect(window.editor).to_contain_text("!buyer")
    window.command("File: Revert File")


def test_saving_applies_safe_fixes_and_rechecks_closed_trails(window):
    name = f"{TOOLS}/shop_saved.ts"
    window.write(name, script("shop_saved", "await ctx.tools.web_click({ ref: 'a' });"))
    window.write("trails/closed.trail.yaml", trail("Closed", ("Call it", "shop_saved: {}")))
    window.restart_with({"trailblaze.validate": "save", "trailblaze.fixOnSave": True})
    window.show_problems("closed.trail.yaml")
    window.replace(name, "web_click", "web_clck")
    window.replace(name, "shop_saved", "shop_gone")
    window.page.wait_for_timeout(1000)
    expect(window.problems).to_have_count(0)
    window.save()
    expect(window.problems).to_have_text([re.compile("no tool `shop_saved`")])
    assert "ctx.tools.web_click(" in window.read(name)
    window.restart_with({})


def test_a_step_passes_another_fails_and_its_repair_passes_in_the_same_session(window):
    name = "trails/repair.trail.yaml"
    add = "web_click: {nodeSelector: {web: {ariaRole: button, ariaNameRegex: Add Compass}}}"
    check = "web_verifyTextVisible: {text: 1 item in the cart}"
    steps = OPEN_SHOP, ("Add a compass", add), ("See it in the cart", check)
    window.write(name, trail("Repair", *steps))
    window.run_at(name, "- step: Go")
    window.expect_verdict("Go to the shop", "Passed")
    expect(window.status).to_have_text(re.compile("shop · web · session open"))
    assert eventually(lambda: any(re.fullmatch(r"— \d+ ms", t) for t in window.line_notes()))

    window.replace(name, "Add Compass", "Add Compas")
    window.run_at(name, "- step: Add")
    expect(window.status).to_contain_text("running")
    assert eventually(lambda: "web_click" in window.highlighted_call())
    window.expect_verdict("Add a compass", "Failed")
    window.editor.locator(".test-error-content-widget").click()
    peek = window.editor.locator(".zone-widget")
    expect(peek).to_contain_text("no element matches")
    assert eventually(lambda: peek.locator("img").evaluate("image => image.naturalWidth"))
    window.press("Escape")

    window.open(name, "web_click")
    window.quick_fix("Add Compass")
    window.run_at(name, "- step: Add")
    window.expect_verdict("Add a compass", "Passed")
    window.run_at(name, "- step: See")
    window.expect_verdict("See it in the cart", "Passed")
    assert 'ariaNameRegex: "Add Compass"' in window.read(name)


def test_a_selector_is_picked_and_outlined_in_a_visible_browser(window):
    name, tool = "trails/pick.trail.yaml", f"{TOOLS}/shop_point.ts"
    window.write("trails/pick.html", PICK_PAGE)
    steps = [
        ("Show the page", "web_navigate: {url: pick.html}"),
        ("Press", "web_click: {nodeSelector: {web: {ariaRole: button, ariaNameRegex: One}}}"),
        ("Check the outline", "web_verifyTextVisible: {text: It was outlined}"),
    ]
    window.write(name, trail("Pick", *steps))
    window.open(name, "ariaRole")
    window.command("Trailblaze: Pick Element")
    window.toasts.get_by_role("button", name="Run to Here in a Visible Browser").click()
    expect(window.editor).to_contain_text(re.compile(r"ariaNameRegex:\sTwo"))
    window.save()
    window.write(tool, script("shop_point", "await ctx.tools.web_hover({ ref: 'css=#head' });"))
    window.open(tool, "css=")
    window.page.wait_for_timeout(1000)
    window.run_at(name, "- step: Check")
    window.expect_verdict("Check the outline", "Passed")


def test_on_android_an_element_is_picked_from_a_list(window):
    name = "trails/phone.trail.yaml"
    call = "assertVisibleBySelector: {nodeSelector: {androidAccessibility: {textRegex: Sign in}}}"
    window.write(name, trail("Phone", ("Look at the phone", call), slots=["android"]))
    window.run_at(name, "- step:")
    window.expect_verdict("Look at the phone", "Passed")
    window.open(name, "textRegex")
    window.command("Trailblaze: Pick Element")
    window.answer("Pick an element", "Help")
    expect(window.editor).to_contain_text(re.compile("/help|Help"))
    window.save()


def test_a_run_is_cancelled(window, tmp_path):
    name, pids = "trails/slow.trail.yaml", tmp_path / "pids"
    window.write(name, trail("Slow", ("Wait", f"exec: {{argv: {sleeper(pids)}}}")))
    window.run_at(name, "config:")
    assert eventually(lambda: read_pids(pids))
    window.command("Test: Cancel Test Run")
    expect(window.status).to_contain_text("no session")
    assert eventually(lambda: all(map(is_gone, read_pids(pids))))


def test_each_device_has_a_run_profile_and_the_status_bar_switches_it(window, tmp_path):
    name, log = "trails/devices.trail.yaml", tmp_path / "log"
    step = ("Say which", appending(log, "web"), appending(log, "ios"))
    window.write(name, trail("Two devices", step, slots=["web", "ios"]))
    window.open(name)
    expect(window.status).to_contain_text("web or ios")
    window.show_tests("Two devices")
    window.test("Two devices").click(button="right")
    window.menu("Execute Using Profile")
    window.choose("Run on ios")
    window.expect_verdict("Say which", "Passed")
    window.status.click()
    window.choose("Switch Device")
    window.choose("web")
    window.run_at(name, "- step:")
    assert eventually(lambda: lines_of(log) == ["ios", "web"])

    expect(window.status).to_contain_text("shop · web · session open")
    window.status.click()
    window.choose("Reset Session")
    expect(window.status).to_contain_text("no session")


def test_what_cannot_run_here_is_an_error_and_its_text_stays_text(window):
    title = "Tap $(bug) [here](command:workbench.action.quit)"
    window.write(
        "trails/ios.trail.yaml", trail("On iOS", (title, "hideKeyboard: {}"), slots=["ios"])
    )
    window.run_at("trails/ios.trail.yaml", "config:")
    window.expect_verdict("1. Tap", "Errored")
    expect(window.test("1. Tap")).to_contain_text(title)


def test_a_continuous_run_follows_saves_of_the_trail_and_of_a_tool(window, tmp_path):
    name, tool, log = "trails/watched.trail.yaml", f"{TOOLS}/shop_watched.ts", tmp_path / "log"
    window.write(tool, script("shop_watched"))
    window.write(
        name, trail("Watched", ("Use its tool", "shop_watched: {}"), ("Log", appending(log, "one")))
    )
    window.open(name)
    window.show_tests("Watched")
    window.click_action(window.test("Watched"), "Turn on Continuous Run")
    window.replace(name, "one", "two")
    window.save()
    assert eventually(lambda: lines_of(log) == ["two"])
    window.replace(tool, 'return "done"', 'throw new Error("broken")')
    window.save()
    window.expect_verdict("1. Use its tool", "Failed")
    window.show_tests("Watched")
    window.click_action(window.test("Watched"), "Turn off Continuous Run")


def test_args_and_secrets_are_asked_for_once(window, code, tmp_path):
    name, log, secret = "trails/inputs.trail.yaml", tmp_path / "log", "dummy-s3cret"
    start = ("Start", OPEN_SHOP[1])
    sign_in = ("Sign in", "account_signIn: {email: a@example.com, password: '${pass}{{args.pin}}'}")
    steps = start, sign_in, ("Log", appending(log, "{{args.who}} ${pass} {{args.pin}}"))
    window.write(name, trail("Inputs", *steps, config="args: {who: string, pin: string}"))
    window.run_at(name, "- step: Start")
    window.answer("“who” for Inputs", "Ada")
    window.answer("Secret “pin” for trails/inputs.trail.yaml", f"{secret}-2", kind="password")
    window.expect_verdict("1. Start", "Passed")
    window.run_at(name, "config:")
    window.answer("Secret “pass” for shop", secret, kind="password")
    window.expect_verdict("3. Log", "Passed")
    window.open(name, "- step: Log")
    window.editor.locator(".codelens-decoration a").last.click()
    assert eventually(lambda: lines_of(log) == [f"Ada {secret} {secret}-2"] * 2)
    written = [*(code.home / "data").rglob("*"), *window.folder.rglob("*")]
    small = (path for path in written if path.is_file() and path.stat().st_size < 1 << 20)
    assert [path for path in small if secret.encode() in path.read_bytes()] == []
    assert secret not in window.page.content()

    window.command("Trailblaze: Forget Secrets")
    window.choose("pass for shop")
    window.press("Enter")
    window.run_at(name, "- step: Log")
    expect(window.prompt).to_contain_text("Secret “pass”")


def test_the_toolbox_finds_opens_and_runs_a_tool(window):
    window.open("trails/host/prepare.trail.yaml")
    window.command("Trailblaze: Search Tools")
    window.answer("Search tools", "unused email address")
    row = window.tools.filter(has_text="account_newCustomer")
    expect(row).to_have_attribute("aria-selected", "true")
    expect(window.tools.filter(has_text="Exported by account")).to_be_visible()
    window.click_action(row, "Run Tool")
    window.answer("“name” for account_newCustomer", "Grace")
    expect(window.toasts).to_contain_text(re.compile(r"account_newCustomer passed.*grace\+"))
    row.click()
    expect(window.tab).to_contain_text("account_newCustomer.ts")
    expect(window.status).to_contain_text("account")


def test_a_new_trail_and_a_new_tool(window):
    window.open("trails/host/prepare.trail.yaml")
    window.command("Trailblaze: New Trail")
    window.choose("shop")
    window.answer("Name of the new trail", "a:b")
    expect(window.toasts).to_contain_text("name has only letters")
    window.command("Trailblaze: New Trail")
    window.choose("shop")
    window.answer("Name of the new trail", "refund")
    expect(window.tab).to_contain_text("refund.trail.yaml")
    window.show_tests("refund")
    expect(window.test("Say what to do first")).to_contain_text("no recording")

    window.command("Trailblaze: New Scripted Tool")
    window.choose("shop")
    window.answer("Name of the new tool", "shop_refund")
    expect(window.tab).to_contain_text("shop_refund.ts")
    assert "export const shop_refund" in window.read(f"{TOOLS}/shop_refund.ts")

    window.open("trails/host/refund.trail.yaml")
    window.command("View: Close Editor")
    (window.folder / "trails/host/refund.trail.yaml").unlink()
    window.command("Trailblaze: Check Workspace")
    expect(window.toasts.filter(has_text=re.compile(r"Checked \d+ files"))).to_be_visible()
    expect(window.test("Say what to do first")).to_have_count(0)


def test_the_target_is_switched(window):
    window.write(
        "trails/aimless.trail.yaml", trail("Aimless", OPEN_SHOP).replace("target: shop", "")
    )
    window.open("trails/aimless.trail.yaml")
    window.command("Trailblaze: Switch Target")
    window.choose("shop")
    expect(window.editor).to_contain_text(re.compile(r"target:\sshop"))
    window.save()


def test_the_walkthrough_and_the_commands_for_the_browser_and_the_server(window):
    window.command("Welcome: Open Walkthrough")
    window.choose("Get Started with Trailblaze")
    window.page.get_by_text("Pick and repair selectors").click()
    window.page.get_by_role("button", name="Show Browser").click()
    window.command("Trailblaze: Hide Browser")
    starts = window.log().count("Starting")
    window.command("Trailblaze: Restart Server")
    assert eventually(lambda: window.log().count("Starting") > starts)
    window.wait_for_server()
    window.command("Trailblaze: Show Log")
    expect(output := window.page.locator(".output-view")).to_be_visible()
    window.panel_filter.fill("Starting")
    expect(output).to_contain_text("Starting")
