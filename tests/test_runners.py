"""The runners and the layer above them, built from real settings files."""

import os
import sys
import threading

import pytest

from tests.support.checks import check_findings
from tests.support.commands import posix_only, py, settings_of
from tests.support.processes import eventually, is_gone, read_pids
from trailblaze_lsp.executor.exec_tool import run_exec
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import FailedError, UnsupportedError
from trailblaze_lsp.executor.runners.configured import commands_for
from trailblaze_lsp.executor.runners.helpers import run_helper, start_helper
from trailblaze_lsp.executor.runners.protocol import Call, CommandError, Stop
from trailblaze_lsp.executor.runners.view import View
from trailblaze_lsp.model.formats.runner_settings import runner_id

pytestmark = posix_only

EMULATED = "commands: {runner: emulated}"


@pytest.fixture
def shell(files, monkeypatch):
    """Gives a function that runs a shell line or an argv under those settings."""
    monkeypatch.chdir(files.root)

    def configure(settings="{}"):
        commands = commands_for(settings_of(files, settings), str(files.root))

        def run(command, **more):
            arguments = {"command" if isinstance(command, str) else "argv": command, **more}
            return run_exec(arguments, Masker(), commands, run.log.append).message

        run.log, run.commands = [], commands
        return run

    return configure


def test_run_command_is_a_line_for_the_chosen_shell(shell):
    assert shell()("echo $0 | tr a-z A-Z; echo b >&2; echo c") == "SH\nb\nc"
    with pytest.raises(
        FailedError, match=r"^Command exited with 137 \(expected 0\): kill -9 \$\$$"
    ):
        shell()("kill -9 $$")
    bash = shell("runners: {local: {type: local, shell: [bash, -c]}}")
    assert (bash("echo $0"), bash.log) == ("bash", ["runner: local"])


def test_a_program_is_found_and_started_as_java_does_it(shell, files):
    files.write("bin/plain", "echo no first line: $1").chmod(0o755)
    run, path = shell(), {"PATH": str(files.root / "bin")}
    assert run(["./plain", "a b"], workingDir="bin") == "no first line: a b"
    assert run(["sh", "-c", "plain a"], environment=path) == "no first line: a"
    with pytest.raises(FailedError, match="plain: not found on PATH"):
        run(["plain"], environment=path)
    assert shell("commands: {env: {set: {PATH: bin}}}")(["plain", "a"]) == "no first line: a"


def test_a_stop_asks_first_then_kills_orphans_and_new_sessions(shell, files):
    line = f"""
        trap 'echo asked' TERM
        (sleep 60 & echo $! >> pids)
        {sys.executable} -c 'import os, time; os.setsid(); time.sleep(60)' & echo $! >> pids
        echo $$ >> pids
        while :; do sleep 1; done
    """
    with pytest.raises(FailedError, match=r"(?s)^Command timed out after 1s: .*\nasked$"):
        shell("commands: {kill_grace_seconds: 0.3}")(line, timeoutSeconds=1)
    assert [is_gone(pid) for pid in read_pids(files.root / "pids")] == [True] * 3


def test_our_own_limits_are_no_failure(shell):
    run = shell("commands: {timeout_seconds: 1, max_capture_bytes: 5}")
    assert run("printf 12345") == "12345"
    with pytest.raises(UnsupportedError, match=r"after 5 bytes of output \(OUTPUT_CAP\)"):
        run("printf 123456")
    with pytest.raises(UnsupportedError, match="after 1 s; set `timeoutSeconds`"):
        run("sleep 60")


def test_a_caller_can_abort(shell, files):
    abort, pids = Stop(), files.root / "pids"
    threading.Thread(target=lambda: (eventually(lambda: read_pids(pids)), abort.set())).start()
    with pytest.raises(CommandError, match="ABORTED"):
        shell().commands.run(Call("echo $$ > pids; sleep 60"), abort)
    assert is_gone(*read_pids(pids))


def test_a_background_child_is_not_awaited_and_can_go_on_writing(shell, files):
    run = shell()
    assert run("(until [ -e go ]; do sleep .02; done; echo late; touch done) & echo a") == "a"
    (files.root / "go").touch()
    assert eventually((files.root / "done").exists)


def test_folders(shell, files, monkeypatch):
    (files.root / "home/a/b").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(files.root / "home"))
    for cwd in ("home/a", "~/a", files.root / "home/a"):
        run = shell(f"commands: {{cwd: {cwd}}}")
        assert (run("pwd"), run("pwd", workingDir="b")) == (
            f"{files.root}/home/a",
            f"{files.root}/home/a/b",
        )
    assert run("pwd", workingDir="/") == "/"
    with pytest.raises(FailedError, match=r"(?s)CWD_NOT_FOUND.*does not expand `~`"):
        run("pwd", workingDir="~")
    with pytest.raises(FailedError, match="CWD_NOT_A_DIRECTORY"):
        run("pwd", workingDir=str(files.root / "trailblaze-lsp.yaml"))
    assert shell("commands: {expand_home: true}")("pwd", workingDir="~") == f"{files.root}/home"
    with pytest.raises(UnsupportedError, match="CWD_NOT_FOUND"):
        shell("commands: {cwd: gone}")("pwd")
    with pytest.raises(UnsupportedError, match=r"the `cwd` .*gone is not a folder"):
        shell("commands: {cwd: gone}")("pwd", workingDir="b")


@pytest.mark.parametrize(
    ("policy", "seen"),
    [
        ("{}", "a,b,,call"),
        ("{inherit: none}", ",,,call"),
        ("{inherit: [T_A*]}", "a,,,call"),
        ("{non_interactive: true, set: {T_B: set, T_C: set}}", "a,set,cat,call"),
        ("{inherit: none, function: hooks.py:env}", "echo,,,call"),
    ],
)
def test_environment_policies(shell, files, monkeypatch, policy, seen):
    files.write("hooks.py", "def env(call): return {'T_AA': call.text.split()[0]}")
    monkeypatch.delenv("GIT_PAGER", raising=False)
    monkeypatch.setenv("T_AA", "a")
    monkeypatch.setenv("T_B", "b")
    call = Call("echo $T_AA,$T_B,$GIT_PAGER,$T_C", env={"T_C": "call"})
    assert shell(f"commands: {{env: {policy}}}").commands.run(call).text == seen + "\n"


def test_runner_folder_and_environment_are_chosen_for_each_call(shell, files):
    (files.root / "sub").mkdir()
    run = shell("""
        commands:
          runner: emulated
          overrides:
            - {match: [pwd, printenv WHO], runner: local, cwd: sub, env: {set: {WHO: me}}}
    """)
    said = [run(["pwd"]), run(["printenv", "WHO"]), run("pwd")]
    assert said == [f"{files.root}/sub", "me", "/workspace"]
    assert run.log == ["runner: local", "runner: local", "runner: emulated"]


@pytest.mark.parametrize(
    "command", [["touch", "no"], ["/usr/bin/touch", "no"], "touch yes; touch no", ["mkdir", "no"]]
)
def test_what_is_denied_does_not_run_and_is_no_failure(shell, files, command):
    run = shell("commands: {allow: [touch, /usr/bin/*], deny: [touch no]}")
    with pytest.raises(UnsupportedError, match="DENIED"):
        run(command)
    assert (run(["touch", "yes"]), (files.root / "no").exists()) == ("", False)


HOOKS = """
from dataclasses import replace
from trailblaze_lsp.executor.runners.protocol import Exit
def rewrite(call): return "too rude" if "rude" in call.text else replace(call, command=(*call.command, "please"))
def polite(call): return call.command[0] == "echo" and call.command[-1] == "please" or f"not {call.text} in {call.cwd}"
def forgets(call): pass
def throws(*call): raise KeyError("oops")
def exits(*call): raise SystemExit(1)
def number(*call): return {"A": 1}
class Parrot:
    id, cwd, count = "parrot", "/perch", 0
    def run(self, request):
        self.count += 1
        request.stdout(f"{self.count} {request.command} {request.cwd}".encode())
        return Exit(0)
class Mute(Parrot):
    def run(self, request): return 0
class Deaf(Parrot):
    def run(self, request): __import__("time").sleep(5)
class Grounded(Parrot):
    def run(self, request): return Exit(None, "no wings")
"""


def own_runner(name, more=""):
    return f"commands: {{runner: own, {more}}}\nrunners: {{own: {{type: python, factory: hooks.py:{name}}}}}"


def test_authorize_sees_the_rewritten_command_but_not_the_prefix(shell, files):
    files.write("hooks.py", HOOKS)
    run = shell("""
        commands: {runner: nice, before_run: hooks.py:rewrite, authorize: hooks.py:polite}
        runners: {nice: {type: wrapped, prefix: [nice]}}
    """)
    assert run(["echo", "tea"]) == "tea please"
    with pytest.raises(UnsupportedError, match=r"too rude \(REFUSED\)"):
        run(["echo", "rude"])
    with pytest.raises(UnsupportedError, match=rf"not ls please in {files.root} \(DENIED\)"):
        run(["ls"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("commands: {authorize: hooks.py:forgets}", "DENIED"),
        ("commands: {authorize: hooks.py:throws}", r"`authorize` raised KeyError: 'oops' \(EXTENSION_FAILED"),
        ("commands: {before_run: hooks.py:exits}", "`before_run` raised SystemExit"),
        ("commands: {before_run: hooks.py:number}", "must return a Call"),
        ("commands: {env: {function: hooks.py:throws}}", "`env` raised KeyError.*EXTENSION_FAILED"),
        ("commands: {env: {function: hooks.py:number}}", "must be text"),
        ("commands: {authorize: hooks.py:gone}", "hooks.py has no function `gone`"),
        ("commands: {authorize: gone.py:f}", "loading gone.py raised FileNotFoundError"),
        (own_runner("throws"), "hooks.py:throws raised KeyError"),
        (own_runner("number"), "no attribute 'id'"),
        (own_runner("Mute"), "must return an Exit"),
        ("commands: {runner: emulatd}", "no runner `emulatd`; did you mean `emulated`"),
        ("runners: {local: {type: wrapped, prefix: [nice]}}", "wraps itself"),
        ("runners: {local: {type: python}}", "needs `factory`"),
        ("runners: {local: {type: local, files: {}}}", "takes no `files`"),
        ("runners: {local: {type: emulated, mounts: {a: gone}}}", "gone, which is not a folder"),
        ("commands: {runner: w}\nrunners: {w: {type: wrapped, prefix: [no-such-prefix]}}", "`w` failed: Cannot run no-such-prefix"),
        ("commands: {runner: w}\nrunners: {w: {type: wrapped, prefix: [nice, --bad]}}", "nice exited with 125"),
    ],
)  # fmt: skip
def test_a_broken_set_up_runs_nothing_and_is_no_failure(shell, files, settings, message):
    files.write("hooks.py", HOOKS)
    with pytest.raises(UnsupportedError, match=message):
        shell(settings)("touch ran")
    assert not (files.root / "ran").exists()


def test_a_runner_of_ones_own_is_loaded_by_the_first_command_and_after_an_edit(shell, files):
    files.write("hooks.py", HOOKS + "open('loaded', 'w').close()")
    run = shell(own_runner("Parrot"))
    assert not (files.root / "loaded").exists()
    assert [run("hi"), run(["a"], workingDir="up")] == ["1 hi /perch", "2 ('a',) /perch/up"]
    files.write("hooks.py", HOOKS.replace("/perch", "/cage"))
    assert (run("hi"), run.log[0]) == ("1 hi /cage", "runner: parrot")
    with pytest.raises(FailedError, match=r"no wings \(SPAWN_FAILED\)"):
        shell(own_runner("Grounded"))("hi")


def test_a_runner_that_ignores_a_stop_is_left_behind(shell, files):
    files.write("hooks.py", HOOKS)
    run = shell(own_runner("Deaf", "kill_grace_seconds: 0"))
    with pytest.raises(FailedError, match="timed out"):
        run("hi", timeoutSeconds=0)
    assert "did not confirm the stop" in run.log[-1]


def test_a_prefix_gets_the_command_intact_and_stays_out_of_the_result(shell, files):
    run = shell("""
        commands: {runner: outer}
        runners:
          outer: {type: wrapped, prefix: [env, "AT={cwd}", "SAW_{env}=yes"], inner: nice}
          nice: {type: wrapped, prefix: [nice, -n, 3]}
    """)
    assert run(["printf", "%s|", "a b", "$HOME", "{cwd}"]) == "a b|$HOME|{cwd}|"
    said = run("echo $AT $SAW_K $(nice)", environment={"K": "value"})
    assert said == f"{files.root} yes {min(os.nice(0) + 3, 19)}"
    with pytest.raises(FailedError, match=r"^Command exited with 1 \(expected 0\): false$"):
        run(["false"])


def test_the_emulated_shell_sees_only_its_own_files(shell, files, monkeypatch):
    monkeypatch.setenv("OUTSIDE", "leak")
    outside = files.write("data/real.txt", "real\n")
    run = shell("""
        commands: {runner: box}
        runners: {box: {type: emulated, files: {in/a.txt: "given\\n"}, mounts: {data: data}}}
    """)
    assert (
        run("cat in/a.txt; echo b >&2; cat data/real.txt; echo kept > k; X=1; cd in")
        == "given\nb\nreal"
    )
    assert run('cat k; echo "[$X$OUTSIDE]" $PWD') == "kept\n[] /workspace"
    assert run(["cat", "a.txt"], workingDir="in") == "given"
    assert run(["echo", "$HOME;", "a  'b"]) == "$HOME; a  'b"
    assert run("if then", expectedExitCode=2).startswith("bash: ")
    with pytest.raises(FailedError, match="No such file"):
        run(f"cat {outside}")
    assert run("echo changed > data/real.txt; cat data/real.txt") == "changed"
    with pytest.raises(UnsupportedError, match="readonly"):
        shell("runners: {local: {type: emulated, mounts: {d: data}}}")("rm d/real.txt; true")
    with pytest.raises(FailedError, match="CWD_NOT_FOUND"):
        run("pwd", workingDir=str(files.root))
    assert (outside.read_text(), (files.root / "k").exists()) == ("real\n", False)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["git", "status"], "has no `git`"),
        (["/opt/bin/tool"], "has no `/opt/bin/tool`"),
        ("git status 2>/dev/null || true", "has no `git`"),
        ("p=git; $p status; true", "git: command not found"),
        ("command -v git", "has no `git`"),
        ("which git >/dev/null", "has no `git`"),
        ("/usr/bin/git status || exit 1", "has no `/usr/bin/git`"),
        ("eval 'git status' 2>&- || exit 1", "has no `git`"),
        ("sh -ec 'git status 2>&- || exit 1'", "has no `git`"),
        ("p=git; $p status 2>&-", "127"),
        ("p=git; $p status >/dev/null 2>&1 || exit 1", "git: command not found"),
        ("curl -s http://localhost/ 2>&1 | grep -q up", "no network"),
        ("echo > /dev/tcp/localhost/80", "no network"),
        (["ls", "--color=auto"], "not yet implemented"),
        ("tar -cJf a.txz . 2>/dev/null", "not supported"),
        ("diff -y /dev/null /dev/null &>/dev/null", "invalid option"),
        ("while true; do :; done", "resource limit exceeded"),
        ("seq 1 200000 | wc -l", "output truncated"),
        ("for i in 1 2 3; do seq 1 99999; done", "OUTPUT_CAP"),
    ],
)
def test_what_the_emulated_shell_cannot_do_is_neither_pass_nor_failure(shell, command, message):
    with pytest.raises(UnsupportedError, match=message):
        shell(EMULATED)(command)


@pytest.mark.parametrize(
    ("text", "command", "message"),
    [
        ("git status 2>/dev/null || exit 1", ["sh", "job"], "has no `git`"),
        ("#!/usr/bin/env python3\\nprint(1)", "chmod +x job; ./job", "has no `python3`"),
    ],
)
def test_the_emulated_shell_looks_into_a_script_file(shell, text, command, message):
    with pytest.raises(UnsupportedError, match=message):
        shell(f'runners: {{local: {{type: emulated, files: {{job: "{text}"}}}}}}')(command)


def test_a_true_failure_in_the_emulated_shell_stays_one(shell):
    run = shell(EMULATED)
    for line in (
        "cat gone 2>/dev/null",
        "command -v ls >/dev/null 2>&1 && false",
        "./gone.sh; false",
    ):
        with pytest.raises(FailedError, match="exited with 1"):
            run(line)
    assert run("echo 'a 2>/dev/null'; cat gone 2>/dev/null; true") == "a 2>/dev/null"


def test_a_program_that_a_prefix_cannot_find_is_not_found(shell):
    run = shell("commands: {runner: w}\nrunners: {w: {type: wrapped, prefix: [nice]}}")
    with pytest.raises(FailedError, match=r"Cannot run no-such-program: not found.*SPAWN_FAILED"):
        run(["no-such-program"], expectedExitCode=127)
    assert "not found" in run(["sh", "-c", "no-such-program"], expectedExitCode=127)


def test_the_emulated_shell_stops_at_a_timeout(shell):
    run = shell(EMULATED)
    with pytest.raises(FailedError, match=r"timed out after 1s: .*\nearly$"):
        run("echo early; sleep 60", timeoutSeconds=1)
    assert run.log == ["runner: emulated"]


def test_a_missing_extra_gives_its_install_command(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "bashkit", None)
    with pytest.raises(UnsupportedError, match="-m pip install bashkit"):
        shell(EMULATED)("true")


def test_the_view_is_head_and_tail(shell):
    view = shell("commands: {shown: {max_lines: 5, head_percent: 40}}").commands.view
    assert view.show("1\n2\n3\n4\n5") == "1\n2\n3\n4\n5"
    assert view.show("\n".join("123456789")) == "1\n2\n… 9 characters left out …\n7\n8\n9"
    assert View(10).show("ab" + "." * 90 + "stuvwxyz") == "ab\n… 90 characters left out …\nstuvwxyz"


def test_settings_are_checked_and_name_the_runner(files):
    assert [runner_id(settings_of(files, s)) for s in ("{}", EMULATED)] == ["local", "emulated"]
    files.write("trailblaze-lsp.yaml", "commands: {«alow»: [git], authorize: «hooks»}")
    check_findings(files, "error unknown-key: `allow`", "error invalid-value")


def test_a_helper_gives_exact_bytes_with_errors_apart():
    code = "import os; os.write(1, bytes(range(256)) * 999); os.write(2, b'e'); exit(4)"
    assert run_helper(py(code), timeout_seconds=30)[:3] == (4, bytes(range(256)) * 999, b"e")
    assert run_helper(["sleep", "60"], timeout_seconds=0.1).timed_out
    with pytest.raises(UnsupportedError, match="Cannot run no-such-helper"):
        run_helper(["no-such-helper"], timeout_seconds=30)


def test_a_long_lived_helper_talks_through_pipes():
    with start_helper(["cat"]) as helper:
        helper.stdin.write(b"ping\n")
        helper.stdin.flush()
        assert helper.stdout.readline() == b"ping\n"
        helper.end()
        assert is_gone(helper.pid)
