"""Adds a warning for each selector that only its call's `ref` saved in the last run."""

from trailblaze_lsp.executor.log_lines import stale_message
from trailblaze_lsp.server.diagnostics import Diagnostics
from trailblaze_lsp.server.documents import Document
from trailblaze_lsp.server.screen_store import ScreenStore
from trailblaze_lsp.server.state import Server
from trailblaze_lsp.text.findings import Code, Finding, warning


class ScreenDiagnostics(Diagnostics):
    def __init__(self, server: Server, store: ScreenStore) -> None:
        super().__init__(server)
        self._store = store

    def findings(self, document: Document) -> list[Finding]:
        return [*super().findings(document), *self.stale_selectors(document).values()]

    def stale_selectors(self, document: Document) -> dict[int, Finding]:
        """By the offset of the call's name. Each lasts until its selector is changed."""
        path, found = document.path or "", {}
        for anchor, placed in self._store.of(path, document.text).misses.items():
            if placed and placed.miss.is_saved:
                from trailblaze_lsp.ide.selectors.fixes import site_of_argument

                site = site_of_argument(self._project, path, anchor, placed.miss.argument)
                key = site and site.selector and site.selector.key
                if site and key and site.value_of(site.selector) in (None, placed.miss.target):
                    found[anchor] = warning(
                        key.span, Code.STALE_SELECTOR, stale_message(placed.miss)
                    )
        return found
