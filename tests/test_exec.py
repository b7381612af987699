import json

import pytest

from tests.support.fixture import trail
from tests.support.processes import is_gone, python, read_pids, sleeper
from trailblaze_lsp.executor.runners.windows import windows_argv


def run_exec(run, argv, more=""):
    return run(trail(f"- exec: {{argv: {argv}, {more}}}", "all"))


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
