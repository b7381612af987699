"""How Trailblaze finds a program on Windows, and which batch calls it refuses."""

import ntpath
from collections.abc import Callable

from trailblaze_lsp.executor.outcome import FailedError

_EXTENSIONS = (".com", ".exe", ".bat", ".cmd")
_SPECIAL_TO_CMD = '%!&|<>^"\r\n'


def windows_argv(
    argv: list[str], environment: dict[str, str], is_file: Callable[[str], bool]
) -> list[str]:
    """`environment` is the child's, with upper-case names."""
    program = argv[0] if set(argv[0]) & set("/\\:.") else _search(argv[0], environment, is_file)
    resolved = [program, *argv[1:]]
    # Windows ignores trailing dots and spaces in a file name.
    if program.rstrip(". ").lower().endswith((".bat", ".cmd")):
        for index, part in enumerate(resolved):
            if special := next((c for c in part if c in _SPECIAL_TO_CMD), None):
                where = f"argument {index}" if index else "its path"
                raise FailedError(
                    f"{program} is a batch file, "
                    f"and cmd.exe would reinterpret the {special!r} in {where}; "
                    'if that is what you want, use ["cmd", "/c", ...]'
                )
    return resolved


def _search(name: str, environment: dict[str, str], is_file: Callable[[str], bool]) -> str:
    listed = (extension.strip().lower() for extension in environment.get("PATHEXT", "").split(";"))
    extensions = [extension for extension in listed if extension in _EXTENSIONS] or _EXTENSIONS
    for entry in environment.get("PATH", "").split(";"):
        folder = entry.strip().strip('"')
        if ntpath.isabs(folder) and ntpath.splitdrive(folder)[0]:
            for extension in extensions:
                if is_file(path := ntpath.join(folder, name + extension)):
                    return path
    raise FailedError(f"{name} not found on PATH")
