"""What is to run when a trail ends: registered cleanups, then the trailhead's teardown."""

from dataclasses import dataclass, field

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.outcome import FailedError, Success
from trailblaze_lsp.syntax.nodes import Json

REGISTER_CLEANUP = "trailblaze_registerCleanup"


@dataclass(frozen=True)
class Pending:
    tool: str
    arguments: dict[str, Json]
    # A later run in the session may be of another trailmap's tool.
    catalog: Catalog = field(compare=False)


class Cleanups:
    def __init__(self) -> None:
        # The trailhead's call, once it has started, if its tool has a teardown.
        self.trailhead: Pending | None = None
        # How the last run ended, in the words of `trailRun.outcome`.
        self.outcome = "passed"
        self._calls: list[Pending] = []

    def __bool__(self) -> bool:
        return bool(self._calls or self.trailhead)

    def register(self, arguments: dict[str, Json], catalog: Catalog) -> Success:
        """Adds all of a list of calls, or none of it."""
        given = arguments.get("calls") or [arguments]
        calls = [Pending(call.get("tool", ""), call.get("args") or {}, catalog) for call in given]
        for name in (call.tool for call in calls):
            is_known = catalog.resolve(name) or catalog.gap or name in catalog.trailmap.typed
            if not is_known:
                raise FailedError(f"cannot add the cleanup: {catalog.explain_missing(name)}")
        self._calls[:0] = calls
        return Success(f"Will run {', '.join(call.tool for call in calls)} when the trail ends")

    def take(self) -> list[Pending]:
        """Newest first. A repeated call runs at its last turn, to restore the oldest state."""
        calls, self._calls = self._calls, []
        return [call for index, call in enumerate(calls) if call not in calls[index + 1 :]]
