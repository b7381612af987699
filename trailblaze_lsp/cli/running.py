"""What `run` and `tool` share: their flags, their questions and their exit codes."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable

from trailblaze_lsp.cli import exits
from trailblaze_lsp.cli.run_display import Display
from trailblaze_lsp.executor.log_lines import printable
from trailblaze_lsp.executor.messages import NO, YES, Question, Report, Status
from trailblaze_lsp.syntax.nodes import Json


def request_fields(options: Namespace) -> dict[str, Json]:
    return {
        "cwd": os.getcwd(),
        "device": options.device,
        "memory": pairs(options.memory, "--memory"),
        "secrets": dict(map(_secret, options.secret)),
        "headed": options.headed,
        "host": _host(options),
        "delegate": options.delegate,
        "is_last": True,
    }


def pairs(given: list[str], flag: str) -> dict[str, str]:
    if any("=" not in pair[1:] for pair in given):
        raise exits.UsageError(f"{flag} takes KEY=VALUE")
    return dict(pair.split("=", 1) for pair in given)


def exit_code(reports: list[Report]) -> int:
    statuses = {report.status for report in reports}
    if any(report.misuse for report in reports):
        return exits.MISUSE
    if Status.FAILED in statuses:
        return exits.FAILED
    return exits.PASSED if statuses <= {Status.PASSED, Status.SKIPPED} else exits.CANNOT_RUN_HERE


def asker(options: Namespace, display: Display) -> Callable[[Question], str | None]:
    """With no terminal, a question has no answer."""

    def ask(question: Question) -> str | None:
        if options.yes and question.options == (YES, NO):
            return YES
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            return None
        numbered = {str(n): option for n, option in enumerate(question.options, 1)}
        lines = [question.text, *(f"  {n}. {option}" for n, option in numbered.items()), "Number: "]
        with display.paused():
            print(printable("\n".join(lines)), end="", file=sys.stderr, flush=True)
            return numbered.get(sys.stdin.readline().strip())

    return ask


def _host(options: Namespace) -> dict[str, str | None]:
    given = {"os": options.host_os, "arch": options.host_arch}
    if not options.on_device:
        return {name: None if value == "other" else value for name, value in given.items() if value}
    if any(given.values()):
        raise exits.UsageError("--on-device cannot go with --host-os or --host-arch")
    return dict.fromkeys(given)


def _secret(given: str) -> tuple[str, str]:
    key, has_value, value = given.partition("=")
    if not key or not (has_value or key in os.environ):
        # The key is not repeated: it may be the secret itself, given without a name.
        raise exits.UsageError(
            "--secret takes KEY=VALUE, or the name of an environment variable that is set"
        )
    return key, value if has_value else os.environ[key]
