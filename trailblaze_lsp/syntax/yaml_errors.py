"""Turns libyaml's errors into findings at the place that the author has to change."""

import re
from collections.abc import Callable

from yaml import MarkedYAMLError
from yaml.reader import ReaderError

from trailblaze_lsp.syntax.yaml_indents import find_misindent
from trailblaze_lsp.text.findings import Code, Finding, Span, error
from trailblaze_lsp.text.remedies import Quote

MAX_DEPTH = 100
DEPTH_MESSAGE = f"nested more than {MAX_DEPTH} levels deep, which is more than we read"
TAB_MESSAGE = "YAML cannot be indented with tabs; use spaces"
_TOKEN_MESSAGE = "YAML reads an unquoted `{{` as a map; put the value in quotes"

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_UNQUOTED_TOKEN = re.compile(r"^ *(?:- )*(?:[\w-]+: +)?(\{\{)", re.M)
_NO_BREAK_SPACE = re.compile(r"^ *(?:-|(?:- )?[\w-]+:)?\xa0", re.M)
_ADVICE = {
    "could not find expected ':'": "this line is not a `key: value` pair; is a colon missing?",
    "mapping values are not allowed in this context": (
        "a key cannot start here; check the indent and the colon on the line above, "
        "or quote a value that holds `: `"
    ),
    "did not find expected key": (
        "expected a key here; check this line's indent, and any quotes before it"
    ),
    "did not find expected '-' indicator": "expected a `- ` list item here; check the indent",
    "did not find expected <document start>": (
        "this line stands outside the file's first block; check the indents"
    ),
    "block sequence entries are not allowed in this context": (
        "a `- ` list item cannot start here; check the indent"
    ),
    "found unknown escape character": (
        "unknown escape in double quotes; double the backslash or use single quotes"
    ),
}
_MAY_BE_INDENT = frozenset(advice for said, advice in _ADVICE.items() if "escape" not in said)


def explain(
    problem: MarkedYAMLError | ReaderError | UnicodeEncodeError,
    text: str,
    parses: Callable[[str], bool],
) -> Finding:
    if isinstance(problem, MarkedYAMLError):
        start, message = _locate(problem, text)
        if message in _MAY_BE_INDENT and (wrong := find_misindent(text, start, parses)):
            start, message = wrong.offset, f"this line's indent does not fit; {wrong.advice}"
        span = _to_line_end(text, start)
        is_token = message == _TOKEN_MESSAGE
        return unquoted_token(span) if is_token else error(span, Code.YAML_SYNTAX, message)
    if isinstance(problem, ReaderError):
        start = len(text.encode()[: problem.position].decode(errors="ignore"))
    else:
        start = problem.start
    message = f"YAML cannot hold the character U+{ord(text[start]):04X}; remove or escape it"
    return error(Span(start, start + 1), Code.YAML_SYNTAX, message)


def unquoted_token(span: Span) -> Finding:
    return error(span, Code.YAML_SYNTAX, _TOKEN_MESSAGE, Quote(safe=True))


def _locate(problem: MarkedYAMLError, text: str) -> tuple[int, str]:
    said, context = problem.problem or "", problem.context or ""
    at = problem.problem_mark.index if problem.problem_mark else 0
    opened = problem.context_mark.index if problem.context_mark else at
    if "nesting depth" in said:
        return at, DEPTH_MESSAGE
    if "tab character" in said or text[at : at + 1] == "\t":
        return at, TAB_MESSAGE
    if token := _UNQUOTED_TOKEN.search(text, text.rfind("\n", 0, at) + 1, at):
        return token.start(1), _TOKEN_MESSAGE
    if text.startswith("```", at):
        return at, "this Markdown code fence is not YAML; remove it"
    # The line that holds one still parses, as text, so libyaml fails on a later line.
    if pasted := _NO_BREAK_SPACE.search(text, 0, at + 1):
        return pasted.end() - 1, "YAML needs a plain space here, not a no-break space (U+00A0)"
    if "quoted scalar" in context and said.startswith("found unexpected"):
        return opened, "this quote is never closed"
    if "flow mapping" in context or "flow sequence" in context:
        closer = "}" if "mapping" in context else "]"
        same_line = at < len(text) and "\n" not in text[opened:at]
        return at if same_line else opened, f"expected `,` or the closing `{closer}`"
    return opened if "simple key" in context else at, _ADVICE.get(said, said)


def _to_line_end(text: str, start: int) -> Span:
    line = _REST_OF_LINE.match(text, start)
    if line and (rest := line[0].rstrip() or line[0].rstrip(" ")):
        return Span(start, start + len(rest))
    end = len(text[:start].rstrip())
    return Span(max(end - 1, 0), end)
