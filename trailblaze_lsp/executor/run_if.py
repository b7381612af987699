"""The `runIf` tool."""

from collections.abc import Callable
from typing import Protocol

from trailblaze_lsp.catalog import framework
from trailblaze_lsp.executor.memory import Memory
from trailblaze_lsp.executor.outcome import DispatchError, FailedError, Success
from trailblaze_lsp.model.arguments import read_selector
from trailblaze_lsp.model.calls import Call, Conditional, named_call
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.findings import Finding, first_error


class Dispatch(Protocol):
    def __call__(self, call: Call, *, is_condition: bool = False) -> Success: ...


def run_if(
    call: Call, memory: Memory, dispatch: Dispatch, is_on_screen: Callable[[Json], bool]
) -> Success:
    conditional = call.conditional if call.depth else _read_whole_tree(call, memory)
    if conditional is None or conditional.negate is None:
        raise DispatchError(
            "`runIf` needs a map of arguments, and `negate` must be `true` or `false`"
        )
    if conditional.selector:
        memory.require_filled(conditional.selector[1])
    verdict = _holds(conditional, dispatch, is_on_screen) != conditional.negate
    branch = conditional.then if verdict else conditional.otherwise
    results = [(inner, dispatch(inner)) for inner in branch]
    nested = "; ".join(result.message or "" for inner, result in results if inner.conditional)
    choice = "condition=true ran=then" if verdict else "condition=false ran=else"
    summary = f"runIf: {choice} ({len(branch)} tools)"
    return Success(f"{summary} nested=[{nested}]" if nested else summary)


def _read_whole_tree(call: Call, memory: Memory) -> Conditional | None:
    """Tokens are filled in, and every shape is checked, before any part runs."""
    findings: list[Finding] = []
    filled = named_call(call.key, memory.fill_node(call.arguments), findings)
    if refusal := first_error(findings):
        raise DispatchError(refusal.message, refusal.span)
    return filled.conditional


def _holds(
    conditional: Conditional, dispatch: Dispatch, is_on_screen: Callable[[Json], bool]
) -> bool:
    if conditional.selector:
        selector, findings, *_ = read_selector(
            *conditional.selector, framework.selector_shape(), running=True
        )
        if refusal := first_error(findings):
            raise DispatchError(refusal.message, refusal.span)
        return is_on_screen(selector)
    assert conditional.probe is not None
    try:
        dispatch(conditional.probe, is_condition=True)
    except DispatchError:
        raise
    except FailedError:
        return False
    return True
