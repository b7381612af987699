"""The files under a folder that may be ours. A walk is dear, so its result is kept."""

import os
from collections.abc import Iterator

from trailblaze_lsp.workspace.discovery import TRAILMAPS
from trailblaze_lsp.workspace.files import is_within

PRUNED = frozenset(("build", ".gradle", ".git", "node_modules", ".trailblaze", ".claude"))

_IN_TRAILMAPS = os.sep + TRAILMAPS + os.sep


class Trees:
    def __init__(self) -> None:
        self._by_root: dict[str, list[str]] = {}

    @property
    def roots(self) -> list[str]:
        return list(self._by_root)

    def files_under(self, folder: str) -> list[str]:
        if folder in self._by_root:
            return self._by_root[folder]
        for root, paths in self._by_root.items():
            if is_within(folder, root) and PRUNED.isdisjoint(folder[len(root) :].split(os.sep)):
                return [path for path in paths if path.startswith(folder + os.sep)]
        self._by_root[folder] = scan(folder)
        return self._by_root[folder]

    def replace(self, root: str, paths: list[str]) -> set[str]:
        """Takes a newer `scan`, and returns the files that came or went."""
        before, self._by_root[root] = self._by_root.get(root, []), paths
        return set() if before == paths else set(before) ^ set(paths)


def scan(root: str) -> list[str]:
    """It touches nothing but the disk, so any thread may call it."""
    return [
        path
        for path in _walk(root)
        if path.endswith((".yaml", ".kt", ".md"))
        or (path.endswith((".ts", ".js")) and _IN_TRAILMAPS in path)
    ]


def _walk(root: str) -> Iterator[str]:
    """As Trailblaze looks for trails: links are not followed."""
    pending = [root]
    while pending:
        try:
            with os.scandir(pending.pop()) as found:
                entries = sorted((e for e in found if not e.is_symlink()), key=lambda e: e.name)
        except OSError:
            continue
        yield from (entry.path for entry in entries if entry.is_file())
        pending += [e.path for e in reversed(entries) if e.is_dir() and e.name not in PRUNED]
