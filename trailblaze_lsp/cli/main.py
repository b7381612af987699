"""Parses the command line and hands over to a command."""

import argparse
import gc
import importlib
import io
import os
import sys

from trailblaze_lsp import __version__
from trailblaze_lsp.cli import exits
from trailblaze_lsp.cli.run_options import add_run_options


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
        return commands.add_parser(name, help=summary, description=summary)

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
    check.add_argument("--format", choices=("text", "json", "github", "sarif"), default="text")
    check.add_argument("--fix", action="store_true", help="first apply the safe fixes")
    check.add_argument("--watch", action="store_true", help="check again after every change")
    check.add_argument("--strict", action="store_true", help="fail on warnings too")

    toolbox = command("toolbox", "list the tools that Trailblaze's agent sees")
    toolbox.add_argument(
        "-d", "--device", required=True, metavar="PLATFORM", help="android, ios, web or desktop"
    )
    toolbox.add_argument("--format", choices=("text", "json"), default="text")
    toolbox.add_argument("--target", metavar="ID", help="default: the workspace's default target")
    toolbox.add_argument(
        "--search", metavar="TEXT", help="only tools whose name or description has this"
    )

    typings = command("typings", "write each trailmap's TypeScript declarations")
    typings.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="default: the working directory"
    )

    add_run_options(
        command("run", "replay trails, or some of their steps"),
        command("tool", "run one tool and print its result"),
    )
    return parser
