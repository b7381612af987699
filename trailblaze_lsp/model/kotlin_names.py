"""What a name in a Kotlin file stands for."""

from collections.abc import Callable, Iterator
from functools import cache

from trailblaze_lsp.syntax.kotlin import UNKNOWN, Arguments, Declaration, KtNode, evaluate
from trailblaze_lsp.syntax.nodes import Json

_MAX_DEPTH = 30


class KotlinNames:
    """`declarations` gives the workspace's declarations of a qualified name."""

    def __init__(self, declarations: Callable[[str], list[Declaration]]) -> None:
        self._declarations = cache(declarations)
        self._values: dict[Declaration, Json] = {}

    def find(self, name: str, user: Declaration) -> Declaration | None:
        """None for one that has no source here, or that several source sets declare."""
        for qualified in meanings(name, user):
            if own := user.file.declarations.get(qualified):
                return own
            if found := [d for d in self._declarations(qualified) if "private" not in d.keywords]:
                return found[0] if len(found) == 1 else None
        return None

    def value(self, node: KtNode | None, user: Declaration, depth: int = 0) -> Json:
        """The value of a constant expression, or `UNKNOWN`."""
        return evaluate(node, lambda name: self._constant(name, user, depth))

    def text(self, arguments: Arguments, name: str, user: Declaration) -> str | None:
        """An annotation's first parameter, which has that name."""
        value = self.value(arguments.get(name, arguments.get(0)), user)
        return value if isinstance(value, str) else None

    def doc(self, declaration: Declaration) -> str:
        arguments = declaration.annotations.get("LLMDescription", {})
        return (self.text(arguments, "description", declaration) or declaration.doc).strip()

    def _constant(self, name: str, user: Declaration, depth: int) -> Json:
        found = self.find(name, user)
        if found is None or "const" not in found.keywords or found.is_broken or depth > _MAX_DEPTH:
            return UNKNOWN
        if found not in self._values:
            # A constant that refers to itself finds this.
            self._values[found] = UNKNOWN
            self._values[found] = self.value(found.value, found, depth + 1)
        return self._values[found]


def meanings(name: str, user: Declaration) -> Iterator[str]:
    """The qualified names that a name may stand for, in the order that the compiler tries them."""
    file, scope = user.file, user.scope
    first, dot, rest = name.partition(".")
    while len(scope) > len(file.package):
        if f"{scope}.{first}" in file.declarations:
            yield f"{scope}.{name}"
            return
        scope = scope.rpartition(".")[0]
    if first in file.imports:
        yield file.imports[first] + dot + rest
        return
    yield from (f"{package}.{name}".lstrip(".") for package in (file.package, *file.star_imports))
    if dot:
        yield name
