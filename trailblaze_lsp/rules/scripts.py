"""A script's calls to tools."""

from collections.abc import Iterator

from trailblaze_lsp.model.calls import walk
from trailblaze_lsp.model.script import SDK
from trailblaze_lsp.model.script_uses import ToolUse, read_tool_uses
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.rules.calls import check_calls
from trailblaze_lsp.rules.declarations import check_declarations
from trailblaze_lsp.rules.scope import CallScope, File
from trailblaze_lsp.rules.script_environment import check_environment
from trailblaze_lsp.syntax.typescript import FUNCTIONS, ancestors, field, member, text_of
from trailblaze_lsp.text.findings import Code, Finding, error
from trailblaze_lsp.text.remedies import Respell


def check_script(file: File) -> Iterator[Finding]:
    script, trailmap = file.project.sources.script(file.path), file.trailmap
    catalog = file.snapshot.catalog(trailmap.manifest.id) if trailmap else None
    # A unit test runs under bun with mocks, and may well make a bad call on purpose.
    if trailmap is None or catalog is None or file.path.endswith(".test.ts"):
        return
    tools = trailmap.tools_in(file.path)
    yield from check_declarations(script, tools, file)
    yield from check_environment(script, tools, file)
    uses, findings = read_tool_uses(script.source)
    yield from findings
    doubt = (
        "a library also gets the tools of the target that runs it" if trailmap.is_library else None
    )
    if not tools and not any(link.specifier == SDK for link in script.imports.values()):
        doubt = "only its name suggests that this is a tool's context"
    here = catalog.drivers_for(tools)
    scope = CallScope(file, (catalog,), here, doubt, scripted=True)
    # A context that is only declared, and used outside any function, is there to test types.
    has_ambient = "declare const" in script.source.text
    calls = [u for u in uses if u.is_called and (not has_ambient or _is_nested(u))]
    # `if (ctx.tools.x)` asks whether there is such a tool.
    probed = {use.call.name for use in uses if use.is_probe}
    for use in calls:
        own = scope._replace(doubt="the script tests for it") if use.call.name in probed else scope
        for finding in check_calls([use.call], own):
            # The name of a destructured tool is mended where it is taken, not where it is called.
            yield (
                finding
                if use.names_it or finding.span != use.call.key.span
                else _without_respelling(finding)
            )
        yield from _check_recursion(use, tools)


def _without_respelling(finding: Finding) -> Finding:
    return finding._replace(
        remedies=tuple(r for r in finding.remedies if not isinstance(r, Respell))
    )


def _check_recursion(use: ToolUse, tools: list[Tool]) -> Iterator[Finding]:
    in_process = {t.name for t in tools if t.implementation and not t.implementation.subprocess}
    for call in walk([use.call]):
        if call.name in in_process and _caller(use) == call.name:
            message = (
                f"Trailblaze refuses to start `{call.name}` while it is running; "
                "use a loop or a plain function"
            )
            yield error(call.key.span, Code.RECURSIVE_TOOL, message)


def _is_nested(use: ToolUse) -> bool:
    return any(node.type in FUNCTIONS for node in ancestors(use.node))


def _caller(use: ToolUse) -> str | None:
    """The top-level name whose body makes the call. A cleanup runs after that has returned."""
    name = None
    for node in ancestors(use.node):
        if (callee := member(field(node, "function"))) and callee[1] == "addCleanup":
            return None
        if node.type in ("variable_declarator", "function_declaration"):
            name = text_of(field(node, "name"))
    return name
