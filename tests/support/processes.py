"""Real processes, for tests of commands and of stopping them."""

import json
import subprocess
import sys
import time

import psutil

COMMAND = [sys.executable, "-m", "trailblaze_lsp"]


def cli(*arguments, cwd, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120, **options)


def python(code):
    """An `argv` for `exec`, as YAML or TypeScript."""
    return json.dumps([sys.executable, "-c", code])


def sleeper(pid_file):
    """An `argv` that starts a child, writes both their ids, and waits."""
    return python(
        "import os, subprocess, sys, time, pathlib;"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']);"
        f"pathlib.Path({str(pid_file)!r}).write_text('%d %d' % (os.getpid(), child.pid));"
        "time.sleep(60)"
    )


def read_pids(pid_file):
    return [int(pid) for pid in pid_file.read_text().split()] if pid_file.exists() else []


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result
