"""How Trailblaze finds a program on Windows, and which batch calls it refuses."""

import ntpath
from collections.abc import Callable, Mapping, Sequence

from trailblaze_lsp.model.batch_files import batch_refusal

_EXTENSIONS = (".com", ".exe", ".bat", ".cmd")


def windows_argv(
    argv: Sequence[str], environment: Mapping[str, str], is_file: Callable[[str], bool]
) -> list[str]:
    """`environment` is the child's. Raises `ValueError` if the command must not start."""
    is_bare = not set(argv[0]) & set("/\\:.")
    resolved = [
        _search(argv[0], fold_names(environment), is_file) if is_bare else argv[0],
        *argv[1:],
    ]
    if refusal := batch_refusal(resolved):
        raise ValueError(refusal.reason)
    return resolved


def fold_names(environment: Mapping[str, str]) -> dict[str, str]:
    """Names are compared without case, and the later one wins."""
    return {name.upper(): value for name, value in environment.items()}


def _search(name: str, environment: dict[str, str], is_file: Callable[[str], bool]) -> str:
    listed = (extension.strip().lower() for extension in environment.get("PATHEXT", "").split(";"))
    extensions = [extension for extension in listed if extension in _EXTENSIONS] or _EXTENSIONS
    for entry in environment.get("PATH", "").split(";"):
        folder = entry.strip().strip('"')
        if ntpath.isabs(folder) and ntpath.splitdrive(folder)[0]:
            for extension in extensions:
                if is_file(path := ntpath.join(folder, name + extension)):
                    return path
    raise ValueError(f"{name} not found on PATH")
