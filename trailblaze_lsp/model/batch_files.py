"""Which calls of a `.bat` or `.cmd` file Trailblaze refuses on Windows."""

from collections.abc import Sequence
from typing import NamedTuple

_SPECIAL_TO_CMD = '%!&|<>^"\r\n'


class BatchRefusal(NamedTuple):
    # The place of the offending part in `argv`; 0 is the program's own path.
    part: int
    reason: str


def batch_refusal(argv: Sequence[str]) -> BatchRefusal | None:
    """Judges the program by its spelling, so a bare name must be resolved first."""
    # Windows ignores trailing dots and spaces in a file name.
    if not argv or not argv[0].rstrip(". ").lower().endswith((".bat", ".cmd")):
        return None
    for index, part in enumerate(argv):
        if special := next((c for c in part if c in _SPECIAL_TO_CMD), None):
            where = f"argument {index}" if index else "its path"
            return BatchRefusal(
                index,
                f"{argv[0]} is a batch file, "
                f"and cmd.exe would reinterpret the {special!r} in {where}; "
                'if that is what you want, use ["cmd", "/c", ...]',
            )
    return None
