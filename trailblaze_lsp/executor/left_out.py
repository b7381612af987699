"""What memory lacks when a run leaves out calls that would come before it."""

from functools import cached_property

from trailblaze_lsp.executor import plan
from trailblaze_lsp.executor.log_lines import step_name
from trailblaze_lsp.executor.reach import reach_of
from trailblaze_lsp.executor.session import Session
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.trail import PlacedStep


class LeftOut:
    def __init__(self, session: Session, steps: list[PlacedStep]) -> None:
        self._session = session
        self._steps = [placed for placed in steps if placed.number not in session.passed_steps]

    def advice_for(self, key: str) -> str | None:
        """None unless one of the steps would store the key."""
        if (number := self._stores.get(key)) is None:
            return None
        return (
            f"this reads `{key}`, which {step_name(number)} stores; "
            "run that first, or give the value as memory"
        )

    def foresee(self, calls: list[Call]) -> list[str]:
        """Advice for each such key that the calls or their scripts are written to read."""
        session = self._session
        reach = reach_of(calls if self._steps else [], session.scope.catalog, session.sources)
        known = {*reach.writes, *session.memory.keys()}
        return list(filter(None, (self.advice_for(k) for k in reach.reads if k not in known)))

    @cached_property
    def _stores(self) -> dict[str, int]:
        scope, sources = self._session.scope, self._session.sources
        recorded = {p.number: plan.recorded_calls([p], scope.device) for p in self._steps}
        return {
            key: number
            for number, calls in recorded.items()
            for key in reach_of(calls, scope.catalog, sources).writes
        }
