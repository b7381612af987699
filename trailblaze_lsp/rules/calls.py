"""Checks tool calls against a catalog, in trails and in scripts alike."""

from collections.abc import Iterable, Iterator

from trailblaze_lsp.catalog import drivers, framework
from trailblaze_lsp.catalog.drivers import SCRIPTLESS
from trailblaze_lsp.model.arguments import read_arguments, read_selector
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.shape import OPEN_OBJECT
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.rules.call_values import check_mentions, check_values
from trailblaze_lsp.rules.scope import CallScope, Unchecked, error_if
from trailblaze_lsp.rules.unavailable import namesake, outside_toolsets, unknown_tool
from trailblaze_lsp.syntax.nodes import is_opaque
from trailblaze_lsp.syntax.yaml_masks import LOAD_TOKEN
from trailblaze_lsp.text.findings import Code, Finding, Severity, error, hint, warning

# The framework data does not say all that runs on these.
_UNCHARTED = framework.RETIRED_DRIVERS | {"android-test"}


def check_calls(calls: Iterable[Call], scope: CallScope) -> Iterator[Finding]:
    for call in walk(calls):
        for catalog in scope.catalogs:
            if tool := catalog.resolve(call.name):
                yield from _check_place(call, tool, scope)
                yield from _check_arguments(call, tool, scope)
                break
        else:
            if not LOAD_TOKEN.search(call.name):
                yield unknown_tool(call, scope)
            if other := namesake(call.name, scope):
                yield from (error_if(False, f) for f in _check_arguments(call, other[1], scope))
            else:
                scope.file.unchecked.append(Unchecked.UNKNOWN_TOOL)


def _check_place(call: Call, tool: Tool, scope: CallScope) -> Iterator[Finding]:
    if not drivers.fits_any(tool, scope.drivers):
        yield from _wrong_place(call, tool, scope)
    elif tool.removed or tool.deprecated:
        state = "is gone from newer Trailblaze releases" if tool.removed else "is deprecated"
        advice = f"; use `{tool.replacement}`" if tool.replacement else ""
        yield hint(call.key.span, Code.DEPRECATED, f"`{tool.name}` {state}{advice}")
    elif tool.usual_drivers and scope.drivers.isdisjoint(tool.usual_drivers | _UNCHARTED):
        yield from _wrong_place(call, tool, scope)
    elif tool.bundled and (tool.scripted or not tool.recordable):
        yield from outside_toolsets(call, tool, scope)


def _check_arguments(call: Call, tool: Tool, scope: CallScope) -> Iterator[Finding]:
    if is_opaque(call.arguments):
        scope.file.unchecked.append(Unchecked.COMPUTED)
    elif tool.input is OPEN_OBJECT:
        scope.file.unchecked.append(Unchecked.OPEN_TOOL)
    arguments = read_arguments(call, tool, dispatched=scope.scripted or call.depth > 0)
    if call.conditional and call.conditional.selector and not scope.drivers <= SCRIPTLESS:
        selector = read_selector(*call.conditional.selector, framework.selector_shape())
        arguments = selector._replace(findings=arguments.findings + selector.findings)
    for finding in arguments.findings:
        is_lowered = finding.severity is Severity.ERROR and _is_lenient(call, tool, scope)
        yield error_if(False, finding) if is_lowered else finding
    if arguments.mentions:
        yield from check_mentions(arguments.mentions, call.name, scope.drivers)
    if tool.bundled:
        yield from check_values(call, arguments.values, scope)


def _is_lenient(call: Call, tool: Tool, scope: CallScope) -> bool:
    """Typings go stale. An exemption covers whatever does not stop the trail from loading."""
    is_exempt = not scope.scripted and scope.catalogs[0].trailmap.manifest.exempt
    return tool.from_typings or (is_exempt and call.depth > 0)


def _wrong_place(call: Call, tool: Tool, scope: CallScope) -> Iterator[Finding]:
    here = scope.drivers
    if here <= SCRIPTLESS and call.depth:
        # The enclosing `runIf` is the fault.
        return
    if call.conditional and here <= SCRIPTLESS:
        name = " or ".join(sorted({"Compose" if d == "compose" else "Revyl" for d in here}))
        message = f"`runIf` does not run on {name}; record the calls of one branch here"
        yield error(call.key.span, Code.RUNIF_DRIVER, message)
        return
    message = f"`{tool.name}` does not run on {drivers.describe(here)}"
    fitting = frozenset(d for d in drivers.ALL_DRIVERS if drivers.fits(tool, d))
    if not fitting.isdisjoint(here):
        message += f"; it needs {' or '.join(sorted(tool.usual_drivers))}"
    elif fitting:
        message += f"; it needs {drivers.describe(fitting)}"
    yield scope.file.pointing_at(warning(call.key.span, Code.WRONG_PLATFORM, message), tool)
