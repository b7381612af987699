"""Paths in configuration files."""

import os
from collections.abc import Iterator

from trailblaze_lsp.catalog.library import Trailmap
from trailblaze_lsp.rules.scope import File
from trailblaze_lsp.syntax.nodes import Scalar
from trailblaze_lsp.text.findings import Code, Finding, error, misspelt
from trailblaze_lsp.workspace.files import is_within


def check_trailmap_path(node: Scalar, trailmap: Trailmap, file: File) -> Iterator[Finding]:
    text, folder = node.text, trailmap.folder
    path = os.path.normpath(os.path.join(folder, text))
    if not text.strip() or text.startswith("/") or "%" in text or ".." in text.split("/"):
        message = "this must be a path from the trailmap's folder, with no leading `/`, `..` or `%`"
        yield error(node.span, Code.INVALID_PATH, message)
    elif not file.project.files.is_file(path):
        yield missing_file(node, path, file)
    elif not is_within(os.path.realpath(path), os.path.realpath(folder)):
        yield error(node.span, Code.INVALID_PATH, "this links to a file outside the trailmap")


def missing_file(node: Scalar, path: str, file: File) -> Finding:
    folder, name = os.path.split(path)
    finding = error(node.span, Code.INVALID_PATH, f"there is no file `{node.text}`")
    return misspelt(finding, name, file.project.files.entries(folder))
