"""Exit codes."""

PASSED = 0
FAILED = 1
MISUSE = 2
CANNOT_RUN_HERE = 3
INTERRUPTED = 130


class UsageError(Exception):
    """The message is printed, and the command exits with `MISUSE`."""
