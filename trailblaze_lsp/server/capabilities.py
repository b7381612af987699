"""What the client says that it can do."""

import re
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.protocol import default_converter

from trailblaze_lsp.syntax.nodes import Json


class _Capabilities:
    """Reads as lsprotocol's classes do, whose converters cost a tenth of start-up to build."""

    def __init__(self, given: dict[str, Json]) -> None:
        self._given = given

    def __getattr__(self, name: str) -> Any:
        value = self._given.get(_camel_case(name))
        value = _Capabilities(value) if isinstance(value, dict) else value
        setattr(self, name, value)
        return value


def converter() -> Converter:
    made: Converter = default_converter()  # type: ignore[no-untyped-call]
    made.detailed_validation = False
    made.register_structure_hook(types.ClientCapabilities, lambda raw, _: _Capabilities(dict(raw)))
    return made


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)
