"""Runs the tests that concern Windows on Windows Python under Wine."""

import os
import platform
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.conftest import REPOSITORY, lacks_program

WINDOWS = REPOSITORY / ".venv/windows"
SUITES = ("test_windows", "test_exec")

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or platform.machine() != "x86_64", reason="needs Linux on x64"
)


def test_commands_and_the_server_work_on_windows(tmp_path):
    if not shutil.which("wine") or not (WINDOWS / "installed").exists():
        lacks_program("run `.ci/install-windows`, which needs Wine and micromamba")
    env = os.environ | {
        "WINEPREFIX": str(tmp_path / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=",
    }
    report = tmp_path / "report.xml"
    command = ["wine", WINDOWS / "python/python.exe", "-m", "pytest", "-q", "-pno:cacheprovider"]
    command += [f"--junitxml=Z:{report}", *(f"tests/{suite}.py" for suite in SUITES)]
    try:
        ran = subprocess.run(
            command, cwd=REPOSITORY, env=env, input=b"", capture_output=True, timeout=280
        )
    finally:
        # This ends only what runs in our own prefix.
        subprocess.call(["wineserver", "--kill"], env=env)
        shutil.rmtree(env["WINEPREFIX"], ignore_errors=True)
    assert ran.returncode == 0, (ran.stdout + ran.stderr).decode(errors="replace")
    passed = {
        case.get("classname")
        for case in ElementTree.parse(report).iter("testcase")
        if not len(case)
    }
    assert passed == {f"tests.{suite}" for suite in SUITES}
