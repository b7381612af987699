"""What QuickJS and bun have in common: how a tool is invoked, answered and judged."""

import json
import os
import re
import time
from typing import NamedTuple, Protocol

from trailblaze_lsp.executor.outcome import DispatchError, FailedError, Success, UnsupportedError
from trailblaze_lsp.model.formats.session_settings import SessionSettings
from trailblaze_lsp.syntax.nodes import Json

OWN_FILE = "<trailblaze-lsp>"
# Each evaluates to a function. The first takes the engine's own `host` and then the others.
RUNTIME = ("runtime.js", "sdk.js", "sdk_helpers.js", "context.js", "globals.js")

_FRAME = re.compile(r" *at .*\.\w+:\d+(?::\d+)?\)?$")
_MAX_FRAMES = 20


class CrashError(FailedError):
    """A subprocess died of the script's own error."""


class Invocation(NamedTuple):
    export: str
    input: Json
    context: Json
    # The trail's outcome, to run the tool's teardown in place of its handler.
    teardown: str | None = None


class Result(NamedTuple):
    success: Success
    # Memory to commit, in order; None deletes a key.
    writes: list[tuple[str, Json]]


class Host(Protocol):
    def answer(self, kind: str, payload: Json) -> Json:
        """A `FailedError` rejects the script's promise. Any other error abandons the script."""

    def log(self, text: str) -> None: ...

    def check_stop(self) -> None:
        """Raises if the run was cancelled."""


class Engine(Protocol):
    """Module state lasts from call to call. After any error but a plain failure, close it."""

    @property
    def is_current(self) -> bool:
        """Whether its files still say what it loaded."""

    def invoke(self, invocation: Invocation, host: Host, limits: SessionSettings) -> Result: ...

    def close(self) -> None: ...


class Alarm:
    """Tells another thread that a script has held this one for too long."""

    def __init__(self) -> None:
        # The time by which QuickJS must hand back, and the limit that it comes from.
        self.due: tuple[float, float] | None = None

    def overdue(self) -> str | None:
        due = self.due
        return busy_reason(due[1]) if due and time.monotonic() > due[0] else None


def busy_reason(seconds: float) -> str:
    return (
        f"the script was stopped after computing for {seconds:g} s without a call "
        "(`scripts.busy_seconds` in trailblaze-lsp.yaml)"
    )


def timed_out(seconds: float) -> UnsupportedError:
    """Trailblaze sets no such limit, so reaching it is no failure."""
    return UnsupportedError(
        f"the script was stopped after {seconds:g} s "
        "(`scripts.timeout_seconds` in trailblaze-lsp.yaml)"
    )


def reply(host: Host, kind: str, payload: Json) -> dict[str, Json]:
    if kind == "unsupported":
        raise UnsupportedError(payload)
    try:
        return {"value": host.answer(kind, payload)}
    except FailedError as failure:
        fields = {"dispatchFailed": isinstance(failure, DispatchError), "data": failure.data}
        return {"failure": failure.message, "fields": {k: v for k, v in fields.items() if v}}


def result_of(ending: Json) -> Result:
    """Reads what `invoke` in runtime.js gives."""
    if "done" in ending:
        return Result(_success(ending["done"], ending["structured"]), ending["writes"])
    kind = DispatchError if ending.get("loading") else FailedError
    failure = kind(thrown_text(ending))
    failure.data = ending.get("data")
    raise failure


def thrown_text(ending: Json) -> str:
    """The error, with the frames that are the script's own."""
    frames = [
        frame.replace(os.getcwd() + os.sep, "")
        for frame in ending["stack"].splitlines()
        if _FRAME.match(frame) and OWN_FILE not in frame and os.path.dirname(__file__) not in frame
    ]
    return "\n".join([ending["threw"], *frames[:_MAX_FRAMES]])


def _success(text: str | None, is_structured: bool) -> Success:
    value = json.loads(text) if text and is_structured else None
    if not isinstance(value, dict) or not isinstance(value.get("content"), list):
        return Success(text, value)
    # An MCP envelope.
    parts = [
        part["text"]
        for part in value["content"]
        if isinstance(part, dict) and isinstance(part.get("text"), str)
    ]
    if value.get("isError") is True:
        failure = FailedError("\n".join(parts) or "the tool returned `isError: true`")
        failure.data = value.get("structuredContent")
        raise failure
    return Success("\n".join(parts) or None, value.get("structuredContent"))
