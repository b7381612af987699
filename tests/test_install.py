"""The product installed away from the checkout, as a user gets it."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.conftest import REPOSITORY
from tests.support.editor import start_editor

HOST = "trails/host/prepare.trail.yaml"


def wheel(folder):
    build = [sys.executable, "-m", "build", "--outdir", folder, REPOSITORY]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree, so that what is not yet committed is tested too."""
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "-q", folder], check=True)
    git += ["--git-dir", folder / ".git", "--work-tree", REPOSITORY]
    subprocess.run([*git, "add", "-A"], check=True, cwd=REPOSITORY)
    subprocess.run([*git, "commit", "-qm", "Snapshot"], check=True, cwd=REPOSITORY)
    return f"git+{folder.as_uri()}"


@pytest.mark.usefixtures("git")
@pytest.mark.parametrize("source", [wheel, git_url])
async def test_the_server_and_every_command_work(tmp_path, example, source):
    venv.create(tmp_path / "env")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(tmp_path / "env")}))
    install = [sys.executable, "-m", "pip", "--python", tmp_path / "env", "install", "-q"]
    subprocess.run([*install, "--no-compile", source(tmp_path / "source")], check=True)
    program = str(scripts / "trailblaze-lsp")

    def command(arguments):
        return subprocess.run(
            [program, *arguments.split()], cwd=example, capture_output=True, text=True
        )

    for arguments in (
        "check",
        "toolbox -d web --target shop",
        f"run {HOST}",
        "tool shop_describeHost",
    ):
        done = command(arguments)
        assert done.returncode == 0, done.stdout + done.stderr
    without_extra = command("run trails/web/buy-tea.trail.yaml")
    assert (without_extra.returncode, "pip install playwright" in without_extra.stdout) == (3, True)
    async with start_editor(example, command=[program, "--stdio"]) as editor:
        result = await editor.run_step(editor.open(example / HOST), "shop_describeHost")
        assert result["status"] == "passed"
