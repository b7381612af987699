"""A worker's one session: when it is kept, and how it ends."""

from contextlib import suppress
from dataclasses import replace

from trailblaze_lsp.executor.cleanups import Cleanups, Pending
from trailblaze_lsp.executor.dispatcher import Dispatcher
from trailblaze_lsp.executor.history import TEARDOWN
from trailblaze_lsp.executor.messages import TeardownStarted
from trailblaze_lsp.executor.outcome import RunError
from trailblaze_lsp.executor.runners.protocol import Stop
from trailblaze_lsp.executor.scope import Scope
from trailblaze_lsp.executor.session import Session, Workbench
from trailblaze_lsp.syntax.nodes import Json


class Sessions:
    def __init__(self, bench: Workbench) -> None:
        self.current: Session | None = None
        self.is_winding_down = False
        self._bench = bench

    def open(
        self, name: str | None, scope: Scope, stop: Stop, *, fresh: bool, seed: Json = None
    ) -> Session:
        """Runs of one file on one device share a session. `seed` is a trail's `config.memory`."""
        if self.current and (fresh or not self.current.suits(name, scope)):
            self.end()
        session = self.current = self.current or Session(self._bench, name, scope)
        if seed is not None:
            session.seed_memory(seed)
        session.begin_run(scope, stop)
        return session

    def wind_down(self) -> None:
        """Runs the cleanups, then the teardown. One that fails is reported, and stops no other."""
        session = self.current
        if session is None or not session.cleanups:
            return
        cleanups = session.cleanups
        # They run after a cancelled run too.
        session.stop, session.history.section = Stop(), TEARDOWN
        session.reporter.emit(TeardownStarted())
        self.is_winding_down = True
        try:
            for call in cleanups.take():
                with suppress(RunError):
                    _dispatcher_for(call, session).by_name(call.tool, call.arguments)
            if head := cleanups.trailhead:
                with suppress(RunError):
                    _dispatcher_for(head, session).teardown(head, cleanups.outcome)
        finally:
            session.cleanups, self.is_winding_down = Cleanups(), False

    def end(self) -> None:
        try:
            self.wind_down()
        finally:
            session, self.current = self.current, None
            if session:
                session.close()


def _dispatcher_for(call: Pending, session: Session) -> Dispatcher:
    session.scope = replace(session.scope, catalog=call.catalog)
    return Dispatcher(session)
