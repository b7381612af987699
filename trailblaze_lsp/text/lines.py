"""The one conversion between offsets and lines and columns."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class LineIndex:
    """Lines end at LF, CRLF or CR, as in editors. Lines and columns count from 0."""

    def __init__(self, text: str, encoding: str = "utf-32") -> None:
        self.text = text
        self._codec, self._unit = _CODECS[encoding]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset, hi=len(self._starts) - 1) - 1
        if self.text.isascii():
            return line, min(offset, len(self.text)) - self._starts[line]
        before = self.text[self._starts[line] : offset]
        return line, len(before.encode(self._codec, "surrogatepass")) // self._unit

    def offset(self, line: int, column: int) -> int:
        """A position past the end of its line or of the text means that end."""
        if line >= len(self._starts) - 1:
            return len(self.text)
        start = self._starts[line]
        content = self.text[start : self._starts[line + 1]].rstrip("\r\n")
        before = content.encode(self._codec, "replace")[: column * self._unit]
        return start + len(before.decode(self._codec, "ignore"))

    @cached_property
    def _starts(self) -> list[int]:
        """Each line's offset, and one more entry past the end."""
        text = self.text
        if "\r" in text:
            text = text.replace("\r\n", " \n").replace("\r", "\n")
        return list(accumulate([len(line) + 1 for line in text.split("\n")], initial=0))
