"""An editor's progress bar for one run, where the editor has one."""

import uuid
from collections.abc import Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from trailblaze_lsp.server.state import Server


class Progress:
    def __init__(self, server: Server, token: types.ProgressToken | None) -> None:
        self._bar = server.work_done_progress
        self._token = token
        window = server.client_capabilities.window
        self._can_create = bool(window and window.work_done_progress)

    async def begin(self, title: str, on_cancel: Callable[[], object]) -> None:
        if self._token is None and self._can_create:
            token = uuid.uuid4().hex
            try:
                await self._bar.create_async(token)
            except JsonRpcException:
                return
            self._token = token
        if self._token is not None:
            self._bar.begin(self._token, types.WorkDoneProgressBegin(title=title, cancellable=True))
            self._bar.tokens[self._token].add_done_callback(lambda _: on_cancel())

    def report(self, message: str) -> None:
        if self._token in self._bar.tokens and self._token is not None:
            self._bar.report(self._token, types.WorkDoneProgressReport(message=message))

    def end(self, message: str) -> None:
        if self._token in self._bar.tokens and self._token is not None:
            self._bar.end(self._token, types.WorkDoneProgressEnd(message=message))
            self._bar.tokens.pop(self._token, None)
            self._token = None
