"""Decides when a run goes to the Trailblaze CLI, and hands it what the session knows."""

from collections.abc import Callable

from trailblaze_lsp.executor.delegation.delegate import Delegate, Steps
from trailblaze_lsp.executor.messages import ALWAYS, NEVER, CallReport, CallStarted, Status
from trailblaze_lsp.executor.outcome import Success, as_run_error
from trailblaze_lsp.executor.routing import needs_trailblaze
from trailblaze_lsp.executor.sensitive import hide_arguments
from trailblaze_lsp.executor.session import Session
from trailblaze_lsp.model.arguments import read_arguments
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.tool import open_tool
from trailblaze_lsp.syntax.nodes import to_json

_NAME = "trailblaze"


class Handover:
    """The choice is made before anything runs, since half a step cannot be run again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._scope = scope = session.scope
        self._delegate = Delegate(scope.values, scope.root, session.reporter.masker, self._agree)

    def is_due(self, calls: list[Call]) -> bool:
        if self._scope.request.delegate == ALWAYS:
            return True
        # Trailblaze would report the true host.
        if self._scope.request.delegate == NEVER or self._scope.request.host:
            return False
        scope, log = self._scope, self._session.reporter.log
        name = needs_trailblaze(calls, scope.catalog, scope.device, self._session.sources)
        if name is None:
            return False
        obstacle = self._delegate.obstacle()
        sequel = f"but {obstacle}" if obstacle else "so its CLI runs this"
        log(f"`{name}` needs Trailblaze, {sequel}")
        return obstacle is None

    def run_steps(self, path: str, text: str, first: int, last: int) -> Success:
        memory, device = self._session.memory, self._scope.device
        steps = Steps(
            path=path,
            text=text,
            first=first,
            last=last,
            classifier=device.classifier,
            driver=device.driver if device.is_driver_fixed else None,
            device=self._device,
            memory=memory.visible(),
            secrets=memory.secrets(),
            args=self._scope.request.args,
            headed=self._session.headed,
        )
        return self._reported(lambda: self._delegate.run_steps(steps))

    def run_call(self, call: Call) -> Success:
        name, session = call.name, self._session
        tool = self._scope.catalog.resolve(name) or open_tool(name, "")
        # A `runIf` has no decoded values.
        values = read_arguments(call, tool, dispatched=True).values or to_json(call.arguments)
        arguments = session.memory.fill(values or {})
        hide_arguments(tool, arguments, session.reporter.masker)
        target = self._scope.catalog.trailmap.manifest.target_id
        return self._reported(
            lambda: self._delegate.run_call(name, arguments, device=self._device, target=target)
        )

    @property
    def _device(self) -> str:
        device = self._scope.device
        return "/".join(
            filter(None, (device.platform or device.classifier, self._session.instance_id))
        )

    def _reported(self, run: Callable[[], Success]) -> Success:
        reporter, clock = self._session.reporter, self._session.clock
        started = clock.read()
        reporter.emit(CallStarted(_NAME, 0))
        try:
            success = run()
        except Exception as caught:
            problem = as_run_error(caught)
            reporter.emit(
                CallReport(_NAME, problem.status, problem.message, clock.since(started), 0)
            )
            raise problem from None
        message = success.message or ""
        reporter.emit(CallReport(_NAME, Status.PASSED, message, clock.since(started), 0))
        return success

    def _agree(self, question: str) -> bool:
        session = self._session
        session.may_pass_secrets = session.may_pass_secrets or session.reporter.confirm(question)
        return session.may_pass_secrets
