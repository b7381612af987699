"""A stand-in for the Trailblaze CLI. It logs each request, and acts on the names of the calls."""

import argparse
import json
import os
import sys
import time
from pathlib import Path

import yaml


class FakeTrailblaze:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.program = folder / "trailblaze"
        self.program.write_text(
            f'#!/bin/sh\nexec "{sys.executable}" "{__file__}" "{folder}" "$@"\n'
        )
        self.program.chmod(0o755)

    @property
    def requests(self):
        log = self.folder / "log"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    def answer(self, code, output):
        """Replaces its own judgement."""
        (self.folder / "answer").write_text(json.dumps([code, output]))

    def forget(self, flag):
        (self.folder / flag).touch()


def main(folder, arguments):
    for flag in arguments:
        if flag.startswith("--") and (folder / flag).exists():
            return 3, f"Unknown option: '{flag}'"
    request = vars(_parser().parse_args(arguments))
    request |= {"cwd": os.getcwd(), "pid": os.getpid(), "argv": arguments}
    request["self_heal"] = os.environ.get("TRAILBLAZE_SELF_HEAL_ENABLED")
    if request["verb"] == "run":
        request["text"] = Path(request["file"]).read_text(encoding="utf-8")
    with (folder / "log").open("a") as log:
        print(json.dumps(request), file=log)
    if (folder / "answer").exists():
        return json.loads((folder / "answer").read_text())
    text = request.get("text") or request["yaml"]
    if "hang" in text:
        time.sleep(60)
    if request["verb"] == "tool":
        ((name, _),) = yaml.safe_load(text)[0].items()
        if "missing" in text:
            return 2, f"→ Error — Tool {name} failed: no such element"
        return 0, f"→ Executed — {name}"
    if "skip:" in text:
        return 0, "Results: 0 passed, 0 failed, 1 skipped"
    if "missing" in text:
        return 1, "no such element\nResults: 0 passed, 1 failed, 0 skipped"
    return 0, "Results: 1 passed, 0 failed, 0 skipped"


def _parser():
    parser = argparse.ArgumentParser()
    verbs = parser.add_subparsers(dest="verb")
    run, tool = verbs.add_parser("run"), verbs.add_parser("tool")
    run.add_argument("file")
    for flag in ("memory", "secret", "arg"):
        run.add_argument(f"--{flag}", action="append", default=[])
    for flag in ("save-recording", "report", "capture-video", "headless", "daemon"):
        run.add_argument(f"--no-{flag}", action="store_true")
    for flag in ("--device-classifier", "--driver"):
        run.add_argument(flag)
    run.add_argument("--use-recorded-steps", action="store_true")
    for flag in ("--yaml", "--target", "-s"):
        tool.add_argument(flag)
    tool.add_argument("--no-screenshots", action="store_true")
    for verb in (run, tool):
        verb.add_argument("-d", "--device", required=True)
    return parser


if __name__ == "__main__":
    code, output = main(Path(sys.argv[1]), sys.argv[2:])
    print(output)
    sys.exit(code)
