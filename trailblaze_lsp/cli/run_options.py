"""The flags of `run` and `tool`."""

from argparse import ArgumentParser


def add_run_options(run: ArgumentParser, tool: ArgumentParser) -> None:
    for runner in (run, tool):
        runner.add_argument("--format", choices=("text", "json"), default="text")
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
