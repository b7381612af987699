"""One script's bun process. It runs `runtime: subprocess` tools, and what we cannot bundle."""

import json
import os
import queue
import subprocess
import threading
import time
from contextlib import suppress

from trailblaze_lsp.executor.outcome import DispatchError, UnsupportedError
from trailblaze_lsp.executor.runners.helpers import find_program, start_helper
from trailblaze_lsp.executor.scripting import engine
from trailblaze_lsp.executor.scripting.engine import CrashError, Host, Invocation, Result
from trailblaze_lsp.model.formats.session_settings import SessionSettings
from trailblaze_lsp.model.script import SDK
from trailblaze_lsp.model.tool import Implementation
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.files import Files, UnreadableError, normalise

# As Trailblaze allows.
_START_SECONDS = 60
_POLL_SECONDS = 0.1
_ENDED = ("exit", None)


def find_bun(program: str, root: str, reason: str) -> str:
    path = os.path.join(root, os.path.expanduser(program))
    if found := find_program(path if os.path.dirname(program) else program):
        return found
    raise UnsupportedError(
        f"{reason}, so it needs bun, and `{program}` was not found; run `npm install -g bun`"
    )


class BunEngine:
    """Our messages are lines that start with a mark. All else that it prints is the script's."""

    def __init__(
        self, bun: str, tool: Implementation, context: Json, files: Files, host: Host
    ) -> None:
        self._files = files
        self._mark = os.urandom(8).hex()
        # Bounded, so that a script which prints without end waits for us.
        self._messages: queue.Queue[tuple[str, Json]] = queue.Queue(1000)
        self._is_closed = False
        self._crash: str | None = None
        self._process = start_helper(
            [bun, "--no-install", os.path.join(os.path.dirname(__file__), "bun.js")],
            env=_environment(tool, context),
            stderr=subprocess.STDOUT,
        )
        threading.Thread(target=self._read, daemon=True).start()
        self._send(
            {
                "mark": self._mark,
                "sdkName": SDK,
                "parts": engine.RUNTIME,
                "entry": tool.path,
                "isSubprocess": tool.subprocess,
                "unsaved": self._unsaved(),
            }
        )
        try:
            loaded = self._pump(host, _START_SECONDS)
            if "threw" in loaded:
                engine.result_of(loaded)
        except BaseException as problem:
            self.close()
            if isinstance(problem, CrashError):
                raise DispatchError(problem.message) from None
            raise
        self._texts = {path: self._text(path) for path in loaded["files"]}

    @property
    def is_current(self) -> bool:
        """A process that ended between two calls is not replaced until a call has told of it."""
        return not self._is_closed and all(
            self._text(path) == text for path, text in self._texts.items()
        )

    def invoke(self, invocation: Invocation, host: Host, limits: SessionSettings) -> Result:
        self._send({"invoke": invocation})
        return engine.result_of(self._pump(host, limits.timeout_seconds))

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._process.end()

    def _pump(self, host: Host, seconds: float) -> Json:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            host.check_stop()
            # A nested call may have been the one to learn of it.
            if self._crash:
                raise CrashError(self._crash)
            try:
                kind, payload = self._messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if self._process.poll() is None:
                    continue
                kind, payload = _ENDED
            if kind == "end":
                return payload
            if kind == "exit":
                self.close()
                raise UnsupportedError(f"bun exited with code {self._process.returncode}")
            if kind == "crash":
                self._crash = engine.thrown_text(payload)
                self.close()
            elif kind == "log":
                host.log(payload)
            else:
                self._send({"reply": engine.reply(host, kind, payload)})
        raise engine.timed_out(seconds)

    def _read(self) -> None:
        assert self._process.stdout
        printed = ""
        for line in self._process.stdout:
            text, mark, message = line.decode(errors="replace").partition(self._mark)
            printed += text
            decoded = _decode(message) if mark else None
            # Half a line may end in half a secret.
            if printed and (decoded is None or decoded[0] == "end"):
                self._put(("log", printed.rstrip("\r\n")))
                printed = ""
            if decoded:
                self._put(decoded)
        self._put(_ENDED)

    def _put(self, message: tuple[str, Json]) -> None:
        while not self._is_closed:
            with suppress(queue.Full):
                return self._messages.put(message, timeout=_POLL_SECONDS)
        return None

    def _send(self, message: Json) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _unsaved(self) -> dict[str, str]:
        """By the paths that bun knows them under."""
        return {os.path.realpath(path): text for path, text in self._files.unsaved.items()}

    def _text(self, path: str) -> str | None:
        try:
            return self._unsaved().get(path) or self._files.read(normalise(path))
        except UnreadableError:
            return None


def _decode(message: str) -> tuple[str, Json]:
    try:
        kind, payload = json.loads(message)
    except ValueError:
        return "unsupported", "the script's own output got in the way of bun's answer"
    return kind, payload


def _environment(tool: Implementation, context: Json) -> dict[str, str]:
    device = context["device"]
    facts = {
        "DEVICE_PLATFORM": device["platform"].upper(),
        "DEVICE_DRIVER": device["driver"],
        "DEVICE_WIDTH_PX": device.get("widthPixels"),
        "DEVICE_HEIGHT_PX": device.get("heightPixels"),
        "SESSION_ID": context["sessionId"],
        "TOOLSET_FILE": tool.path,
    }
    return {f"TRAILBLAZE_{name}": str(value) for name, value in facts.items() if value is not None}
