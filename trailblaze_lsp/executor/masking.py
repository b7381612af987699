"""The one place that hides secrets."""

import json
import re
from urllib.parse import quote, quote_plus

from trailblaze_lsp.syntax.nodes import Json

REDACTED = "<redacted>"


class Masker:
    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}
        self._pattern: re.Pattern[str] | None = None

    def add(self, secret: Json, stand_in: str = REDACTED) -> None:
        """Hides every scalar in the value, also as JSON, a URL or a command's output spells it."""
        if isinstance(secret, dict | list):
            for part in secret.values() if isinstance(secret, dict) else secret:
                self.add(part, stand_in)
        elif not isinstance(secret, bool | None) and (text := str(secret)).strip():
            escaped = (json.dumps(text, ensure_ascii=plain)[1:-1] for plain in (True, False))
            encoded = (
                quote(text, safe, errors="replace") for safe in ("", "!*'()", "/:@!$&'()*+,;=?#")
            )
            lines = "\n".join(re.split(r"\r\n?|\n", text))
            for spelling in (
                text,
                text.strip(),
                lines.strip(),
                *escaped,
                *encoded,
                quote_plus(text, errors="replace"),
            ):
                self.hide(spelling, stand_in)

    def hide(self, text: str, stand_in: str) -> None:
        """Hides exactly this text."""
        if text and text not in self._stand_ins:
            self._stand_ins[text] = stand_in
            self._pattern = None

    def mask(self, text: str) -> str:
        if not self._stand_ins:
            return text
        if self._pattern is None:
            # Longest first, or a secret inside another would leave the rest of that one showing.
            longest_first = sorted(self._stand_ins, key=len, reverse=True)
            self._pattern = re.compile("|".join(map(re.escape, longest_first)))
        return self._pattern.sub(lambda found: self._stand_ins[found[0]], text)

    def mask_json(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self.mask(key): self.mask_json(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask_json(item) for item in value]
        if isinstance(value, bool | None):
            return value
        return value if (masked := self.mask(str(value))) == str(value) else masked
