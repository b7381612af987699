"""The flags of `run` and `tool`."""

from argparse import ArgumentParser


def add_run_options(run: ArgumentParser, tool: ArgumentParser) -> None:
    run.add_argument("--format", choices=("text", "json", "junit"), default="text")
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
    run.add_argument("--args-file", metavar="FILE", help="a YAML or JSON map of args; --arg wins")

    tool.add_argument("--format", choices=("text", "json"), default="text")
    tool.add_argument("name", metavar="NAME", help="a tool, or the file of a scripted tool")
    tool.add_argument(
        "--args", default="{}", metavar="JSON", help="its arguments, as a JSON object"
    )
    tool.add_argument("--target", metavar="ID", help="default: the workspace's default target")

    for runner in (run, tool):
        runner.add_argument(
            "-d", "--device", help="a classifier, such as web or android-phone, or android/SERIAL"
        )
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
        runner.add_argument(
            "--delegate",
            choices=("auto", "always", "never"),
            default="auto",
            help="when to use the Trailblaze CLI; default: for what cannot run here",
        )
        runner.add_argument("--yes", action="store_true", help="agree to every yes-or-no question")
        host = runner.add_argument_group("simulating another host in ctx.host")
        host.add_argument("--host-os", choices=("macos", "windows", "linux"))
        host.add_argument("--host-arch", choices=("arm64", "x64", "other"), help="other gives null")
        host.add_argument(
            "--on-device", action="store_true", help="as on an Android device, where both are null"
        )
