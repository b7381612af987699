"""One tool's QuickJS context, and the pump that carries its calls out and their results back."""

import json
import re
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import quickjs

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.outcome import DispatchError, FailedError, Success, UnsupportedError
from trailblaze_lsp.executor.scripting.bundle import BundledModule
from trailblaze_lsp.model.script import SDK
from trailblaze_lsp.syntax.nodes import Json

# Trailblaze sets neither limit, so reaching one is no failure.
TIME_LIMIT_SECONDS = 600
MEMORY_LIMIT_BYTES = 512 << 20

_OWN_FILE = "<trailblaze-lsp>"
_RUNTIME = ("runtime.js", "sdk.js", "modules.js", "context.js")
_FRAME = re.compile(r" *at .*:\d+:\d+\)?")
_OUR_LIMITS = ("InternalError: out of memory", "InternalError: interrupted")


class Bridge(NamedTuple):
    call: Callable[[str, Json], Success]
    log: Callable[[str], None]


class Result(NamedTuple):
    success: Success
    # Memory to commit, in order; None deletes a key.
    writes: list[tuple[str, Json]]


class Engine:
    """Module state lasts from call to call. After an `UnsupportedError`, discard it."""

    def __init__(self, modules: list[BundledModule]) -> None:
        self.modules = modules
        self._context = quickjs.Context()
        self._context.set_memory_limit(MEMORY_LIMIT_BYTES)
        self._context.set_max_stack_size(2 << 20)
        self._context.set_time_limit(TIME_LIMIT_SECONDS)
        runtime, *parts = (
            self._evaluate(javascript(__file__, name), _OWN_FILE) for name in _RUNTIME
        )
        self._command = runtime(SDK, *parts)
        for module in modules:
            try:
                self._command(
                    "define", module.path, module.name, self._evaluate(module.code, module.name)
                )
            except quickjs.JSException as problem:
                said = " ".join(str(problem).split())
                raise UnsupportedError(f"QuickJS cannot load {module.name}: {said}") from None

    def invoke(self, export: str, arguments: Json, context: Json, bridge: Bridge) -> Result:
        request = {
            "path": self.modules[0].path,
            "name": export,
            "input": arguments,
            "context": context,
        }
        try:
            self._command("invoke", json.dumps(request))
            ending = self._pump(bridge)
        except quickjs.JSException as problem:
            raise UnsupportedError(f"the script was stopped: {str(problem).strip()}") from None
        if "done" in ending:
            return Result(_success(ending["done"], ending["structured"]), ending["writes"])
        if ending["threw"].startswith(_OUR_LIMITS):
            raise UnsupportedError(f"the script was stopped: {ending['threw']}")
        frames = [
            f for f in (ending["stack"] or "").split("\n") if _FRAME.match(f) and _OWN_FILE not in f
        ]
        raise (DispatchError if "loading" in ending else FailedError)(
            "\n".join([ending["threw"], *frames[:20]])
        )

    def _pump(self, bridge: Bridge) -> Json:
        """Runs until nothing is left to do: a call that was not awaited still happens."""
        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        ending, messages = None, deque[Json]()
        while True:
            while self._context.execute_pending_job():
                if time.monotonic() > deadline:
                    raise UnsupportedError(f"the script was stopped after {TIME_LIMIT_SECONDS} s")
            messages += json.loads(self._command("take"))
            if not messages:
                break
            message = messages.popleft()
            if "unsupported" in message:
                raise UnsupportedError(
                    f"{message['unsupported']} is not available in this executor"
                )
            if "log" in message:
                bridge.log(message["log"])
            elif "call" in message:
                self._command(
                    "settle", json.dumps({"id": message["id"]} | _answer(message, bridge))
                )
            else:
                ending = message
        if ending is None:
            raise UnsupportedError("the script waits for a promise that nothing will settle")
        return ending

    def _evaluate(self, code: str, name: str) -> Json:
        return self._context.eval_bytecode(self._context.compile(code, name))


def _answer(message: Json, bridge: Bridge) -> dict[str, Json]:
    try:
        text, structured = bridge.call(message["call"], message.get("args"))
    except FailedError as failure:
        return {"failure": failure.message, "dispatchFailed": isinstance(failure, DispatchError)}
    return {"value": text if structured is None else structured}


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
        raise FailedError("\n".join(parts) or "the tool returned `isError: true`")
    return Success("\n".join(parts) or None, value.get("structuredContent"))
