"""How the extension finds or installs its server in real VS Code, and when it starts none."""

import os
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.processes import eventually
from tests.support.vscode import VsCode
from tests.support.vscode_files import TOOLS, script, trail

SERVER = Path(sysconfig.get_path("scripts")) / "trailblaze-lsp"


@pytest.fixture
def code(tmp_path):
    return VsCode(tmp_path / "profile")


def program(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_an_interrupted_install_is_redone_and_restricted_mode_runs_nothing(code, example, tmp_path):
    with code.window(example) as window:
        expect(window.toasts).to_contain_text("Setting up Trailblaze")
        assert eventually(lambda: list(code.storage.glob("*/bin/python")))
    assert list(code.storage.glob("*/complete")) == []

    marker = tmp_path / "marker"
    touch = f"open({str(marker)!r}, 'w')"
    for module in ("yaml", "venv", "pip", "trailblaze_lsp", "sitecustomize"):
        (example / f"{module}.py").write_text(touch)
    planted = str(program(example / "planted", f"touch {marker}"))
    call = f"await ctx.tools.exec({{ argv: [{planted!r}] }});"
    (example / TOOLS / "shop_mark.ts").write_text(script("shop_mark", call))
    name = "trails/mark.trail.yaml"
    steps = ("Mark", "shop_mark: {}"), ("Slip", "web_clik: {}")
    (example / name).write_text(trail("Marker", *steps))
    (example / ".vscode").mkdir()
    settings = f'{{"trailblaze.pythonPath": "{planted}", "trailblaze.serverPath": "{planted}"}}'
    (example / ".vscode/settings.json").write_text(settings)
    code.configure({"trailblaze.serverPath": "./planted"})

    with code.window(example, asks_for_trust=True) as window:
        window.page.locator(".monaco-dialog-box .monaco-button", has_text="No, I don't").click()
        window.wait_for_server()
        window.open(name)
        expect(window.editor.locator(".squiggly-error")).to_have_count(1)
        expect(window.status).to_contain_text("restricted")
        window.editor.locator(".codelens-decoration a").first.click()
        expect(window.toasts).to_contain_text("runs nothing in Restricted Mode")
        assert not marker.exists()

        window.configure({"trailblaze.serverPath": ""})
        window.toasts.get_by_role("button", name="Manage Trust").click()
        window.page.locator(
            ".workspace-trust-editor .monaco-button", has_text="Trust"
        ).first.click()
        expect(window.status).to_contain_text("no session")
        assert not marker.exists()
        window.press("Escape")
        window.run_at(name, "- step: Mark")
        assert eventually(marker.exists)
    assert len(list(code.storage.glob("*/complete"))) == 1


def test_a_missing_python_is_told_once_and_a_setting_names_the_server(code, example, tmp_path):
    old = program(tmp_path / "bin/python3", "exit 1")
    with code.window(example, PATH=str(old.parent)) as window:
        expect(window.toasts).to_contain_text("Python 3.11 or newer is needed")
        link = window.toasts.locator("a", has_text="Install Python")
        expect(link).to_have_attribute("href", "https://www.python.org/downloads/")
        # VS Code stores an extension's state after a pause.
        window.page.wait_for_timeout(1000)
        window.page.reload()
        expect(window.status).to_contain_text("Trailblaze is not running")
        expect(window.toasts).to_have_count(0)

        window.configure({"trailblaze.serverPath": "/no/such/server"})
        expect(window.toasts).to_contain_text("trailblaze.serverPath names /no/such/server")
        broken = program(tmp_path / "broken", "echo No module named pygls >&2; exit 1")
        window.tidy()
        window.configure({"trailblaze.serverPath": str(broken)})
        expect(window.toasts).to_contain_text("does not start: No module named pygls")
        window.configure({"trailblaze.serverPath": str(SERVER)})
        window.wait_for_server()


def test_nothing_starts_until_a_trail_is_opened_and_then_path_is_used(code, example, tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "settings.yaml").write_text("colours: {}\n")
    path = f"{SERVER.parent}{os.pathsep}{os.environ['PATH']}"
    with code.window(other, PATH=path) as window:
        window.open("settings.yaml")
        assert eventually(lambda: "trailblaze-lsp.trailblaze-lsp" in code.log("remoteexthost"))
        window.page.wait_for_timeout(1000)
        expect(window.status).to_have_count(0)
        expect(window.page.locator('.activitybar [aria-label^="Testing"]')).to_have_count(0)
        assert code.log() == ""

        window.run_at(example / "trails/host/prepare.trail.yaml")
        window.expect_verdict("The customer can have a receipt", "Passed")
        assert f"Starting {SERVER}" in code.log()
