"""The least LSP client that can time a server: it adds no work of its own but JSON."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import orjson

COMMAND = [sys.executable, "-m", "trailblaze_lsp"]

_ITEMS = {"snippetSupport": True, "documentationFormat": ["markdown"]}


class Client:
    def __init__(self, root: Path) -> None:
        self.process = subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._count = 0
        capabilities = {"textDocument": {"completion": {"completionItem": _ITEMS}}}
        self.request("initialize", {"rootUri": root.as_uri(), "capabilities": capabilities})
        self.notify("initialized", {})

    def notify(self, method: str, params: Any, **extra: Any) -> None:
        body = orjson.dumps({"jsonrpc": "2.0", "method": method, "params": params, **extra})
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method: str, params: Any) -> Any:
        self._count += 1
        self.notify(method, params, id=self._count)
        while (message := self._receive()).get("id") != self._count:
            pass
        return message["result"]

    def open(self, path: Path, text: str) -> None:
        item = {"uri": path.as_uri(), "languageId": "", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def edit(self, path: Path, line: int, start: int, end: int, text: str) -> None:
        self._count += 1
        ends = {
            "start": {"line": line, "character": start},
            "end": {"line": line, "character": end},
        }
        document = {"uri": path.as_uri(), "version": self._count}
        changes = [{"range": ends, "text": text}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def diagnostics(self, path: Path) -> list[Any]:
        while (params := self._receive().get("params", {})).get("uri") != path.as_uri():
            pass
        return params["diagnostics"]

    def close(self) -> None:
        self.process.stdin.close()
        self.process.wait()

    def _receive(self) -> Any:
        length = int(self.process.stdout.readline().split(b":")[1])
        while self.process.stdout.readline().strip():
            pass
        return orjson.loads(self.process.stdout.read(length))
