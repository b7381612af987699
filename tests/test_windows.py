"""What only Windows can show. Elsewhere `test_wine.py` runs these on Windows Python."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.commands import py
from tests.support.editor import start_editor
from tests.support.fixture import SHOP, tool, trail
from tests.support.processes import eventually, is_gone, read_pids
from trailblaze_lsp.executor.exec_tool import run_exec
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.executor.runners.configured import commands_for
from trailblaze_lsp.executor.runners.helpers import find_program

# Elsewhere they are left out and not skipped, since they do run.
__test__ = sys.platform == "win32"


def said(**arguments):
    return run_exec(arguments, Masker(), commands_for({}, ""), print).message


@pytest.fixture
def tools(files, monkeypatch):
    """An environment whose PATH has `seed` twice, with a third in the working directory."""
    monkeypatch.chdir(files.root)
    files.write("seed.bat", "@echo from the working directory\r\n")
    files.write("My Tools/seed.bat", "@echo bat [%~1] [%~2]\r\n@echo ran> ran\r\n")
    files.write("My Tools/seed.cmd", "@echo cmd\r\n")
    files.write("later/seed.cmd", "@echo later\r\n")
    return {"Path": f'.;;"{files.root / "My Tools"}";{files.root / "later"}'}


def test_a_bare_name_goes_by_the_path_and_pathext_of_the_child(tools, files):
    assert said(argv=["seed", "a b", "c"], environment=tools) == "bat [a b] [c]"
    assert said(argv=["seed"], environment=tools | {"PathExt": ".JS;.CMD;.BAT"}) == "cmd"
    later_first = {"path": f"{files.root / 'later'};{files.root / 'My Tools'}"}
    assert said(argv=["seed"], environment=later_first) == "later"


def test_the_working_directory_is_never_searched(tools):
    with pytest.raises(FailedError, match="seed not found on PATH"):
        said(argv=["seed"])
    assert find_program("seed") is None


@pytest.mark.parametrize("argument", ["a&b", "%X%"])
def test_a_batch_call_that_cmd_would_reinterpret_does_not_start(tools, argument):
    with pytest.raises(FailedError, match=r'seed\.bat is a batch file.*\["cmd", "/c", \.\.\.\]'):
        said(argv=["seed", argument], environment=tools)
    assert not os.path.exists("ran")


def test_cmd_runs_when_asked_for():
    assert said(argv=["cmd", "/c", "echo a&echo b"]) == "a\nb"
    assert said(command='echo "a b"&exit 3', expectedExitCode=3) == '"a b"'


def test_an_exit_code_is_signed():
    assert said(argv=py("print('a'); exit(-2)"), expectedExitCode=-2) == "a"


def test_a_timeout_ends_an_orphan(files):
    pids = files.root / "pids"
    start = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid"
    parent = f"import subprocess, sys; print({start}, file=open({str(pids)!r}, 'w'))"
    code = f"import subprocess, time; subprocess.run({py(parent)!r}); time.sleep(60)"
    with pytest.raises(FailedError, match="timed out after 3s"):
        said(argv=py(code), timeoutSeconds=3)
    assert eventually(lambda: is_gone(*read_pids(pids)), seconds=5)


def test_a_temporary_file_does_not_outlive_a_killed_process(files):
    path = files.root / "temporary"
    code = (
        "from trailblaze_lsp.executor.runners.janitor import temporary_file\n"
        f"with temporary_file({str(path)!r}, ''): input()"
    )
    with subprocess.Popen(py(code), stdin=subprocess.PIPE) as process:
        assert eventually(path.exists)
        process.kill()
    assert eventually(lambda: not path.exists())


@pytest.mark.parametrize("encoded_root", [False, True])
async def test_the_server_takes_both_spellings_of_a_uri_for_one_file(files, encoded_root):
    files.root /= "My App"
    argv = json.dumps(py("print('from a command')"))
    where = tool("where", f"return ctx.host.os + ' ' + await ctx.tools.exec({{ argv: {argv} }});")
    files.add(SHOP, where, trail("- wher: {}"))
    path, script = files.path("a.trail.yaml"), files.path("trailmaps/shop/tools/where.ts")
    root, spell = (_Encoded(files.root), _plain) if encoded_root else (files.root, _encoded)
    async with start_editor(root) as editor:
        uri = editor.open(path, uri=spell(path))
        (found,) = await editor.diagnostics(uri, "unknown-tool")
        assert "did you mean `where`" in found.message
        editor.replace(uri, "wher:", "where:")
        await editor.diagnostics(uri)
        script_uri = editor.open(script, uri=spell(script))
        editor.replace(script_uri, "ctx.host.os", "'unsaved ' + ctx.host.os")
        assert "where" in await editor.complete(script_uri, "ctx.tools.")
        assert (await editor.run_step(uri, "where:"))["status"] == "passed"
        log = "\n".join(line.message for line in editor.client.log_messages)
        assert "unsaved windows from a command" in log
        assert {u for u, found in editor.client.diagnostics.items() if found} <= {uri, script_uri}


def _plain(path):
    return path.as_uri()


def _encoded(path):
    """As VS Code spells it: `file:///c%3A/My%20App`."""
    return path.as_uri().replace(path.drive, f"{path.drive[0].lower()}%3A", 1)


class _Encoded:
    def __init__(self, path):
        self.name = path.name
        self.as_uri = lambda: _encoded(path)
