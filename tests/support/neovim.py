"""A real Neovim with the plugin, driven by keys and read from its screen."""

import os
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pynvim
import pytest

from tests.conftest import REPOSITORY, lacks_program

PLUGIN = REPOSITORY / "neovim"
ENABLE = f"vim.opt.runtimepath:append([[{PLUGIN}]]) vim.lsp.enable('trailblaze')"

_WIDTH, _HEIGHT = 120, 60
_LIFE_SECONDS = 60
_SCREEN = """
vim.cmd.redraw()
local rows = {}
for row = 1, vim.o.lines do
  local cells = {}
  for column = 1, vim.o.columns do cells[column] = vim.fn.screenstring(row, column) end
  rows[row] = table.concat(cells):gsub(' +$', '')
end
return table.concat(rows, '\\n')
"""


def find_neovim():
    """The path of Neovim 0.12 or newer, or None."""
    for program in filter(
        None, map(shutil.which, (REPOSITORY / ".ci/programs/nvim/bin/nvim", "nvim"))
    ):
        version = re.search(r"v(\d+)\.(\d+)", subprocess.check_output([program, "-v"], text=True))
        if tuple(map(int, version.groups())) >= (0, 12):
            return str(program)
    return None


class Neovim:
    def __init__(self, program, folder, init):
        """`init` is the user's init.lua."""
        config = Path(os.environ["XDG_CONFIG_HOME"], "nvim/init.lua")
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(f"vim.fn.chdir([[{folder}]])\n{init}")
        self._nvim = pynvim.attach("child", argv=[program, "--embed", "-n"])
        # A request that meets a hit-enter prompt is never answered.
        self._watchdog = threading.Timer(
            _LIFE_SECONDS, psutil.Process(self._nvim.call("getpid")).kill
        )
        self._watchdog.daemon = True
        self._watchdog.start()
        self._nvim.ui_attach(_WIDTH, _HEIGHT, ext_linegrid=True)
        self.until(lambda: self.value("vim.v.vim_did_enter"))

    def lua(self, code, *arguments):
        assert not self._nvim.api.get_mode()["blocking"], "Neovim is waiting for a key"
        return self._nvim.exec_lua(code, *arguments)

    def value(self, expression):
        return self.lua(f"return {expression}")

    def keys(self, keys):
        self._nvim.input(keys)
        self.until(lambda: self._nvim.api.get_mode()["blocking"] or self.value("true"))

    def open(self, path):
        """Waits for the server to attach."""
        self.lua("vim.cmd.edit({ ..., mods = { silent = true } })", str(path))
        self.until(lambda: self.value("#vim.lsp.get_clients({ bufnr = 0 })"))

    def go_to(self, text):
        assert self.lua("vim.cmd('1') return vim.fn.search('\\\\V' .. ..., 'c')", text)

    def run(self, subcommand, at=None):
        if at:
            self.go_to(at)
        self.keys(f":Trailblaze {subcommand}<CR>")

    @property
    def text(self):
        return "".join(f"{line}\n" for line in self.value("vim.fn.getline(1, '$')"))

    @property
    def screen(self):
        return self.lua(_SCREEN)

    def shows(self, pattern):
        """Waits for a line of the screen to match."""
        return self.until(lambda: re.search(pattern, self.screen, re.M), pattern)

    def asks(self, pattern):
        """Waits for a prompt on the command line."""
        self.until(lambda: re.search(pattern, self.value("vim.fn.getcmdprompt()")), pattern)

    def choose(self, pattern):
        """Answers the built-in `vim.ui.select`."""
        self.asks("Type number")
        number = self.shows(rf"^(\d+): {pattern}")[1]
        self.keys(f"{number}<CR>")

    def findings(self):
        """Of every file, as `(file name, code)`."""
        return sorted(
            (Path(self._nvim.api.buf_get_name(found["bufnr"])).name, found["code"])
            for found in self.value("vim.diagnostic.get(nil, { severity = { min = 'WARN' } })")
        )

    def quickfix(self):
        return self.value("vim.fn.getqflist()")

    def until(self, check, wanted=""):
        deadline = time.monotonic() + 20
        while not (result := check()):
            assert time.monotonic() < deadline, f"waited in vain for {wanted}\n{self.screen}"
            time.sleep(0.03)
        return result

    def quit(self):
        """As a user does, so that Neovim writes its history."""
        if self._nvim:
            self._nvim.input("<C-c><C-\\><C-n>")
            with suppress(EOFError):
                self._nvim.quit()
            self._watchdog.cancel()
            self._nvim.close()
            self._nvim = None


@pytest.fixture(scope="session")
def neovim_program():
    return find_neovim() or lacks_program("Neovim 0.12 is not installed")


@pytest.fixture
def neovim(neovim_program, tmp_path, monkeypatch):
    """Starts Neovim in a folder. Its files go under `home`, and it finds the server under test."""
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    with ExitStack() as stack:

        def start(folder, path=None, *, settings="", init=ENABLE):
            init += (
                f"\nvim.lsp.config('trailblaze', {{settings = {{trailblaze = {{{settings}}}}}}})"
            )
            editor = Neovim(neovim_program, folder, init)
            stack.callback(editor.quit)
            if path:
                editor.open(path)
            return editor

        yield start
