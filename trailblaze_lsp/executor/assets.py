"""The JavaScript that we run in QuickJS and in pages."""

from functools import cache
from pathlib import Path


@cache
def javascript(beside: str, name: str) -> str:
    return Path(beside).with_name(name).read_text(encoding="utf-8")
