"""Finds the Kotlin source of a class, reading as few files as it can."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.model.kotlin_names import KotlinNames
from trailblaze_lsp.model.kotlin_tool import KotlinTool, read_kotlin_tool
from trailblaze_lsp.model.kotlin_types import KotlinTypes
from trailblaze_lsp.syntax.kotlin import Declaration, KotlinFile, package_of
from trailblaze_lsp.workspace.files import Files, UnreadableError, read_text
from trailblaze_lsp.workspace.trees import Trees


class _Index:
    """The Kotlin files under a folder. `packages` holds each file's package, once it is known."""

    def __init__(self, listing: list[str], packages: dict[str, str]) -> None:
        self.listing = listing
        self._packages = packages
        self._paths = [path for path in listing if path.endswith(".kt")]
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            self._by_stem[os.path.basename(path).partition(".")[0]].append(path)

    def named_after(self, parts: list[str]) -> list[str]:
        return [path for part in dict.fromkeys(parts) for path in self._by_stem.get(part, ())]

    def in_packages_of(self, parts: list[str]) -> list[str]:
        """A file with no package is among them, since it may be new and about to get one."""
        prefixes = (".".join(parts[:length]) for length in range(len(parts)))
        return [path for prefix in prefixes for path in self._by_package.get(prefix, ())]

    @cached_property
    def _by_package(self) -> dict[str, list[str]]:
        by_package = defaultdict(list)
        for path in self._paths:
            with suppress(UnreadableError):
                if path not in self._packages:
                    # Not through `Files`, which would keep and watch every file of the repository.
                    self._packages[path] = package_of(read_text(path))
                by_package[self._packages[path]].append(path)
        return by_package


class KotlinClasses:
    """It outlives snapshots: a file is parsed again only when its text changes."""

    def __init__(self, files: Files, trees: Trees) -> None:
        self._files = files
        self._trees = trees
        self._indexes: dict[str, _Index] = {}
        self._packages: dict[str, str] = {}
        self._parsed: dict[str, KotlinFile] = {}

    def find(self, root: str, class_name: str) -> KotlinTool | None:
        """`class_name` is as the JVM has it, such as `com.example.Tools$Tap`."""
        index = self._index(root)
        found = self._declarations(index, class_name.strip().replace("$", "."))
        if not found:
            return None
        names = KotlinNames(lambda name: list(self._declarations(index, name).values()))
        types = KotlinTypes(names, framework.sdk_type)
        path, declaration = next(iter(found.items()))
        return read_kotlin_tool(path, declaration, names, types, is_sole=len(found) == 1)

    def _index(self, root: str) -> _Index:
        listing = self._trees.files_under(root)
        if root not in self._indexes or self._indexes[root].listing != listing:
            self._indexes[root] = _Index(listing, self._packages)
        return self._indexes[root]

    def _declarations(self, index: _Index, name: str) -> dict[str, Declaration]:
        parts = name.split(".")
        found = self._declared_in(index.named_after(parts), name)
        return found or self._declared_in(index.in_packages_of(parts), name)

    def _declared_in(self, paths: list[str], name: str) -> dict[str, Declaration]:
        found = {}
        for path in paths:
            with suppress(UnreadableError):
                text = self._files.read(path)
                if name.rpartition(".")[2] in text:
                    if path not in self._parsed or self._parsed[path].text != text:
                        self._parsed[path] = KotlinFile(text)
                    if declaration := self._parsed[path].declarations.get(name):
                        found[path] = declaration
        return found
