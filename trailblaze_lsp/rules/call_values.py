"""Argument values that fit their type and still go wrong."""

import os
import re
from collections.abc import Iterable, Iterator

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.drivers import Drivers
from trailblaze_lsp.catalog.framework import DIALECT_PLATFORMS, PLATFORM_OF_DRIVER
from trailblaze_lsp.model.batch_files import batch_refusal
from trailblaze_lsp.model.calls import Call
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.model.roles import Mention, Names
from trailblaze_lsp.rules.scope import CallScope
from trailblaze_lsp.syntax.nodes import Json, Kind, Mapping, Scalar, to_json
from trailblaze_lsp.text.findings import Code, Finding, warning
from trailblaze_lsp.text.remedies import Respell
from trailblaze_lsp.workspace.files import is_within

# A pattern with none of these is valid, and most have none.
_MAY_BE_INVALID = re.compile(r"[(){\[\\]|^[*+?]|[*+?|][*+?]")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*://")
_HOST = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?<!\.html)(?<!\.htm)(?::\d+)?(?:[/?#]|$)")
_MEMORY_REFERENCE = re.compile(r"\{\{ *(?!args\.)[\w.-]+ *\}\}|\$\{ *(?!args\.)[\w.-]+ *\}")
_ACCESSIBILITY = frozenset((drivers.DEFAULT_DRIVERS["android"],))


def check_mentions(mentions: Iterable[Mention], tool: str, here: Drivers) -> Iterator[Finding]:
    for role, node in mentions:
        if role == Names.REGEX:
            if _MAY_BE_INVALID.search(node.text) and not ANY_TOKEN.search(node.text):
                yield from _check_regex(node, is_selector=tool != "exec")
        elif role == Names.DIALECT and (problem := _dialect_problem(node.text, tool, here)):
            yield warning(node.span, Code.SELECTOR_DIALECT, problem)


def check_values(call: Call, values: dict[str, Json], scope: CallScope) -> Iterator[Finding]:
    """For a framework tool."""
    if not isinstance(arguments := call.arguments, Mapping):
        return
    if call.name == "web_navigate" and values.get("action", "GOTO") == "GOTO":
        yield from _check_url(arguments.text_at("url"), scope)
    elif call.name == "exec":
        yield from _check_batch_call(arguments)
    elif call.name == "ios_openApp" and not scope.scripted:
        yield from _check_launch_arguments(arguments)


def _check_regex(node: Scalar, is_selector: bool) -> Iterator[Finding]:
    # The regex library takes longer to import than a trail takes to check.
    from trailblaze_lsp.screen.patterns import InvalidPatternError, compile_java

    try:
        compile_java(node.text)
    except InvalidPatternError as problem:
        effect = "so it matches only this exact text" if is_selector else "so the call fails"
        reason = str(problem).partition(" at position")[0]
        message = f"this is not a Java regex ({reason}), {effect}; escape it, or use `\\Q…\\E`"
        yield warning(node.span, Code.INVALID_REGEX, message)


def _dialect_problem(dialect: str, tool: str, here: Drivers) -> str | None:
    platforms = DIALECT_PLATFORMS.get(dialect)
    if platforms and all(PLATFORM_OF_DRIVER[driver] not in platforms for driver in here):
        return f"`{dialect}` selectors match nothing on {drivers.describe(here)}"
    if dialect == "androidMaestro" and here == _ACCESSIBILITY and "NotVisibleBySel" not in tool:
        return "the accessibility driver cannot match `androidMaestro`; use `androidAccessibility`"
    return None


def _check_url(node: Scalar | None, scope: CallScope) -> Iterator[Finding]:
    if node is None or _SCHEME.match(node.text) or ANY_TOKEN.search(node.text):
        return
    url = node.text
    # A script's file is looked for beside whichever trail calls it.
    if (scope.scripted and url.endswith((".html", ".htm"))) or _is_file(url, scope):
        return
    message = "with no scheme such as `https://` this names a file, and there is no such file"
    scheme = "http" if url.startswith(("localhost", "127.")) else "https"
    remedies = [Respell(url, f"{scheme}://{url}")] if _HOST.match(url) else []
    yield warning(node.span, Code.URL_WITHOUT_SCHEME, message, *remedies)


def _is_file(url: str, scope: CallScope) -> bool:
    """Beside the trail, or under a folder that a run is likely to start in."""
    files, workspace = scope.file.project.files, scope.file.snapshot.workspace
    folder = os.path.dirname(scope.file.path)
    if os.path.isabs(url) and files.is_file(url):
        return True
    while not files.is_file(os.path.normpath(os.path.join(folder, url.lstrip("/")))):
        folder, below = os.path.dirname(folder), folder
        if folder == below or (workspace and not is_within(folder, workspace.root)):
            return False
    return True


def _check_batch_call(arguments: Mapping) -> Iterator[Finding]:
    parts = arguments.items_at("argv")
    argv = [ANY_TOKEN.sub("", str(to_json(part) or "")) for part in parts]
    if argv and (refusal := batch_refusal(argv)):
        yield warning(parts[refusal.part].span, Code.BATCH_ARGUMENT, refusal.reason)


def _check_launch_arguments(arguments: Mapping) -> Iterator[Finding]:
    for key, value in arguments.entries_at("arguments"):
        is_text = isinstance(value, Scalar) and value.kind is not Kind.NULL
        text = to_json(value) if is_text else None
        if isinstance(text, str) and not _MEMORY_REFERENCE.fullmatch(text):
            message = (
                f"Trailblaze will not save a recording while `{key.text}` holds literal text; "
                "keep the whole value in memory and write `{{its_key}}` alone"
            )
            yield warning(value.span, Code.LITERAL_LAUNCH_ARGUMENT, message)
