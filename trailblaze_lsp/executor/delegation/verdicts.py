"""Reads the CLI's exit code and output. Whatever is not clearly a pass or a failure is neither."""

import re

from trailblaze_lsp.executor.outcome import FailedError, Success, UnsupportedError

_TALLY = re.compile(r"Results: (\d+) passed, (\d+) failed(?:, (\d+) skipped)?")
# The CLI prints its daemon's `❌ Error` as `→ Error`, and a missing device has that mark too.
_TOOL_FAILED = re.compile(r"^\W*(?:❌ Error|FAILED\b|(?:Error — )?Tool \S+ failed:)", re.MULTILINE)
_MISUSE = 3


def verdict_of_run(code: int, output: str) -> Success:
    """Exit 0 also stands for a trail that was skipped, and exit 1 for a JVM that crashed."""
    tallies = _TALLY.findall(output)
    passed, failed, skipped = (int(count or 0) for count in (tallies or [("",) * 3])[-1])
    if code == 0 and passed and not failed and not skipped:
        return Success("passed in the Trailblaze CLI")
    if code == 1 and failed:
        raise FailedError(f"failed in the Trailblaze CLI:\n{output}")
    if code == 0:
        reason = "skipped the trail" if skipped else "did not report a pass"
        raise UnsupportedError(f"the Trailblaze CLI {reason}:\n{output}")
    raise _could_not_run(code, output)


def verdict_of_tool(code: int, output: str) -> Success:
    """Exit 2 stands both for a tool that failed and for a device that is out of reach."""
    if code == 0:
        return Success(output)
    if code == 2 and _TOOL_FAILED.search(output):
        raise FailedError(f"failed in the Trailblaze CLI:\n{output}")
    raise _could_not_run(code, output)


def _could_not_run(code: int, output: str) -> UnsupportedError:
    what = "refused the request" if code == _MISUSE else "could not run it"
    return UnsupportedError(f"the Trailblaze CLI {what} (exit code {code}):\n{output}")
