"""A tool as its Kotlin class declares it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from trailblaze_lsp.model.kotlin_names import KotlinNames
from trailblaze_lsp.model.kotlin_types import KotlinTypes
from trailblaze_lsp.model.shape import OPEN_OBJECT, Shape
from trailblaze_lsp.syntax.kotlin import Declaration
from trailblaze_lsp.text.findings import Span


@dataclass(frozen=True, eq=False)
class KotlinTool:
    path: str
    # Of the class's name.
    span: Span
    # The name in `@TrailblazeToolClass`; None unless we are sure of it.
    name: str | None
    description: str
    surfaced: bool
    recordable: bool
    read_input: Callable[[], Shape]

    @cached_property
    def input(self) -> Shape:
        return self.read_input()


def read_kotlin_tool(
    path: str, declaration: Declaration, names: KotlinNames, types: KotlinTypes, *, is_sole: bool
) -> KotlinTool:
    """Unless the declaration `is_sole`, the build chooses among several and we judge nothing."""
    arguments = declaration.annotations.get("TrailblazeToolClass", {})

    def flag(name: str, position: int) -> bool:
        return names.value(arguments.get(name, arguments.get(position)), declaration) is not False

    return KotlinTool(
        path,
        declaration.span,
        names.text(arguments, "name", declaration) if is_sole else None,
        names.doc(declaration),
        surfaced=flag("surfaceToLlm", 1),
        recordable=flag("isRecordable", 2),
        read_input=lambda: types.input_of(declaration) if is_sole else OPEN_OBJECT,
    )
