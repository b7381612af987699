"""The calls of a session, as `ctx.history` gives them."""

import time
from collections import deque
from dataclasses import dataclass, field

from trailblaze_lsp.executor.masking import REDACTED, Masker
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.syntax.nodes import Json, Node, to_json

SECTIONS = TRAILHEAD, TRAIL, TEARDOWN = "trailhead", "trail", "teardown"

# A session can last all day, and one message can hold megabytes.
_MAX_CALLS = 5_000
_MAX_MESSAGE = 2_000


@dataclass(slots=True, eq=False)
class Entry:
    name: str
    written: Node
    section: str
    parent: "Entry | None"
    # With tokens filled in; None until then.
    arguments: Json = None
    sensitive: frozenset[str] = frozenset()
    outcome: Json = None
    started: float = field(default_factory=time.time)
    ended: float | None = None

    def end(self, success: bool, masked_message: str) -> None:
        self.outcome = {"success": success, "message": masked_message[:_MAX_MESSAGE] or None}
        self.ended = time.time()


class History:
    def __init__(self) -> None:
        self.section = TRAIL
        self._entries: deque[Entry] = deque(maxlen=_MAX_CALLS)

    def start(self, name: str, written: Node, parent: Entry | None) -> Entry:
        self._entries.append(Entry(name, written, self.section, parent))
        return self._entries[-1]

    def tool_calls(self, section: str | None, masker: Masker) -> list[Json]:
        roots: list[Json] = []
        described: dict[Entry | None, Json] = {None: {"calls": roots}}
        for entry in self._entries:
            if section in (None, entry.section):
                described[entry] = _describe(entry, masker)
                parent = entry.parent if entry.parent in described else None
                described[parent]["calls"].append(described[entry])
        return roots


def _describe(entry: Entry, masker: Masker) -> Json:
    def hide(arguments: Json) -> Json:
        return {
            name: REDACTED if entry.sensitive & {name, EVERY_ARGUMENT} else masker.mask_json(value)
            for name, value in arguments.items()
        }

    written = to_json(entry.written) or {}
    return {
        "name": entry.name,
        "args": hide(written if entry.arguments is None else entry.arguments),
        "rawArgs": hide(written),
        "outcome": entry.outcome,
        "startedAt": round(entry.started * 1000),
        "endedAt": entry.ended and round(entry.ended * 1000),
        "device": None,
        "calls": [],
    }
