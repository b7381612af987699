"""One tool's QuickJS context. A script's call runs to its end before the script goes on."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass

import quickjs

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.executor.scripting import engine
from trailblaze_lsp.executor.scripting.bundle import BundledModule
from trailblaze_lsp.executor.scripting.engine import Alarm, Host, Invocation, Result
from trailblaze_lsp.model.formats.session_settings import SessionSettings
from trailblaze_lsp.model.script import SDK
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.files import Files, UnreadableError

_STACK_BYTES = 2 << 20
# The alarm, which costs the session, waits this much longer than we do between jobs.
_ALARM_MARGIN = 0.5
_OUT_OF_MEMORY = "InternalError: out of memory"


@dataclass(slots=True)
class _Run:
    host: Host
    limits: SessionSettings
    deadline: float
    # When the script last got an answer.
    resumed: float
    ending: Json = None
    # What abandoned the script.
    error: BaseException | None = None


class QuickJsEngine:
    """The binding allows callbacks or a time limit, not both, so time is watched by the `Alarm`."""

    def __init__(
        self, modules: list[BundledModule], files: Files, alarm: Alarm, memory_mb: float
    ) -> None:
        self._modules, self._files, self._alarm = modules, files, alarm
        self._run: _Run | None = None
        self._context = quickjs.Context()
        self._context.set_memory_limit(int(memory_mb * 2**20))
        self._context.set_max_stack_size(_STACK_BYTES)
        self._context.add_callable("__python", self._on_request)
        start, *parts = (
            self._evaluate(javascript(__file__, name), engine.OWN_FILE)
            for name in ("quickjs.js", "modules.js", *engine.RUNTIME)
        )
        self._command = start(SDK, modules[0].path, *parts)
        for module in modules:
            try:
                self._command(module.path, module.name, self._evaluate(module.code, module.name))
            except quickjs.JSException as problem:
                said = " ".join(str(problem).split())
                raise UnsupportedError(f"QuickJS cannot load {module.name}: {said}") from None

    @property
    def is_current(self) -> bool:
        with suppress(UnreadableError):
            return all(self._files.read(module.path) == module.text for module in self._modules)
        return False

    def invoke(self, invocation: Invocation, host: Host, limits: SessionSettings) -> Result:
        now = time.monotonic()
        run = self._run = _Run(host, limits, now + limits.timeout_seconds, now)
        self._resume(run)
        try:
            self._command(json.dumps(invocation))
            # A call that was not awaited may still have work to follow it.
            while run.error is None and self._context.execute_pending_job():
                if time.monotonic() - run.resumed > limits.busy_seconds:
                    raise UnsupportedError(engine.busy_reason(limits.busy_seconds))
        except quickjs.JSException as problem:
            stopped = UnsupportedError(f"the script was stopped: {str(problem).strip()}")
            if (said := str(problem).partition("\n")[0]) in (_OUT_OF_MEMORY, "null"):
                stopped = _out_of_memory(limits.memory_mb, said == "null")
            run.error = run.error or stopped
        finally:
            self._alarm.due = self._run = None
        if run.error:
            raise run.error
        if run.ending is None:
            raise UnsupportedError("the script waits for a promise that nothing will settle")
        if run.ending.get("isNull") or run.ending.get("threw") == _OUT_OF_MEMORY:
            raise _out_of_memory(limits.memory_mb, "isNull" in run.ending)
        return engine.result_of(run.ending)

    def close(self) -> None:
        # The context holds our callback, a cycle that Python's collector may not see.
        self._context = self._command = None

    def _on_request(self, kind: str, text: str) -> str:
        """Gives a reply as JSON, or nothing once the script is abandoned."""
        run = self._run
        if run is None or run.error:
            return ""
        try:
            if kind == "end":
                run.ending = json.loads(text)
                return ""
            if kind == "log":
                run.host.log(json.loads(text))
                return ""
            self._alarm.due = None
            if time.monotonic() > run.deadline:
                raise engine.timed_out(run.limits.timeout_seconds)
            return json.dumps(engine.reply(run.host, kind, json.loads(text)))
        except BaseException as problem:
            # The binding would turn it into an error that the script could catch.
            run.error = problem
            return ""
        finally:
            if self._alarm.due is None:
                self._resume(run)

    def _resume(self, run: _Run) -> None:
        run.resumed, seconds = time.monotonic(), run.limits.busy_seconds
        self._alarm.due = run.resumed + seconds + _ALARM_MARGIN, seconds

    def _evaluate(self, code: str, name: str) -> Json:
        return self._context.eval_bytecode(self._context.compile(code, name))


def _out_of_memory(limit_mb: float, threw_null: bool) -> UnsupportedError:
    """With no memory left for an error, QuickJS throws null, which a script can throw too."""
    other_cause = ", or threw `null`, which looks the same; throw an Error, or" * threw_null
    return UnsupportedError(
        f"the script ran out of memory at its limit of {limit_mb:g} MB{other_cause or ';'} "
        "raise `scripts.memory_mb` in trailblaze-lsp.yaml"
    )
