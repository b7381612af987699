"""The one place that hides secrets."""

import json
import re
from collections.abc import Mapping
from functools import cache

from trailblaze_lsp.syntax.nodes import Json

REDACTED = "<redacted>"

# A line of a longer secret is hidden on its own too, unless it is as short as a JSON brace.
_SHORTEST_LINE = 4


class Masker:
    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}

    def add(self, secret: Json, stand_in: str = REDACTED) -> None:
        """Hides every scalar in the value."""
        if isinstance(secret, dict | list):
            for part in secret.values() if isinstance(secret, dict) else secret:
                self.add(part, stand_in)
        elif not isinstance(secret, bool | None) and (text := str(secret).strip()):
            lines = (line.strip() for line in text.splitlines())
            for part in (text, *(line for line in lines if len(line) >= _SHORTEST_LINE)):
                self._stand_ins.setdefault(part, stand_in)

    def add_named(self, name: str, secret: str) -> None:
        """Shows the value as its token, `{{name}}`."""
        self.add(secret, "{{" + name + "}}")

    def clear(self) -> None:
        self._stand_ins.clear()

    def mask(self, text: str) -> str:
        return _replace(text, self._stand_ins)

    def redact(self, text: str, values: list[str], stand_in: str) -> str:
        """Replaces only these values. A secret that holds one stays whole, for `mask` to find."""
        replaced: dict[str, str | None] = dict.fromkeys(filter(None, values), stand_in)
        return _replace(text, dict.fromkeys(self._stand_ins) | replaced) if replaced else text

    def mask_json(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self.mask(key): self.mask_json(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask_json(item) for item in value]
        if isinstance(value, bool | None):
            return value
        return value if (masked := self.mask(str(value))) == str(value) else masked


def _replace(text: str, stand_ins: Mapping[str, str | None]) -> str:
    """Longest first, or a secret inside another would leave the rest of that one showing."""
    if not stand_ins:
        return text
    secrets = sorted(stand_ins, key=len, reverse=True)
    pattern = "|".join(f"({''.join(map(_spellings, secret))})" for secret in secrets)
    return re.sub(
        pattern, lambda found: stand_ins[secrets[(found.lastindex or 1) - 1]] or found[0], text
    )


@cache
def _spellings(character: str) -> str:
    """A character as itself, in JSON or in a URL. Encoders differ in which ones they escape."""
    if character.isascii() and character.isalnum():
        return character
    encoded = "".join(f"%{byte:02X}" for byte in character.encode(errors="replace"))
    forms = [
        json.dumps(character)[1:-1],
        encoded,
        encoded.lower(),
        character,
        *"+" * (character == " "),
    ]
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys(forms)))})"
