"""Tool calls and `runIf`: their shape, and the one walker that finds every call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.syntax.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    guess_type,
    is_null,
    is_opaque,
    kind_of,
    place,
)
from trailblaze_lsp.text.findings import Code, Finding, Span, error, misspelt
from trailblaze_lsp.text.remedies import AddKeys, EmptyArguments, Remedy, respelling
from trailblaze_lsp.text.wording import closest, listed

RUN_IF = "runIf"
MAX_NESTING = 2

_RUN_IF_KEYS = ("condition", "then", "else", "negate")
_CONDITION_KEYS = ("selector", "tool")


@dataclass(slots=True, eq=False)
class Call:
    key: Scalar
    # A map, null, or a value that cannot be read.
    arguments: Node
    # How many `runIf`s enclose it.
    depth: int = 0
    # Further keys of the same list item, which Trailblaze drops.
    extra_keys: tuple[Scalar, ...] = ()
    conditional: "Conditional | None" = None

    @property
    def name(self) -> str:
        return self.key.text


@dataclass(slots=True, eq=False)
class Conditional:
    """The readable parts of a `runIf`. It can run only if reading it gave no findings."""

    then: list[Call]
    otherwise: list[Call]
    selector: tuple[Scalar, Node] | None = None
    probe: Call | None = None
    # None while it is a token.
    negate: bool | None = False


def walk(calls: Iterable[Call]) -> Iterator[Call]:
    """Every call, including those in conditions and in both branches."""
    for call in calls:
        yield call
        if inner := call.conditional:
            yield from walk([inner.probe] if inner.probe else ())
            yield from walk(inner.then)
            yield from walk(inner.otherwise)


def read_calls(items: list[Node], findings: list[Finding], depth: int = 0) -> list[Call]:
    calls = (read_call(item, item.span, findings, depth) for item in items)
    return [call for call in calls if call]


def read_call(item: Node, owner: Span, findings: list[Finding], depth: int = 0) -> Call | None:
    """Reads one `name: {arguments}` map."""
    code = Code.RUNIF_SHAPE if depth else Code.CALL_SHAPE
    if not isinstance(item, Mapping) or not item.entries:
        if not is_opaque(item) and not (isinstance(item, Mapping) and item.partial):
            findings.append(_not_a_call(item, place(item, owner), code))
        return None
    (key, arguments), *extra = item.entries.values()
    if extra and (depth or (key.text == RUN_IF and is_null(arguments))):
        stray, _ = extra[0]
        findings.append(error(stray.span, code, stray_key_message(key, arguments, stray)))
        return None
    call = named_call(key, arguments, findings, depth)
    call.extra_keys = tuple(extra_key for extra_key, _ in extra)
    return call


def named_call(key: Scalar, arguments: Node, findings: list[Finding], depth: int = 0) -> Call:
    """Reads a call whose name and arguments are already apart."""
    if isinstance(arguments, Scalar | Sequence) and not is_null(arguments):
        code = Code.RUNIF_SHAPE if depth else Code.CALL_SHAPE
        message = f"the arguments of `{key.text}` must be a map of names, not {kind_of(arguments)}"
        findings.append(error(arguments.span, code, message))
        arguments = Node(*arguments.span)
    call = Call(key, arguments, depth)
    if key.text == RUN_IF and not is_opaque(arguments):
        call.conditional = _read_conditional(call, findings)
    return call


def stray_key_message(key: Scalar, arguments: Node, stray: Scalar) -> str:
    if is_null(arguments):
        return f"`{stray.text}` stands beside `{key.text}`; indent it to make it an argument"
    return (
        f"`{stray.text}` stands beside `{key.text}`, but an item holds one call; "
        "indent it if it is an argument, or make it an item of its own"
    )


def _not_a_call(item: Node, span: Span, code: Code) -> Finding:
    if isinstance(item, Scalar) and item.text.isidentifier() and not is_null(item):
        message = f"a call needs its arguments, even when there are none; write `{item.text}: {{}}`"
        return error(span, code, message, EmptyArguments())
    found = "an empty map" if isinstance(item, Mapping) else kind_of(item)
    return error(span, code, f"expected one call, written `toolName: {{arguments}}`, not {found}")


def _read_conditional(call: Call, findings: list[Finding]) -> Conditional:
    def refuse(span: Span, message: str, *remedies: Remedy) -> None:
        findings.append(error(span, Code.RUNIF_SHAPE, message, *remedies))

    if call.depth == MAX_NESTING:
        message = f"`runIf` nests at most {MAX_NESTING} deep; move this logic into a scripted tool"
        findings.append(error(call.key.span, Code.RUNIF_DEPTH, message))
    node = call.arguments if isinstance(call.arguments, Mapping) else Mapping(0, 0, {})
    conditional = Conditional([], [])
    present = set(node.entries)
    for name, (key, value) in node.entries.items():
        if name not in _RUN_IF_KEYS:
            meant = "condition" if name in (*_CONDITION_KEYS, "if", "when") else None
            unused = [known for known in _RUN_IF_KEYS if known not in present]
            meant = meant or closest(name, unused)
            present.add(meant or name)
            remedies = (
                () if name in _CONDITION_KEYS else respelling(name, meant, unused, is_own=False)
            )
            refuse(key.span, f"`runIf` has no key `{name}`; {_advise_key(name, meant)}", *remedies)
        elif is_opaque(value):
            continue
        elif name == "condition":
            _read_condition(key, value, conditional, findings, call.depth + 1)
        elif name == "negate":
            text = value.text if isinstance(value, Scalar) else ""
            conditional.negate = flag if isinstance(flag := guess_type(text), bool) else None
            if conditional.negate is None and not ANY_TOKEN.search(text):
                refuse(place(value, key.span), "`negate` must be `true` or `false`")
        elif isinstance(value, Sequence):
            branch = conditional.then if name == "then" else conditional.otherwise
            branch += read_calls(value.items, findings, call.depth + 1)
        else:
            advice = "write `[]` for none" if is_null(value) else "even one call is a list item"
            message = f"`{name}` must be a list of calls, not {kind_of(value)}; {advice}"
            refuse(place(value, key.span), message)
    if not node.partial and (missing := [k for k in ("condition", "then") if k not in present]):
        blanks = AddKeys(tuple((key, [] if key == "then" else {"selector": {}}) for key in missing))
        refuse(call.key.span, f"`runIf` needs {listed(missing, 'and')}", blanks)
    return conditional


def _advise_key(name: str, meant: str | None) -> str:
    if name in _CONDITION_KEYS:
        return "it belongs under `condition`"
    return f"did you mean `{meant}`?" if meant else f"it takes {listed(_RUN_IF_KEYS, 'and')}"


def _read_condition(
    owner: Scalar, node: Node, conditional: Conditional, findings: list[Finding], depth: int
) -> None:
    def refuse(span: Span, message: str) -> None:
        findings.append(error(span, Code.RUNIF_SHAPE, message))

    expected = "`condition` takes exactly one of `selector` or `tool`"
    if not isinstance(node, Mapping) or not (node.entries or node.partial):
        refuse(place(node, owner.span), expected)
        return
    seen = False
    for name, (key, value) in node.entries.items():
        if name not in _CONDITION_KEYS:
            advice = "it belongs beside `condition`" if name in _RUN_IF_KEYS else expected
            unused = () if seen else _CONDITION_KEYS
            unknown = error(key.span, Code.RUNIF_SHAPE, f"`condition` has no key `{name}`")
            findings.append(misspelt(unknown, name, unused, advice))
            continue
        if seen:
            refuse(key.span, f"{expected}, not both; nest a second `runIf` to test both")
        seen = True
        if name == "tool":
            conditional.probe = read_call(value, key.span, findings, depth)
        elif isinstance(value, Mapping) or is_opaque(value):
            conditional.selector = (key, value)
        else:
            refuse(place(value, key.span), f"`selector` must be a map, not {kind_of(value)}")
