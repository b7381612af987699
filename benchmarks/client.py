"""The least LSP client that can time a server: it adds no work of its own but JSON."""

import select
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import psutil

COMMAND = [sys.executable, "-m", "trailblaze_lsp"]

_ITEMS = {"snippetSupport": True, "documentationFormat": ["markdown"]}
_CAPABILITIES = {
    "workspace": {
        "configuration": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]},
    },
    "textDocument": {
        "completion": {"completionItem": _ITEMS},
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}
_LANGUAGES = {".yaml": "yaml", ".ts": "typescript"}


class Server(NamedTuple):
    name: str
    command: list[str]
    # By section, for `workspace/configuration`.
    settings: dict[str, Any]
    debounce_ms: int = 0


OURS = Server("trailblaze-lsp", COMMAND, {})


class Client:
    def __init__(self, root: Path, server: Server = OURS) -> None:
        self.server = server
        self.process = subprocess.Popen(
            server.command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.answers: dict[int, Any] = {}
        self._count = 0
        self._versions: dict[Path, int] = {}
        start = {"processId": None, "rootUri": root.as_uri(), "capabilities": _CAPABILITIES}
        self.request("initialize", start)
        self.notify("initialized", {})

    def notify(self, method: str, params: Any) -> None:
        self._send(method=method, params=params)

    def ask(self, method: str, params: Any) -> int:
        """The key that the answer will have in `answers`."""
        self._count += 1
        self._send(id=self._count, method=method, params=params)
        return self._count

    def answer(self, key: int) -> Any:
        while key not in self.answers:
            self._receive()
        message = self.answers.pop(key)
        assert "result" in message, message
        return message["result"]

    def request(self, method: str, params: Any) -> Any:
        return self.answer(self.ask(method, params))

    def open(self, path: Path, text: str) -> None:
        self._versions[path] = 0
        item = {"uri": path.as_uri(), "languageId": _LANGUAGES[path.suffix], "version": 0}
        self.notify("textDocument/didOpen", {"textDocument": item | {"text": text}})

    def edit(self, path: Path, start: Any, end: Any, text: str) -> None:
        self._versions[path] += 1
        document = {"uri": path.as_uri(), "version": self._versions[path]}
        changes = [{"range": {"start": start, "end": end}, "text": text}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def diagnostics(self, path: Path) -> list[Any]:
        """The next that are published for an open file, but for those of an older version."""
        uri, version = path.as_uri(), self._versions[path]
        while True:
            message = self._receive()
            if message.get("method") == "textDocument/publishDiagnostics":
                params = message["params"]
                if params["uri"] == uri and params.get("version", version) == version:
                    return params["diagnostics"]

    def idle(self, seconds: float) -> None:
        """Reads meanwhile, as an editor does, so that the server never waits on a full pipe."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if select.select([self.process.stdout], [], [], left)[0]:
                self._receive()

    def megabytes(self) -> float:
        """Resident, with its child processes."""
        top = psutil.Process(self.process.pid)
        return sum(each.memory_info().rss for each in (top, *top.children(recursive=True))) / 1e6

    def close(self) -> None:
        self.process.communicate()

    def _send(self, **message: Any) -> None:
        body = orjson.dumps({"jsonrpc": "2.0", **message})
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> Any:
        length = int(self.process.stdout.readline().split(b":")[1])
        while self.process.stdout.readline().strip():
            pass
        message = orjson.loads(self.process.stdout.read(length))
        if "method" not in message:
            self.answers[message["id"]] = message
        elif message["method"] == "workspace/configuration":
            items, settings = message["params"]["items"], self.server.settings
            self._send(id=message["id"], result=[settings.get(i["section"], {}) for i in items])
        elif "id" in message:
            self._send(id=message["id"], result=None)
        return message
