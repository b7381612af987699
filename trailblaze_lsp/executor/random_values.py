"""The value that `rememberRandomValue` stores and `inputTextRandom` types."""

import secrets

from trailblaze_lsp.syntax.nodes import Json


def random_value(arguments: dict[str, Json]) -> str:
    alphabet = "0123456789abcdef"[: 16 if arguments.get("hex") else 10]
    digits = "".join(secrets.choice(alphabet) for _ in range(arguments.get("digitCount", 6)))
    return f"{arguments.get('prefix', '')}{digits}{arguments.get('suffix', '')}"
