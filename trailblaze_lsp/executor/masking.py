"""The one place that hides secrets."""

import re
from collections.abc import Callable, Mapping

from trailblaze_lsp.executor.log_lines import printable
from trailblaze_lsp.executor.spellings import any_spelling
from trailblaze_lsp.syntax.nodes import Json

REDACTED = "<redacted>"

# A line of a longer secret is hidden on its own too, unless it is as short as a JSON brace.
SHORTEST_PART = 4
# How much of a secret's start or end gives it away on a screen.
_TELLING_PART = 8


class Masker:
    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}
        self._replace: Callable[[str], str] | None = None

    @property
    def has_secrets(self) -> bool:
        return bool(self._stand_ins)

    def add(self, secret: Json, stand_in: str = REDACTED) -> None:
        """Hides every scalar in the value."""
        if isinstance(secret, dict | list):
            for part in secret.values() if isinstance(secret, dict) else secret:
                self.add(part, stand_in)
        elif not isinstance(secret, bool | None) and (text := str(secret).strip()):
            lines = (line.strip() for line in text.splitlines())
            parts = (text, *(line for line in lines if len(line) >= SHORTEST_PART))
            for part in filter(None, (*parts, *map(printable, parts))):
                # A token says more than the plain stand-in does.
                if self._stand_ins.get(part) in (None, REDACTED):
                    self._stand_ins[part] = stand_in
                    self._replace = None

    def add_named(self, name: str, secret: str) -> None:
        """Shows the value as its token, `{{name}}`."""
        self.add(secret, "{{" + name + "}}")

    def clear(self) -> None:
        self._stand_ins.clear()
        self._replace = None

    def mask(self, text: str) -> str:
        self._replace = self._replace or _replacer(dict(self._stand_ins), any_spelling)
        masked = self._replace(text)
        if self._stand_ins and (plain := printable(text)) != text:
            # Colour inside a secret hides it from us, but not from a reader.
            return again if (again := self._replace(plain)) != printable(masked) else masked
        return masked

    def is_shown_in(self, screen_text: str) -> bool:
        """Also when a screen has changed its case, spaced it out or cut it short."""
        shown = _bare(screen_text)
        secrets = filter(None, map(_bare, self._stand_ins))
        return self.mask(screen_text) != screen_text or any(
            secret[:_TELLING_PART] in shown or secret[-_TELLING_PART:] in shown
            for secret in secrets
        )

    def redact(self, text: str, values: list[str], stand_in: str) -> str:
        """Replaces only these values. A secret that holds one stays whole, for `mask` to find."""
        replaced: dict[str, str | None] = dict.fromkeys(filter(None, values), stand_in)
        if not replaced:
            return text
        return _replacer(
            dict.fromkeys(self._stand_ins) | replaced,
            # A script gets this text, so it must change no more than in Trailblaze.
            lambda each: re.escape(each) if each in replaced else any_spelling(each),
        )(text)

    def mask_json(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self.mask(key): self.mask_json(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask_json(item) for item in value]
        if isinstance(value, bool | None):
            return value
        return value if (masked := self.mask(str(value))) == str(value) else masked


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _replacer(
    stand_ins: Mapping[str, str | None], pattern_of: Callable[[str], str]
) -> Callable[[str], str]:
    """Longest first, or a secret inside another would leave the rest of that one showing."""
    if not stand_ins:
        return str
    secrets = sorted(stand_ins, key=len, reverse=True)
    pattern = re.compile("|".join(f"({pattern_of(secret)})" for secret in secrets))
    return lambda text: pattern.sub(
        lambda found: stand_ins[secrets[(found.lastindex or 1) - 1]] or found[0], text
    )
