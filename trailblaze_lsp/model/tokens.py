"""The `{{…}}` and `${…}` tokens in a trail's text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trailblaze_lsp.text.findings import Span

_ARG_TOKEN = re.compile(r"(?:\{\{\{?|\$\{(?!\{)) *args\.([^}\r\n]*?) *\}(?<!\}\})\}?")
_MEMORY_TOKEN = re.compile(r"(?:\{\{\{?|\$\{) *(?:memory\.)?([\w-]+) *\}")
_PATH = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*", re.A)
_NAME = re.compile(r"\w*")


class Token(NamedTuple):
    span: Span
    # The arg or the memory key, and where it stands.
    name: str
    name_span: Span
    is_well_formed: bool = True


def arg_tokens(text: str) -> Iterator[Token]:
    """Trailblaze looks for these in the raw text, comments included."""
    for token in _ARG_TOKEN.finditer(text) if "args." in text else ():
        name = _NAME.findall(token[1])[0]
        span = Span(token.start(1), token.start(1) + len(name))
        yield Token(Span(*token.span()), name, span, _PATH.fullmatch(token[1]) is not None)


def memory_tokens(text: str) -> Iterator[Token]:
    for token in _MEMORY_TOKEN.finditer(text) if "{{" in text or "${" in text else ():
        yield Token(Span(*token.span()), token[1], Span(*token.span(1)))
