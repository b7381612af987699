"""Writes files so that a reader, or a crash, meets either the old text or the new."""

import codecs
import os
import shutil
from contextlib import suppress
from pathlib import Path


class UnwritableError(Exception):
    """The message says why, for the user."""


def rewrite(path: str, old: str, new: str) -> None:
    """Replaces a text as `Files.read` gave it, unless the file has changed since."""
    try:
        target = Path(path).resolve()
        data = target.read_bytes()
        mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        if data != mark + old.encode():
            raise UnwritableError("it changed while we were checking it")
        if not os.access(target, os.W_OK):
            raise UnwritableError("it is read-only")
        write_atomically(str(target), mark + new.encode())
    except OSError as problem:
        raise UnwritableError(problem.strerror) from None


def write_atomically(path: str, data: bytes) -> None:
    draft = Path(path).with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(data)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
