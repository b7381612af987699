"""pygls's protocol, with faster receiving and sending, and without its document store."""

import json
import logging
from contextvars import copy_context
from typing import Any

import orjson
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol

# pygls splits lines where editors do not, which corrupts edits, so we keep documents ourselves.
# Its wrapper around commands does not pass a cancellation on.
_OURS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
)


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        for method in _OURS:
            del self.fm.builtin_features[method]

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def receive(self, body: bytes) -> None:
        """A request that cannot be read gets an error, where pygls would leave it waiting."""
        try:
            # Only the standard library reads a lone surrogate.
            data = json.loads(body)
        except ValueError:
            logging.exception("cannot read a message")
            return
        try:
            message = self.structure_message(data)
        except (JsonRpcException, TypeError):
            if isinstance(data, dict) and "id" in data and "method" in data:
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            return
        if "method" not in data or self._shutdown:
            self.handle_message(message)
        elif "id" in data:
            # `handle_message` tells these apart by protocols, which costs more than most handlers.
            copy_context().run(self._handle_request, message.id, message.method, message.params)
        else:
            self._handle_notification(message.method, message.params)

    def send_plain(self, method: str, params: Any) -> None:
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    def _send_response(
        self, msg_id: str | int, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        if error is None:
            self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result})
        else:
            super()._send_response(msg_id, result, error)

    def _send_data(self, data: Any) -> None:
        try:
            body = orjson.dumps(data, default=self._serialize_message)
        except orjson.JSONEncodeError:
            # A lone surrogate, which only the standard library can escape.
            super()._send_data(data)
            return
        if self.writer:
            self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
