"""The `memory` keys that a manifest or a toolset documents."""

import re
from collections.abc import Iterator

from trailblaze_lsp.rules.scope import ConfigFile, File
from trailblaze_lsp.syntax.nodes import Mapping
from trailblaze_lsp.text.findings import Code, Finding, warning

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


def check_memory_keys(document: ConfigFile) -> Iterator[Finding]:
    for key, entry in document.root.entries_at("memory"):
        about = entry.text_at("description") if isinstance(entry, Mapping) else None
        if not _NAME.fullmatch(key.text):
            problem = "a memory key starts with a letter, and has only letters, digits and `_`"
        elif isinstance(entry, Mapping) and not (about and about.text.strip()):
            problem = f"`{key.text}` needs a `description` of what it holds"
        elif other := _declared_elsewhere(key.text, document.file):
            problem = f"{other} declares `{key.text}` too; keep one"
        else:
            continue
        yield warning(key.span, Code.MEMORY_KEY, problem)


def _declared_elsewhere(name: str, file: File) -> str | None:
    catalog = file.snapshot.catalog(file.trailmap.manifest.id) if file.trailmap else None
    if catalog is None or catalog.trailmap.path != file.path:
        return None
    owners = catalog.memory_keys.get(name, [])
    return next((owner for owner in owners if owner != f"the trailmap `{catalog.id}`"), None)
