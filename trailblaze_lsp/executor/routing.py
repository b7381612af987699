"""Which tools run here, and which calls only Trailblaze itself can run."""

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.cleanups import REGISTER_CLEANUP
from trailblaze_lsp.executor.device import Device
from trailblaze_lsp.executor.drivers.registry import tool_names
from trailblaze_lsp.executor.exec_tool import COMMAND_TOOLS
from trailblaze_lsp.executor.memory_tools import MEMORY_TOOLS
from trailblaze_lsp.executor.outcome import DispatchError, UnsupportedError
from trailblaze_lsp.executor.reach import reachable
from trailblaze_lsp.model.calls import RUN_IF, Call
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.workspace.sources import Sources

SLEEP = "sleep"

_NEED_NO_DEVICE = frozenset((*COMMAND_TOOLS, *MEMORY_TOOLS, REGISTER_CLEANUP, SLEEP))
_NEED_A_MODEL = ("rememberText", "rememberNumber", "rememberWithAi", "assertWithAi")


def resolve(name: str, catalog: Catalog, device: Device) -> Tool:
    """A tool that can start here, on that device."""
    tool = catalog.resolve(name)
    if tool is None:
        message = catalog.explain_missing(name)
        if name in catalog.trailmap.typed:
            raise UnsupportedError(
                f"`{name}` is in the generated typings, but we have no source for it"
            )
        if catalog.gap:
            raise UnsupportedError(f"{message} ({catalog.gap})")
        raise DispatchError(message)
    if not _runs_here(tool, device):
        raise UnsupportedError(f"`{name}` {_why_not(tool, device)}")
    if device.driver is None and tool.scripted:
        raise UnsupportedError(f"`{name}` {_unknown_platform(device)}")
    if device.driver and not drivers.fits(tool, device.driver):
        raise DispatchError(f"`{name}` does not run on {device.driver}")
    if tool.classifiers and (missing := sorted(tool.classifiers - set(device.segments))):
        raise UnsupportedError(
            f"`{name}` needs a device classified as {'-'.join(missing)}; name one with `-d`"
        )
    return tool


def needs_trailblaze(
    calls: list[Call], catalog: Catalog, device: Device, sources: Sources
) -> str | None:
    """The first tool that the calls or their scripts name and that only Trailblaze can run."""
    if device.driver is None:
        return None
    has_screen = bool(tool_names(device.driver))
    if not has_screen and any(call.conditional and call.conditional.selector for call in calls):
        return RUN_IF
    for name in reachable((call.name for call in calls), catalog, sources).names:
        tool = catalog.resolve(name)
        if tool is None:
            if name in catalog.trailmap.typed:
                return name
        elif drivers.fits(tool, device.driver) and not (
            name in _NEED_A_MODEL or _runs_here(tool, device)
        ):
            return name
    return None


def _runs_here(tool: Tool, device: Device) -> bool:
    if not tool.bundled:
        return tool.implementation is not None
    name = tool.name
    return name == RUN_IF or name in _NEED_NO_DEVICE or name in tool_names(device.driver)


def _why_not(tool: Tool, device: Device) -> str:
    if not tool.bundled:
        return "is a Kotlin class, which only Trailblaze itself can run"
    if tool.name in _NEED_A_MODEL:
        return "needs a language model, which only Trailblaze itself can ask"
    if device.driver is None:
        return _unknown_platform(device)
    if not drivers.fits(tool, device.driver):
        return f"is a tool for {' or '.join(sorted(tool.platforms))}, not for {device.driver}"
    return f"on {device.driver} can be run only by Trailblaze itself"


def _unknown_platform(device: Device) -> str:
    return (
        f"needs a platform, and that of the device `{device.classifier}` is unknown; "
        "pin its `driver` in `config.devices`"
    )
