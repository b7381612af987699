"""All that is kept of one moment's screen, for judging selectors later."""

from collections.abc import Callable
from dataclasses import dataclass, field

from trailblaze_lsp.screen.tree import IDENTITIES, ScreenNode

# Stands for a text that held a secret. It is never offered, and keeps the field present.
HIDDEN = "<redacted>"


class UnanswerableError(Exception):
    """The capture cannot tell what a selector matches. The message says why."""


@dataclass(eq=False)
class Screen:
    # What the matcher sees.
    root: ScreenNode
    # A web page as `web_*` tools see it.
    page: ScreenNode | None = None
    # Android's whole tree, which is read only when `root` has no match.
    whole: ScreenNode | None = None
    # Whether it came from uiautomator, which lacks some fields.
    is_dump: bool = False
    app_ids: tuple[str, ...] = ()
    # The browser's own counts, by `ref`, for those that take a browser to evaluate.
    counts: dict[str, int] = field(default_factory=dict)
    # What the password fields of a page hold, until that has been hidden.
    passwords: tuple[str, ...] = ()
    has_hidden_text: bool = False

    @property
    def dialect(self) -> str:
        return self.root.dialect

    def hide(self, holds_secret: Callable[[str], bool]) -> None:
        """Replaces each such text, and what password fields show."""
        nodes = [n for tree in (self.root, self.page, self.whole) if tree for n in tree.walk()]
        kind = IDENTITIES[self.dialect].kind
        texts = [
            (node, name, value)
            for node in nodes
            for name, value in node.fields.items()
            if isinstance(value, str) and name != kind
        ]
        secret = set(filter(holds_secret, {value for _, _, value in texts}))
        for node, name, value in texts:
            is_password = node.fields.get("isPassword") or node.fields.get("password")
            is_typed = name == "text" and value != node.fields.get("hintText")
            if value in secret or (is_password and is_typed):
                node.fields[name] = HIDDEN
        self.has_hidden_text |= bool(secret)
        self.counts = {ref: count for ref, count in self.counts.items() if not holds_secret(ref)}
