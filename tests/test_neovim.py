"""Editing in real Neovim: set-up, completion, findings, fixes and rename."""

import re
import shutil
import subprocess

import pytest
import yaml

from tests.conftest import REPOSITORY
from tests.support.neovim import ENABLE, PLUGIN

pytest_plugins = ["tests.support.neovim"]

BUY = "trails/web/buy-tea.trail.yaml"
TOOLS = "trails/config/trailmaps/shop/tools"
COMPLETING = f"""{ENABLE}
vim.o.completeopt = 'menuone,noinsert'
vim.api.nvim_create_autocmd('LspAttach', {{ callback = function(event)
  vim.lsp.completion.enable(true, event.data.client_id, event.buf)
end }})
"""


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_it_completes_after_ctx_tools(neovim, example):
    editor = neovim(example, f"{TOOLS}/shop_addToCart.ts")
    editor.go_to("return")
    editor.keys("Octx.tools.<C-x><C-o>")
    names = editor.until(
        lambda: {item["abbr"] for item in editor.value("vim.fn.complete_info().items")}
    )
    assert {"web_click", "shop_dismissOffer", "account_signIn"} <= names
    assert "account_fillForm" not in names


def test_a_tool_snippet_under_run_if_parses_as_meant_at_any_shiftwidth(neovim, example):
    editor = neovim(example, BUY, init=COMPLETING)
    for width in (2, 4):
        editor.lua(f"vim.bo.shiftwidth = {width}")
        editor.go_to("then:")
        editor.lua(f"vim.fn.append('.', '{' ' * 14}- ')")
        editor.keys("jAaccount_signI<C-x><C-o>")
        editor.until(lambda: editor.value("vim.fn.pumvisible()"))
        editor.keys("<C-y>")
        editor.until(lambda: editor.value("vim.snippet.active()"))
        editor.keys("ada<Tab>")
        editor.keys("123<Esc>")
        editor.lua("vim.snippet.stop()")
        run_if = yaml.safe_load(editor.text)["trail"][1]["recording"]["web"][0]["runIf"]
        assert run_if["then"][0] == {"account_signIn": {"email": "ada", "password": "123"}}
    assert len(run_if["then"]) == 3


def test_a_run_if_error_shows_and_its_fix_applies(neovim, example):
    correct = (example / BUY).read_text()
    replace(example / BUY, "then:", "thn:")
    editor = neovim(example, BUY)
    editor.shows(r"^E +thn:")
    assert editor.findings() == [("buy-tea.trail.yaml", "runif-shape")]
    editor.go_to("thn")
    editor.keys("gra")
    editor.choose("Change to `then`")
    editor.until(lambda: not editor.findings())
    assert editor.text == correct


@pytest.mark.parametrize(
    ("path", "at", "answer", "in_prose"),
    [
        (f"{TOOLS}/shop_addToCart.ts", "shop_addToCart =", "y", "shop_buy"),
        (BUY, "shop_addToCart:", "n", "shop_addToCart"),
    ],
    ids=["from its script", "from a trail"],
)
def test_rename_moves_the_file_and_asks_once_about_prose(
    neovim, example, path, at, answer, in_prose
):
    replace(example / BUY, "packs of tea", "packs with shop_addToCart")
    replace(example / TOOLS / "shop_addToCart.ts", "Puts a", "shop_addToCart puts a")
    editor = neovim(example, path)
    editor.go_to(at)
    editor.keys("grn")
    editor.asks("New Name")
    editor.keys("<C-u>shop_buy<CR>")
    editor.shows("Also rename 2 mentions in the prose and comments of these files")
    editor.keys(answer)
    editor.shows("^Renamed")
    editor.lua("vim.cmd('silent wall')")
    trail, script = (example / BUY).read_text(), (example / TOOLS / "shop_buy.ts").read_text()
    assert "- shop_buy:" in trail and f"packs with {in_prose}" in trail
    assert "export const shop_buy " in script and f"{in_prose} puts a" in script
    assert not (example / TOOLS / "shop_addToCart.ts").exists()
    editor.until(lambda: not editor.findings())


def test_saving_a_tool_refreshes_a_trail_that_is_not_open(neovim, example):
    editor = neovim(example, f"{TOOLS}/shop_addToCart.ts", settings="validate = 'save'")
    editor.keys(":%s/const shop_addToCart/const shop_buy/<CR>")
    editor.lua("vim.wait(700)")
    assert editor.findings() == []
    editor.keys(":silent write<CR>")
    editor.until(lambda: ("buy-tea.trail.yaml", "unknown-tool") in editor.findings())


def test_fix_on_save_is_one_setting(neovim, example):
    correct = (example / BUY).read_text()
    editor = neovim(example, BUY)
    editor.keys(":%s/then:/thn:/ | silent write<CR>")
    editor.until(lambda: "thn:" in (example / BUY).read_text())
    editor.lua("vim.lsp.config('trailblaze', {settings = {trailblaze = {fix_on_save = true}}})")
    editor.keys(":%s/product:/prodct:/ | silent write<CR>")
    editor.until(lambda: (example / BUY).read_text() == correct)


def test_only_trailblaze_files_start_the_server(neovim, example, files):
    files.add("--- other/ci.yaml\na: 1\n--- other/tools/a.ts\n--- lone/a.trail.yaml\ntrial: []\n")
    (example / "app/main.ts").touch()
    editor = neovim(files.root)
    for path in ("other/ci.yaml", "other/tools/a.ts", "shop/app/main.ts"):
        editor.lua("vim.cmd.edit({ ..., mods = { silent = true } }) vim.wait(50)", path)
        assert editor.value("#vim.lsp.get_clients({ _uninitialized = true })") == 0
    editor.run("step")
    editor.shows("this buffer is not a trail or a file of a trailmap")
    editor.open("lone/a.trail.yaml")
    editor.until(lambda: ("a.trail.yaml", "unknown-key") in editor.findings())


def test_a_missing_server_and_a_bad_setting_are_named(neovim, example):
    init = f"{ENABLE} vim.lsp.config('trailblaze', {{cmd = {{'no-such-server'}}}})"
    editor = neovim(example, init=init, settings="validate = 'never', fixOnSave = true")
    editor.keys(f":silent edit {BUY}<CR>")
    editor.shows("cannot find `no-such-server`; see :help trailblaze-install")
    editor.keys(":silent checkhealth trailblaze<CR>")
    editor.shows("ERROR cannot find no-such-server")
    editor.shows("WARNING there is no setting fixOnSave")
    editor.shows('WARNING validate must be "type" or "save", not "never"')


def test_the_documented_vim_pack_lines_install_it(neovim, example, tmp_path, git):
    clone = tmp_path / "trailblaze-lsp"
    shutil.copytree(PLUGIN, clone / "neovim")
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"):
        subprocess.run(["git", *command.split()], cwd=clone, check=True)
    page = (REPOSITORY / "docs/neovim.md").read_text(encoding="utf-8")
    lines = re.search(r"```lua\n(vim\.pack\.add.*?)```", page, re.S)[1]
    agreeing = "vim.fn.confirm = function() return 1 end vim.o.cmdheight = 10\n"
    editor = neovim(example, init=agreeing + lines.replace("~/src/trailblaze-lsp", str(clone)))
    editor.open(BUY)
    editor.shows("Run this step…")
    editor.keys(":silent checkhealth trailblaze<CR>")
    editor.shows(r"OK trailblaze-lsp \d")
    editor.shows("OK Running")
    editor.keys(":help :Trailblaze-pick<CR>")
    assert editor.value("vim.fn.expand('%:p')").startswith(str(tmp_path / "home/DATA"))


def test_the_help_has_current_tags_and_every_subcommand(neovim, tmp_path):
    copy = shutil.copytree(PLUGIN / "doc", tmp_path / "doc")
    editor = neovim(tmp_path)
    editor.lua("vim.cmd.helptags(...)", str(copy))
    tags = (PLUGIN / "doc/tags").read_text()
    assert (copy / "tags").read_text() == tags, "run `:helptags neovim/doc`"
    subcommands = editor.value("vim.fn.getcompletion('Trailblaze ', 'cmdline')")
    assert sorted(subcommands) == re.findall(r"^:Trailblaze-(\w+)", tags, re.M)
