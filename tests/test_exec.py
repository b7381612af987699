import json
import threading
from contextlib import closing

import psutil
import pytest

from tests.support.fixture import trail
from tests.support.processes import eventually, is_gone, python, read_pids, sleeper
from trailblaze_lsp.executor.client import Worker
from trailblaze_lsp.executor.runners.windows import windows_argv
from trailblaze_lsp.model.batch_files import batch_refusal


def run_exec(run, argv, more="", **options):
    return run(trail(f"- exec: {{argv: {argv}, {more}}}", "all"), **options)


@pytest.mark.parametrize(
    ("code", "more", "output"),
    [
        (r"import os; os.write(1, b'a\r\n'); os.write(2, b'b\rc\n')", "", "a\nb\nc"),
        ("import sys; print(repr(sys.stdin.read()))", "", "''"),
        ("print('out'); exit(3)", "expectedExitCode: 3", "out"),
        (r"print('a1\nb\nc2')", r"outputFilterRegex: '\d'", "a1\nc2"),
        ("import os; print('v' + os.environ['N'] + '.2')", "environment: {N: 1}", "v[REDACTED].2"),
        ("import os; print(os.path.basename(os.getcwd()))", "workingDir: sub", "sub"),
    ],
)
def test_the_output_is_the_message(run, files, code, more, output):
    (files.root / "sub").mkdir()
    ran = run_exec(run, python(code), more)
    assert (ran.status, ran.said) == ("passed", [output])


def test_arguments_reach_the_program_untouched(run):
    argv = [*json.loads(python("import sys; print(sys.argv[1:])")), "a b", "$HOME;", "007"]
    assert run_exec(run, json.dumps(argv)).said == ["['a b', '$HOME;', '007']"]


@pytest.mark.parametrize(
    ("argv", "more", "message"),
    [
        (python("print('why'); exit(3)"), "", "Command exited with 3 (expected 0): "),
        ("[no-such-program]", "", "no-such-program"),
        (python("pass"), "workingDir: nowhere", "nowhere"),
        (python("pass"), "outputFilterRegex: '('", "not a valid regex"),
        ("[]", "", "1 or more items"),
    ],
)
def test_a_command_fails(run, argv, more, message):
    ran = run_exec(run, argv, more)
    assert (ran.status, message in ran.report.message) == ("failed", True), ran.report.message


def test_a_timeout_ends_the_whole_tree(run, files):
    ran = run_exec(run, sleeper(files.root / "pids"), "timeoutSeconds: 2")
    assert ran.report.message.startswith("Command timed out after 2s")
    assert [is_gone(pid) for pid in read_pids(files.root / "pids")] == [True, True]


@pytest.mark.parametrize("how", ["cancel", "kill"])
def test_a_command_and_an_earlier_background_child_end_with_the_worker(run, files, how):
    early, late = files.root / "early", files.root / "late"
    leaves_a_child = python(
        "import subprocess, sys;"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']);"
        f"print(child.pid, file=open({str(early)!r}, 'w'))"
    )
    with closing(Worker()) as worker:
        assert run_exec(run, leaves_a_child, using=worker).status == "passed"
        assert not is_gone(*read_pids(early))
        end = worker.stop if how == "cancel" else psutil.Process(worker._process.pid).kill
        threading.Thread(target=lambda: (eventually(lambda: read_pids(late)), end())).start()
        ran = run_exec(run, sleeper(late), using=worker)
        assert ran.status == ("cancelled" if how == "cancel" else "unsupported")
    pids = read_pids(early) + read_pids(late)
    assert len(pids) == 3 and eventually(lambda: all(map(is_gone, pids)), seconds=5)


@pytest.mark.parametrize("ending", ["", "exit(1)"])
def test_a_secret_split_across_chunks_or_by_the_shortening_never_shows(run, ending):
    code = (
        "import os, sys, time; word = sys.argv[1].encode() + os.environ['KEY'].encode()\n"
        "for byte in word: os.write(1, bytes([byte])); time.sleep(0.002)\n"
        f"os.write(1, word * 3001); {ending}"
    )
    argv = json.dumps([*json.loads(python(code)), "${pw}"])
    ran = run_exec(run, argv, "environment: {KEY: QZQZQZQZ}", secrets={"pw": "JXJXJXJXJ"})
    assert "{{pw}}[REDACTED]" in ran.said[0] and "left out" in ran.said[0]
    assert not any(part in repr(ran) for part in ("JX", "XJ", "QZ", "ZQ"))


def test_endless_output_is_unsupported_and_long_output_is_shortened(run):
    assert run_exec(run, python("while True: print('x' * 9999)")).status == "unsupported"
    (said,) = run_exec(run, python("print('a' + 'x' * 99999 + 'z')")).said
    assert (said[0], said[-1], "left out" in said, len(said) < 31_000) == ("a", "z", True, True)


WINDOWS_FILES = {r"C:\My Tools\seed.bat", r"C:\My Tools\seed.exe", r"D:\b\seed.com", r".\seed.exe"}
ENVIRONMENT = {"PATH": r'.;;"C:\My Tools";D:\b', "PATHEXT": ".JS;.BAT;.EXE"}


def test_windows_searches_path_then_pathext_and_never_the_working_folder():
    found = windows_argv(["seed", "a b"], ENVIRONMENT, WINDOWS_FILES.__contains__)
    assert found == [r"C:\My Tools\seed.bat", "a b"]
    assert windows_argv(["python3.12", "a&b"], {}, bool) == ["python3.12", "a&b"]
    with pytest.raises(ValueError, match="seed not found on PATH"):
        windows_argv(["seed"], {"PATH": "."}, WINDOWS_FILES.__contains__)


@pytest.mark.parametrize("argument", ["a&b", "%X%", 'say "hi"', "a\nb"])
def test_windows_refuses_a_batch_call_that_cmd_would_reinterpret(argument):
    with pytest.raises(ValueError, match=r'argument 1; .*\["cmd", "/c"'):
        windows_argv(["seed", argument], ENVIRONMENT, WINDOWS_FILES.__contains__)


def test_a_batch_refusal_points_at_the_offending_part():
    calls = [
        ["a.CMD", "ok", "x|y"],
        [r"C:\R&D\a.bat"],
        ["a.bat. ", "^"],
        ["a.bat", "a b"],
        ["a", "&"],
    ]
    assert [(found := batch_refusal(argv)) and found.part for argv in calls] == [
        2,
        0,
        1,
        None,
        None,
    ]
