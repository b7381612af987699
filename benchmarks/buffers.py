"""Open files, and what is typed in them. Any server can be probed through these."""

import itertools
import re
from pathlib import Path
from typing import Any

from benchmarks.client import Client
from benchmarks.timing import timed

# Numbers the keystrokes, so that no server sees a text twice.
_SERIAL = itertools.count()


def position(text: str, offset: int) -> dict[str, int]:
    line = text.count("\n", 0, offset)
    return {"line": line, "character": offset - text.rfind("\n", 0, offset) - 1}


class Buffer:
    """An open file with one stretch that is typed over, at first the group `over` of `found`."""

    def __init__(self, client: Client, path: Path, pattern: str) -> None:
        self.client, self.path, self.text = client, path, path.read_text("utf-8")
        matches = list(re.finditer(pattern, self.text))
        self.found = matches[len(matches) // 2]
        self._start, self.cursor = (position(self.text, at) for at in self.found.span("over"))
        client.open(path, self.text)

    def type(self, text: str) -> None:
        self.client.edit(self.path, self._start, self.cursor, text)
        lines, column = position(text, len(text)).values()
        column += 0 if lines else self._start["character"]
        self.cursor = {"line": self._start["line"] + lines, "character": column}

    def restore(self) -> None:
        self.type(self.found["over"])

    def request(self, method: str, **params: Any) -> Any:
        document = {"uri": self.path.as_uri()}
        return self.client.request(f"textDocument/{method}", {"textDocument": document, **params})


class _Calls(Buffer):
    """Typed in on new lines above the middle call, which is one of `tool`."""

    @property
    def tool(self) -> str:
        return self.found["tool"]

    @property
    def at_tool(self) -> dict[str, int]:
        at = position(self.text, self.found.start("tool") + 1)
        return at | {"line": at["line"] + self.cursor["line"] - self._start["line"]}

    def type_lines(self, *lines: str) -> None:
        self.type("".join(f"\n{self.found['indent']}{line}" for line in lines))

    def hover(self) -> float:
        at = self.at_tool
        elapsed, answer = timed(lambda: self.request("hover", position=at))
        assert self.tool in answer["contents"]["value"], answer
        return elapsed

    def _complete(self, wanted: str, *lines: str) -> float:
        def complete() -> Any:
            self.type_lines(*lines)
            return self.request("completion", position=self.cursor)

        elapsed, answer = timed(complete)
        labels = {item["label"] for item in answer["items"]}
        assert {self.tool, wanted} <= labels, labels
        return elapsed


class Trail(_Calls):
    def __init__(self, client: Client, path: Path) -> None:
        call = r" web:(?P<over>)\n(?P<indent> +)- (?P<tool>web_click|web_navigate):"
        super().__init__(client, path, call)

    def type_comment(self) -> float:
        elapsed, found = self._diagnose(f"# {next(_SERIAL)}")
        assert not found, found
        return elapsed

    def type_slip(self) -> float:
        """Only an answer to this very keystroke can name its slip."""
        name = f"{self.tool}{next(_SERIAL)}"
        elapsed, found = self._diagnose(f"- {name}: {{}}")
        assert len(found) == 1 and name in found[0]["message"], found
        return elapsed

    def complete(self) -> float:
        return self._complete("web_type", f"# {next(_SERIAL)}", "- web_")

    def _diagnose(self, line: str) -> tuple[float, list[Any]]:
        """The time less the server's debounce, and the findings on that line."""

        def diagnose() -> list[Any]:
            self.type_lines(line)
            return self.client.diagnostics(self.path)

        elapsed, found = timed(diagnose)
        here = [each for each in found if each["range"]["start"]["line"] == self.cursor["line"]]
        return elapsed - self.client.server.debounce_ms, here


class Script(_Calls):
    """A file that is named after its tool."""

    def __init__(self, client: Client, path: Path) -> None:
        call = r"(?P<over>)\n(?P<indent> +)await ctx\.tools\.(?P<tool>\w+)"
        super().__init__(client, path, call)

    def complete(self) -> float:
        return self._complete(self.path.stem, f"const a{next(_SERIAL)} = await ctx.tools.")

    def type_and_hover(self) -> float:
        return timed(self.type_lines, f"const a{next(_SERIAL)} = 1;")[0] + self.hover()
