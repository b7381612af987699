"""What a user does in a VS Code window, and the parts of it that they look at."""

import json
import re
from contextlib import suppress

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from tests.support.processes import eventually

expect.set_options(timeout=30_000)

_LINE_NOTES = """spans => spans.map((span) => getComputedStyle(span, "::after").content)"""
# The highlight is a layer of its own, which has the place of its line but none of its text.
_HIGHLIGHTED = """editor => {
  const colour = getComputedStyle(editor).getPropertyValue("--vscode-editor-stackFrameHighlightBackground");
  const tops = [...editor.querySelectorAll(".view-overlays .cdr")]
    .filter((layer) => getComputedStyle(layer).backgroundColor === colour)
    .map((layer) => layer.parentElement.style.top);
  const lines = [...editor.querySelectorAll(".view-line")];
  return lines.filter((line) => tops.includes(line.style.top)).map((line) => line.textContent).join();
}"""
_RUN_BUTTON = """editor => {
  const line = editor.querySelector(".active-line-number")?.getBoundingClientRect();
  const glyphs = [...editor.querySelectorAll(".testing-run-glyph")];
  return glyphs.find((glyph) => Math.abs(glyph.getBoundingClientRect().y - line?.y) < 5);
}"""


class Window:
    def __init__(self, page, folder, log):
        self.page = page
        self.folder = folder
        self.log = log
        self.press = page.keyboard.press
        self.type = page.keyboard.type
        self.editor = page.locator(".editor-instance").first
        self.tab = page.locator(".tab.active")
        self.status = page.locator('[id="trailblaze-lsp.trailblaze-lsp.status"]')
        self.prompt = page.locator(".quick-input-widget")
        self.toasts = page.locator(".notification-toast")
        self.hover = self.editor.locator(".monaco-hover:visible")
        self.problems = page.locator(".markers-panel .monaco-list-row[aria-level='2']")
        self.panel_filter = page.locator(".part.panel .viewpane-filter input")
        self.tests = page.locator(".test-explorer .monaco-list-row")
        self.tools = page.locator(".pane", has_text="Toolbox").locator(".monaco-list-row")
        page.locator(".statusbar-item").first.wait_for()

    def wait_for_server(self):
        """It may have to be installed first."""
        expect(self.status.locator(".codicon-compass")).to_be_visible(timeout=180_000)

    def configure(self, settings):
        (self.folder / ".vscode").mkdir(exist_ok=True)
        self.write(".vscode/settings.json", json.dumps(settings))

    def restart_with(self, settings):
        starts = self.log().count("Starting")
        self.configure(settings)
        assert eventually(lambda: self.log().count("Starting") > starts)
        self.wait_for_server()

    def tidy(self):
        self.press("Escape")
        self.press("Escape")
        self.command("Notifications: Clear All Notifications")

    def read(self, name):
        return (self.folder / name).read_text()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def command(self, title):
        self._go(f">{title}", title)

    def choose(self, label):
        self._row(label).click()
        # Or a tab's tooltip opens where the list was, and covers the first line.
        self.page.mouse.move(0, 0)

    def answer(self, title, text, kind="text"):
        expect(self.prompt).to_contain_text(title)
        self.prompt.locator(f".quick-input-box input[type={kind}]").fill(text)
        self.press("Enter")

    def menu(self, label):
        self.page.get_by_role("menuitem", name=label).hover()
        self.press("Enter")

    def click_action(self, row, label):
        row.hover()
        row.locator(f'[aria-label^="{label}"]').first.click()

    def open(self, name, at=""):
        """Puts the cursor at the start of the first `at` in the file as it is on disk."""
        path, text = self.folder / name, self.read(name)
        before = text[: text.index(at)].split("\n")
        line, column = len(before), len(before[-1]) + 1
        self._go(f"{path}:{line}:{column}", path.name)
        expect(self.tab).to_contain_text(path.name)
        expect(self.editor.locator(".monaco-editor.focused")).to_be_visible()
        cursor = self.page.locator('[id="status.editor.selection"]')
        expect(cursor).to_contain_text(f"Ln {line}, Col {column}")

    def replace(self, name, old, new):
        self.open(name, old)
        for _ in old:
            self.press("Shift+ArrowRight")
        self.page.keyboard.insert_text(new)
        self.press("Escape")

    def clear_line(self):
        for key in ("Escape", "End", "Shift+Home", "Backspace"):
            self.press(key)

    def save(self):
        expect(self.tab).to_contain_class("dirty")
        self.press("Control+s")
        expect(self.tab).not_to_contain_class("dirty")

    def suggest(self):
        """The labels in view."""
        labels = self.page.locator(".suggest-widget.visible .monaco-list-row .label-name")
        self.press("Escape")
        expect(labels).to_have_count(0)
        self.press("Control+Space")
        expect(labels.first).to_be_visible()
        return labels.all_inner_texts()

    def quick_fix(self, title):
        self.press("Control+.")
        rows = self.page.locator(".action-widget .monaco-list-row.focused")
        expect(rows).to_contain_text(title)
        self.press("Enter")

    def rename(self, name):
        self.press("F2")
        self.page.locator(".rename-box input").fill(name)
        self.press("Enter")

    def show_problems(self, containing):
        self.command("Problems: Focus on Problems View")
        expect(self.page.locator(".markers-panel")).to_be_visible()
        self.panel_filter.fill(containing)

    def problem_labels(self):
        return self.problems.evaluate_all("rows => rows.map((row) => row.ariaLabel)")

    def show_tests(self, containing):
        self.command("Testing: Focus on Test Explorer View")
        self.page.locator(".testing-filter-action-item .monaco-editor").click()
        self.press("Control+a")
        self.type(containing)
        self.page.wait_for_timeout(400)

        # A filter does not open what comes after it was typed.
        def is_shown():
            closed = self.tests.locator(".monaco-tl-twistie.collapsed")
            if not closed.count():
                return self.test(containing).count()
            with suppress(PlaywrightTimeoutError):
                closed.first.click(timeout=1000)
            return False

        assert eventually(is_shown)

    def test(self, label):
        return self.tests.filter(has_text=label)

    def run_at(self, name, at=""):
        """Clicks the gutter's button on that line."""
        self.open(name, at)
        # Code lenses move the lines when they come.
        expect(self.editor.locator(".codelens-decoration a").first).to_be_attached()

        # Unlike a click at a point, this lands on the button or not at all, if that is redrawn.
        def is_clicked():
            with suppress(PlaywrightError):
                if button := self.editor.evaluate_handle(_RUN_BUTTON).as_element():
                    button.click(timeout=3000)
                    return True
            return False

        assert eventually(is_clicked)

    def expect_verdict(self, label, verdict):
        self.show_tests(label)
        expect(self.test(label)).to_have_attribute("aria-label", re.compile(rf"\({verdict}\)"))

    def line_notes(self):
        """The texts that extensions have put after lines."""
        return [
            t.strip('"') for t in self.editor.locator(".view-line span").evaluate_all(_LINE_NOTES)
        ]

    def highlighted_call(self):
        return self.editor.evaluate(_HIGHLIGHTED)

    def _row(self, label):
        rows = self.prompt.locator(".monaco-list-row .label-name")
        return rows.filter(has_text=re.compile(rf"^\s*{re.escape(label)}")).first

    def _go(self, text, label):
        """The palette closes if the focus moves, and lists only the commands of when it opened."""

        def is_offered():
            self.press("F1")
            with suppress(PlaywrightTimeoutError):
                self.prompt.locator("input[type=text]").fill(text, timeout=3000)
                self._row(label).wait_for(timeout=3000)
                return True
            self.press("Escape")
            return False

        assert eventually(is_offered, 30), label
        self.choose(label)
