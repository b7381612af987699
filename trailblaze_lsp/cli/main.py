"""Parses the command line and hands over to a command."""

import argparse
import gc
import importlib
import io
import os
import sys

from trailblaze_lsp import __version__
from trailblaze_lsp.cli import exits


def main(argv: list[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Imports and checks make many objects and few cycles, so collecting only costs them time.
    gc.disable()
    command = importlib.import_module(f"trailblaze_lsp.cli.{options.command or 'serve'}")
    try:
        code: int = command.main(options)
        sys.stdout.flush()
    except exits.UsageError as problem:
        print(f"trailblaze-lsp: {problem}", file=sys.stderr)
        return exits.MISUSE
    except KeyboardInterrupt:
        return exits.INTERRUPTED
    except BrokenPipeError:
        # The reader left early, as `head` does. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return exits.FAILED
    return code


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="trailblaze-lsp",
        description="Tooling for Trailblaze. With no command, it is the language server.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if name != "serve":
            added.add_argument("--format", choices=("text", "json"), default="text")
        return added

    for server in (
        parser,
        command("serve", "start the language server on standard input and output"),
    ):
        server.add_argument(
            "--stdio", action="store_true", help="the only transport; accepted for editors"
        )
        server.add_argument("--clientProcessId", help=argparse.SUPPRESS)

    check = command("check", "report what an editor would show for these files and folders")
    check.add_argument("paths", nargs="*", metavar="PATH", help="default: the working directory")
    check.add_argument("--strict", action="store_true", help="fail on warnings too")

    toolbox = command("toolbox", "list the tools that Trailblaze's agent sees")
    toolbox.add_argument(
        "-d", "--device", required=True, metavar="PLATFORM", help="android, ios, web or desktop"
    )
    toolbox.add_argument("--target", metavar="ID", help="default: the workspace's default target")
    toolbox.add_argument(
        "--search", metavar="TEXT", help="only tools whose name or description has this"
    )

    run = command("run", "replay trails, or some of their steps")
    run.add_argument("trails", nargs="+", metavar="TRAIL", help="a trail file, or a folder of them")
    run.add_argument("--step", type=int, metavar="N", help="only this step; the trailhead is 0")
    run.add_argument("--from", type=int, metavar="N", dest="first", help="start at this step")
    run.add_argument("--to", type=int, metavar="N", dest="last", help="stop after this step")
    run.add_argument(
        "--arg",
        action="append",
        default=[],
        metavar="K=V",
        help="a value for one of the trail's args",
    )

    tool = command("tool", "run one tool and print its result")
    tool.add_argument("name", metavar="NAME")
    tool.add_argument(
        "--args", default="{}", metavar="JSON", help="its arguments, as a JSON object"
    )
    tool.add_argument("--target", metavar="ID", help="default: the workspace's default target")

    for runner in (run, tool):
        runner.add_argument("-d", "--device", help="a classifier, such as web or android-phone")
        runner.add_argument(
            "--memory", action="append", default=[], metavar="K=V", help="store a value first"
        )
        runner.add_argument(
            "--secret",
            action="append",
            default=[],
            metavar="K[=V]",
            help="store a value that is never shown; without V, read the environment variable K",
        )
        runner.add_argument("--headed", action="store_true", help="show the browser")
    return parser
