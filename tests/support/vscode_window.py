"""What a user does in a VS Code window, and the parts of it that they look at."""

import re

from playwright.sync_api import expect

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
        self.problems = page.locator(".markers-panel .marker-message-details-container")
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

    def show_problems(self):
        self.command("Problems: Focus on Problems View")

    def show_tests(self):
        self.command("Testing: Focus on Test Explorer View")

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

    def tidy(self):
        self.press("Escape")
        self.press("Escape")
        self.command("Notifications: Clear All Notifications")
