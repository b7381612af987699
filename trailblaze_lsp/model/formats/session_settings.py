"""The keys of `trailblaze-lsp.yaml` that set up the executor's sessions."""

from collections.abc import Mapping
from typing import NamedTuple

from trailblaze_lsp.model.formats.parts import FLAG, TEXT, Fields, map_of, nullable, record
from trailblaze_lsp.model.shape import Shape
from trailblaze_lsp.syntax.nodes import Json

_AMOUNT = Shape(("number",), limits={"exclusiveMinimum": 0, "maximum": 1_000_000})
_SESSIONS: Fields = {
    "idle_minutes": (_AMOUNT, "How long an editor keeps a session that is not used. Default 15."),
    "screenshots": (FLAG, "Whether a failure saves a screenshot. Default true."),
    "full_web_waits": (
        FLAG,
        "Whether to wait out each window after a web call, even on an idle page. Default false.",
    ),
}
_SCRIPTS: Fields = {
    "timeout_seconds": (_AMOUNT, "How long one call of a scripted tool may take. Default 600."),
    "busy_seconds": (_AMOUNT, "How long a script may compute without a call. Default 30."),
    "memory_mb": (_AMOUNT, "The memory that one scripted tool may use in QuickJS. Default 512."),
    "bun": (TEXT, "The bun program: a name on PATH, or a path from this file. Default `bun`."),
    "host_functions": (
        map_of(TEXT),
        "By name, the Python function behind `ctx.host.<name>()`, as `file.py:function`.",
    ),
}

FIELDS: Fields = {
    "sessions": (nullable(record(_SESSIONS, strict=True)), "How runs and their sessions behave."),
    "scripts": (nullable(record(_SCRIPTS, strict=True)), "How scripted tools run."),
}


class SessionSettings(NamedTuple):
    idle_minutes: float = 15
    screenshots: bool = True
    full_web_waits: bool = False
    timeout_seconds: float = 600
    busy_seconds: float = 30
    memory_mb: float = 512
    bun: str = "bun"
    host_functions: Mapping[str, str] = {}


def read_session_settings(values: Mapping[str, Json]) -> SessionSettings:
    return SessionSettings(**(values.get("sessions") or {}), **(values.get("scripts") or {}))
