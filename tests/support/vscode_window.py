"""What a user does in a VS Code window, and the parts of it that they look at."""

import re
from textwrap import dedent

from playwright.sync_api import expect

from tests.support.processes import eventually

expect.set_options(timeout=30_000)


class Window:
    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self.press = page.keyboard.press
        self.type = page.keyboard.type
        self.editor = page.locator(".editor-instance").first
        self.status = page.locator('[id="trailblaze-lsp.trailblaze-lsp.status"]')
        self.prompt = page.locator(".quick-input-widget")
        self.toasts = page.locator(".notification-toast")
        self.problems = page.locator(".markers-panel .monaco-list-row[aria-level='2']")
        self.suggestions = page.locator(".suggest-widget.visible .monaco-list-row .label-name")
        self.tests = page.locator(".test-explorer .monaco-list-row")
        self.panel = page.locator(".part.panel")
        page.locator(".statusbar-item").first.wait_for()

    def command(self, title):
        self.press("F1")
        self.prompt.locator("input[type=text]").fill(f">{title}")
        self.choose(title)

    def choose(self, label):
        rows = self.prompt.locator(".monaco-list-row .label-name")
        rows.filter(has_text=re.compile(rf"^\s*{re.escape(label)}")).first.click()

    def answer(self, title, text):
        expect(self.prompt).to_contain_text(title)
        self.prompt.locator(".quick-input-box input").fill(text)
        self.press("Enter")

    def open(self, name, at=""):
        """Puts the cursor at the start of the first `at` in the file as it is on disk."""
        path = self.folder / name
        before = path.read_text().partition(at)[0].split("\n") if at else [""]
        self.press("F1")
        self.prompt.locator("input[type=text]").fill(f"{path}:{len(before)}:{len(before[-1]) + 1}")
        self.choose(path.name)
        expect(self.page.locator(".tab.active")).to_contain_text(path.name)
        expect(self.editor.locator(".monaco-editor.focused")).to_be_visible()
        position = f"Ln {len(before)}, Col {len(before[-1]) + 1}"
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(position)

    def save(self):
        self.press("Control+s")
        expect(self.page.locator(".tab.active.dirty")).to_have_count(0)

    def show_problems(self, containing):
        self.command("Problems: Focus on Problems View")
        self.page.locator(".part.panel .viewpane-filter input").fill(containing)

    def show_tests(self, containing):
        """Filtering opens the folders."""
        self.command("Testing: Focus on Test Explorer View")
        self.press("Control+a")
        self.type(containing)
        expect(self.tests.first).to_be_visible()

    def test(self, label):
        return self.tests.filter(has_text=label)

    def click_action(self, row, label):
        row.hover()
        row.locator(f'[aria-label^="{label}"]').first.click()

    def expect_verdict(self, label, verdict):
        expect(self.test(label)).to_have_attribute("aria-label", re.compile(rf"\({verdict}\)"))

    def quick_fix(self, title):
        self.press("Control+.")
        row = self.page.locator(".action-widget .monaco-list-row").filter(has_text=title).first
        box = row.bounding_box()
        # The menu ignores the mouse until it has moved.
        self.page.mouse.move(box["x"] + 40, box["y"] + 8, steps=2)
        row.click()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"))

    def replace(self, name, old, new):
        self.open(name, old)
        for _ in old:
            self.press("Shift+ArrowRight")
        self.page.keyboard.insert_text(new)

    def suggest(self):
        """The labels in view."""
        self.press("Escape")
        self.press("Control+Space")
        expect(self.suggestions.first).to_be_visible()
        return self.suggestions.all_inner_texts()

    def run_at(self, name, at):
        """Clicks the gutter's button on that line."""
        self.open(name, at)
        line = self.editor.locator(".margin-view-overlays .active-line-number").bounding_box()
        for glyph in eventually(self.editor.locator(".testing-run-glyph").all):
            if abs(glyph.bounding_box()["y"] - line["y"]) < 5:
                return glyph.click()
        raise AssertionError(f"there is no run button at {at}")

    def tidy(self):
        self.press("Escape")
        self.press("Escape")
        self.command("Notifications: Clear All Notifications")
