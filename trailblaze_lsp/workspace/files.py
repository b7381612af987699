"""The disk with unsaved text on top. Every look is remembered, so that changes can be found."""

import os
import stat
from collections.abc import Iterator

from trailblaze_lsp.text.findings import Code, Finding, Span, error

MAX_MEGABYTES = 2

_PRUNED_IN_TRAILMAPS = frozenset(("node_modules", ".trailblaze", ".git"))

# None for a path that is not there.
_Stamp = tuple[int, int, int, int, int] | None


class UnreadableError(Exception):
    """The message says why, for the user."""

    @property
    def finding(self) -> Finding:
        return error(Span(0, 0), Code.UNREADABLE_FILE, str(self))


class Files:
    """Paths are absolute and normalised."""

    def __init__(self) -> None:
        self.unsaved: dict[str, str] = {}
        self._stamps: dict[str, _Stamp] = {}
        self._asked_for: set[str] = set()
        self._texts: dict[str, str] = {}
        self._listings: dict[str, dict[str, bool]] = {}

    def read(self, path: str) -> str:
        self._asked_for.add(path)
        if path in self.unsaved:
            _require_size(len(self.unsaved[path]))
            return self.unsaved[path]
        if path not in self._texts:
            stamp = self._stamp(path)
            _require_size(stamp[2] if stamp and not path.endswith(".json") else 0)
            self._texts[path] = read_text(path)
        return self._texts[path]

    def is_file(self, path: str) -> bool:
        return path in self.unsaved or stat.S_ISREG(self._mode(path))

    def is_dir(self, path: str) -> bool:
        return stat.S_ISDIR(self._mode(path))

    def entries(self, folder: str) -> dict[str, bool]:
        """Each name in the folder, and whether it is a folder itself."""
        if folder not in self._listings:
            self._stamp(folder)
            self._listings[folder] = _list(folder)
        prefix = folder + os.sep
        rests = [path[len(prefix) :] for path in self.unsaved if path.startswith(prefix)]
        return self._listings[folder] | {r.partition(os.sep)[0]: os.sep in r for r in rests}

    def walk(self, folder: str, above: tuple[_Stamp, ...] = ()) -> Iterator[str]:
        """The files under a folder of a trailmap, in a stable order. Links are followed."""
        stamp = self._stamp(folder)
        if stamp and stamp in above:
            return
        for name, is_folder in sorted(self.entries(folder).items()):
            if not is_folder:
                yield folder + os.sep + name
            elif name not in _PRUNED_IN_TRAILMAPS:
                yield from self.walk(folder + os.sep + name, (*above, stamp))

    def was_seen(self, path: str) -> bool:
        return path in self._asked_for or path in self._stamps

    def refresh(self) -> list[str]:
        """Forgets what has changed on disk since we looked, and returns those paths."""
        changed = [path for path, stamp in self._stamps.items() if _take_stamp(path) != stamp]
        for path in changed:
            del self._stamps[path]
            self._texts.pop(path, None)
            self._listings.pop(path, None)
        return changed

    def _stamp(self, path: str) -> _Stamp:
        if path not in self._stamps:
            self._stamps[path] = _take_stamp(path)
        return self._stamps[path]

    def _mode(self, path: str) -> int:
        stamp = self._stamp(path)
        return stamp[0] if stamp else 0


def read_text(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            return file.read()
    except UnicodeDecodeError:
        raise UnreadableError("this file is not UTF-8; save it as UTF-8") from None
    except (OSError, ValueError) as problem:
        reason = getattr(problem, "strerror", problem)
        raise UnreadableError(f"this file cannot be read: {reason}") from None


def normalise(path: str) -> str:
    """One spelling for a path: editors on Windows differ in the drive letter's case."""
    drive, rest = os.path.splitdrive(os.path.abspath(path))
    return drive.lower() + rest


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def _require_size(size: int) -> None:
    if size > MAX_MEGABYTES << 20:
        raise UnreadableError(f"this file is over {MAX_MEGABYTES} MB, which is more than we read")


def _list(folder: str) -> dict[str, bool]:
    try:
        with os.scandir(folder) as entries:
            # Editors leave lock files and dangling links, such as `.#tool.ts`, beside open files.
            return {e.name: e.is_dir() for e in entries if e.is_dir() or e.is_file()}
    except (OSError, ValueError):
        return {}


def _take_stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
