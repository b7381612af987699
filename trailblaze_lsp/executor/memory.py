"""A session's memory and trail arguments, and the tokens that read them."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress

from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.outcome import FailedError, MisuseError, UnsupportedError
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.model.trail_config import fit_arg
from trailblaze_lsp.syntax.nodes import Json, Node, Scalar, from_json, map_scalars, scalars_in
from trailblaze_lsp.text.wording import did_you_mean

TOKEN_FORMS = (
    re.compile(r"\$\{(?P<name>[^{}]+)\}"),
    re.compile(r"\{\{(\{)?(?P<name>[^{}]+)(?(1)\})\}\}"),
)
_ARG_PATH = re.compile(r"args(?:\.[A-Za-z_][A-Za-z0-9_]*)+")
# The selector matcher fills this one in.
APP_ID_TOKEN = "target.appId"


class Memory:
    def __init__(self, masker: Masker, warn: Callable[[str], None]) -> None:
        self._values: dict[str, str] = {}
        self._secret_keys: set[str] = set()
        self._args: dict[str, Json] = {}
        # The next step for the user, if calls that this run leaves out would store that key.
        self.advice_for: Callable[[str], str | None] = lambda _key: None
        self._masker = masker
        self._warn = warn
        self._warned: set[str] = set()

    def set(self, key: str, value: str, *, secret: bool = False) -> None:
        """A key that was secret stays secret."""
        self._values[key] = value
        if secret or key in self._secret_keys:
            self._secret_keys.add(key)
            self._masker.add_named(key, value)

    def delete(self, key: str) -> None:
        self._values.pop(key, None)

    def visible(self) -> dict[str, str]:
        """What a script may read."""
        return {key: value for key, value in self._values.items() if key not in self._secret_keys}

    def secrets(self) -> dict[str, str]:
        return {key: value for key, value in self._values.items() if key in self._secret_keys}

    def keys(self) -> tuple[str, ...]:
        return tuple(self._values)

    def bind_args(self, declared: dict[str, Json], given: dict[str, str]) -> None:
        for name in given.keys() - declared.keys():
            raise MisuseError(f"the trail declares no arg `{name}`{did_you_mean(name, declared)}")
        self._args = {}
        bound = {}
        for name, entry in declared.items():
            settings = arg_settings(entry)
            value = given.get(name, settings.get("default"))
            if value is None:
                raise MisuseError(
                    f"the trail needs a value for the arg `{name}`; "
                    f"give it a `default`, or use `trailblaze-lsp run --arg {name}=…`"
                )
            bound[name] = _coerce(name, self.fill(value), settings["type"])
        self._args = bound

    def fill(self, value: Json) -> Json:
        """The value with the tokens in its strings, at any depth, filled in."""
        if isinstance(value, dict):
            return {key: self.fill(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.fill(item) for item in value]
        if not isinstance(value, str) or "{" not in value:
            return value
        for form in TOKEN_FORMS:
            if (whole := form.fullmatch(value)) and not isinstance(
                typed := self._look_up(whole["name"].strip()), str | None
            ):
                return typed
            value = form.sub(self._replace, value)
        return value

    def fill_node(self, node: Node) -> Node:
        def fill_scalar(scalar: Scalar) -> Node:
            return (
                from_json(self.fill(scalar.text), scalar.span)
                if ANY_TOKEN.search(scalar.text)
                else scalar
            )

        return map_scalars(node, fill_scalar)

    def values_in(self, text: str) -> list[str]:
        """What its tokens stand for now, and the tokens in those. It warns of none."""
        values: list[str] = []
        for form in TOKEN_FORMS:
            for token in form.finditer("\n".join((text, *values))):
                with suppress(FailedError):
                    if (value := self._look_up(token["name"].strip())) is not None:
                        values.append(as_text(value))
        return values

    def require_filled(self, filled: Node) -> None:
        """Trailblaze would have had a value, so a call that got the token would prove nothing."""
        for text in (scalar.text for scalar in scalars_in(filled) if "{" in scalar.text):
            for token in (token for form in TOKEN_FORMS for token in form.finditer(text)):
                if advice := self._advice(token):
                    raise UnsupportedError(advice)

    def _advice(self, token: re.Match[str]) -> str | None:
        key = token["name"].strip().removeprefix("memory.")
        return None if key in self._values else self.advice_for(key)

    def _replace(self, token: re.Match[str]) -> str:
        value = self._look_up(token["name"].strip())
        if value is not None:
            return as_text(value)
        if token["name"] == APP_ID_TOKEN:
            return token[0]
        if self._advice(token):
            return token[0]
        if os.environ.get("TRAILBLAZE_MEMORY_BLANK_UNKNOWN_TOKENS", "").lower() in ("1", "true"):
            return ""
        if token[0] not in self._warned:
            self._warned.add(token[0])
            self._warn(f"nothing is stored for {token[0]}, so it stays as written")
        return token[0]

    def _look_up(self, name: str) -> Json:
        if not name.startswith("args."):
            return self._values.get(name.removeprefix("memory."), self._values.get(name))
        if not _ARG_PATH.fullmatch(name) and self._args:
            raise FailedError(
                f"`{name}` is not a dotted path of names, and tokens hold no expressions"
            )
        value: Json = self._args
        for part in name.split(".")[1:]:
            value = value.get(part) if isinstance(value, dict) else None
        return None if isinstance(value, dict | list) else value


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def arg_settings(entry: Json) -> dict[str, Json]:
    """An arg is declared by its type alone, or by a map."""
    settings = entry if isinstance(entry, dict) else {"type": entry}
    return settings | {"type": settings.get("type") or "string"}


def _coerce(name: str, value: Json, type_name: str) -> Json:
    fitted = as_text(value) if type_name == "string" else fit_arg(value, type_name)
    if fitted is None:
        raise MisuseError(f"the arg `{name}` must be of type {type_name}")
    return fitted
