"""Checks tool calls against a catalog, in trails and in scripts alike."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from trailblaze_lsp.catalog import drivers, framework
from trailblaze_lsp.catalog.drivers import SCRIPTLESS, Drivers
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.arguments import read_arguments, read_selector
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.syntax.yaml_masks import LOAD_TOKEN
from trailblaze_lsp.text.findings import Code, Finding, Severity, error, warning


class Scope(NamedTuple):
    """Where calls stand."""

    # More than one where a trail can switch between devices with different targets.
    catalogs: tuple[Catalog, ...]
    drivers: Drivers
    # Why a tool of that name may exist after all; None if it cannot.
    doubt: Callable[[str], str | None]


def check_calls(
    calls: Iterable[Call], scope: Scope, *, scripted: bool = False
) -> Iterator[Finding]:
    """`scripted` is for calls made from TypeScript."""
    for call in walk(calls):
        tool = next(filter(None, (c.resolve(call.name) for c in scope.catalogs)), None)
        if tool is None:
            if not LOAD_TOKEN.search(call.name):
                yield _unknown_tool(call, scope)
            continue
        if not drivers.fits_any(tool, scope.drivers):
            yield from _wrong_place(call, tool, scope.drivers)
        elif tool.removed or tool.deprecated:
            yield _outdated(call, tool)
        yield from read_arguments(call, tool, dispatched=scripted or call.depth > 0).findings
        if call.conditional and call.conditional.selector:
            yield from read_selector(
                *call.conditional.selector, framework.selector_shape()
            ).findings


def _unknown_tool(call: Call, scope: Scope) -> Finding:
    message = scope.catalogs[0].explain_missing(call.name)
    if doubt := scope.doubt(call.name):
        return warning(call.key.span, Code.UNKNOWN_TOOL, f"{message} ({doubt})")
    return error(call.key.span, Code.UNKNOWN_TOOL, message)


def _wrong_place(call: Call, tool: Tool, here: Drivers) -> Iterator[Finding]:
    if here <= SCRIPTLESS and call.depth:
        # The enclosing `runIf` is the fault.
        return
    if call.conditional:
        name = " or ".join(sorted({"Compose" if d == "compose" else "Revyl" for d in here}))
        message = f"`runIf` does not run on {name}; record the calls of one branch here"
        yield error(call.key.span, Code.RUNIF_DRIVER, message)
        return
    message = f"`{tool.name}` does not run on {drivers.describe(here)}"
    if fitting := frozenset(d for d in drivers.ALL_DRIVERS if drivers.fits(tool, d)):
        message += f"; it needs {drivers.describe(fitting)}"
    yield warning(call.key.span, Code.WRONG_PLATFORM, message)


def _outdated(call: Call, tool: Tool) -> Finding:
    state = "is gone from newer Trailblaze releases" if tool.removed else "is deprecated"
    advice = f"; use `{tool.replacement}`" if tool.replacement else ""
    return Finding(call.key.span, Code.DEPRECATED, Severity.HINT, f"`{tool.name}` {state}{advice}")
