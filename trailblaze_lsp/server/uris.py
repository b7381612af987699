"""Paths as URIs, spelt the way the client spells them."""

import os
from urllib.parse import quote

from pygls.uris import from_fs_path, to_fs_path

from trailblaze_lsp.workspace.files import is_within, normalise


def path_of(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return normalise(path) if path else None


class Uris:
    def __init__(self) -> None:
        # The editor's folders.
        self.roots: dict[str, str] = {}
        self._files: dict[str, str] = {}

    def note(self, uri: str, path: str) -> None:
        self._files[path] = uri

    def of(self, path: str) -> str:
        if path in self._files:
            return self._files[path]
        for root, uri in self.roots.items():
            if is_within(path, root):
                rest = path[len(root) :].lstrip(os.sep).replace(os.sep, "/")
                return f"{uri.rstrip('/')}/{quote(os.fsencode(rest))}"
        return from_fs_path(path) or path
