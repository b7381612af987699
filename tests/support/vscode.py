"""Real VS Code, as code-server, with the packaged extension installed."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from functools import cache
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from tests.conftest import REPOSITORY, lacks_program
from tests.support.processes import eventually
from tests.support.vscode_window import Window

CODE_SERVER = REPOSITORY / ".ci/programs/code-server"
VSIX = REPOSITORY / "dist/trailblaze-lsp.vsix"

_MODULES = REPOSITORY / "vscode-extension/node_modules"
_CLIENT = _MODULES / "vscode-languageclient/lib/node/main.js"
_YAML_NEIGHBOUR = """exports.activate = () => {
  const { LanguageClient } = require(%s);
  const options = { documentSelector: [{ language: "yaml" }] };
  return new LanguageClient("yaml", "YAML", { module: %s, transport: 1 }, options).start();
};"""
_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
    "workbench.editor.enablePreview": False,
    "telemetry.telemetryLevel": "off",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "editor.stickyScroll.enabled": False,
    "editor.minimap.enabled": False,
    "editor.wordBasedSuggestions": "off",
    "typescript.disableAutomaticTypeAcquisition": True,
    "json.schemaDownload.enable": False,
    "remote.autoForwardPorts": False,
    "yaml.schemaStore.enable": False,
    "yaml.kubernetesCRDStore.enable": False,
    "yaml.validate": True,
    "yaml.completion": True,
    "git.enabled": False,
}
_BROWSER_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
]


@cache
def build_vsix():
    if not CODE_SERVER.exists():
        lacks_program("run `.ci/install-editors`, which needs micromamba")
    for program in ("make", "npm", "chromium"):
        if not shutil.which(program):
            lacks_program(f"{program} is not installed")
    subprocess.run(["make", "--silent", "vsix"], cwd=REPOSITORY, check=True, timeout=280)


def path_without(*programs):
    """PATH, less the folders that hold any of these."""
    return os.pathsep.join(
        folder
        for folder in os.get_exec_path()
        if not any(shutil.which(program, path=folder) for program in programs)
    )


class VsCode:
    """One user's profile, in `home`."""

    def __init__(self, home):
        build_vsix()
        self.home = home
        self.storage = home / "data/User/globalStorage/trailblaze-lsp.trailblaze-lsp"
        self._environment = os.environ | {
            "EXTENSIONS_GALLERY": "{}",
            "XDG_CONFIG_HOME": str(home / "config"),
            "XDG_DATA_HOME": str(home / "share"),
            # As when it is started from a terminal, so that it takes no PATH from a login shell.
            "VSCODE_CLI": "1",
            "PATH": path_without("trailblaze-lsp"),
        }
        # Its own Node, since under an older one the workbench loads and no extension does.
        self._command = [
            CODE_SERVER / "bin/node",
            CODE_SERVER / "share/code-server/out/node/entry.js",
            *("--user-data-dir", home / "data", "--extensions-dir", home / "extensions"),
        ]
        self.configure({})
        self.install(VSIX)

    def install(self, vsix):
        command = [*self._command, "--install-extension", vsix]
        subprocess.run(command, env=self._environment, check=True, timeout=60)

    def install_yaml_neighbour(self):
        """Red Hat's extension is in no package registry, but the language server inside it is."""
        folder = self.home / "yaml-neighbour"
        folder.mkdir()
        manifest = {"name": "yaml-neighbour", "publisher": "test", "version": "1.0.0"}
        manifest |= {"engines": {"vscode": "^1.91.0"}, "main": "main.js"}
        manifest |= {"activationEvents": ["onLanguage:yaml"]}
        (folder / "package.json").write_text(json.dumps(manifest))
        server = _MODULES / "yaml-language-server/out/server/src/server.js"
        (folder / "main.js").write_text(
            _YAML_NEIGHBOUR % tuple(json.dumps(str(path)) for path in (_CLIENT, server))
        )
        package = [_MODULES / ".bin/vsce", "package", "--no-dependencies", "--skip-license"]
        package += ["--allow-missing-repository", "--out", "neighbour.vsix"]
        subprocess.run(package, cwd=folder, check=True, timeout=60)
        self.install(folder / "neighbour.vsix")

    def configure(self, settings):
        path = self.home / "data/User/settings.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(_SETTINGS | settings))

    def log(self, name="Trailblaze"):
        return "".join(path.read_text() for path in self.home.glob(f"data/logs/**/{name}.log"))

    @contextmanager
    def window(self, folder, *, asks_for_trust=False, **environment):
        flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry"]
        flags += ["--disable-update-check", "--disable-proxy"]
        flags += [] if asks_for_trust else ["--disable-workspace-trust"]
        log = self.home / "code-server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                [*self._command, *flags],
                env=self._environment | environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=_BROWSER_FLAGS
                )
                context = browser.new_context(
                    viewport={"width": 1280, "height": 900},
                    permissions=["clipboard-read", "clipboard-write"],
                )
                page = context.new_page()
                address = eventually(lambda: re.search(r"listening on (\S+)", log.read_text()))[1]
                page.goto(f"{address}?{urlencode({'folder': folder})}")
                yield Window(page, folder, self.log)
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()
