"""The tools that only read the screen, and so run on any device."""

import re
from collections.abc import Callable

from trailblaze_lsp.executor.drivers.device import Device, describe
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.outcome import FailedError, Success, UnsupportedError
from trailblaze_lsp.screen.templates import APP_ID_TOKEN
from trailblaze_lsp.screen.tree import IDENTITIES, ScreenNode
from trailblaze_lsp.screen.waypoints import Condition, conditions_for
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.text.wording import counted, did_you_mean

_QUERY_INTERVAL = 0.3
_FRACTION = r"(\.[0-9]+)?"
_LEADING_NUMBER = re.compile(rf"-?[0-9]+{_FRACTION}")
_TRAILING_NUMBER = re.compile(rf"-?[0-9]{{1,3}}(,[0-9]{{3}})*{_FRACTION}$")


def _find_selector_matches(device: Device, arguments: Arguments) -> Success:
    found = _query(device, arguments["selectors"], arguments["timeoutMs"])
    return Success(f"{sum(map(bool, found))} of {counted(len(found), 'selector')} matched", found)


def _find_matches(device: Device, arguments: Arguments) -> Success:
    (found,) = _query(device, [arguments["selector"]], arguments["timeoutMs"])
    return Success(f"{counted(len(found), 'element')} matched", found)


def _query(device: Device, selectors: list[Json], timeout_ms: int | None) -> list[list[Json]]:
    def look() -> list[list[Json]] | None:
        root = device.screen()
        found = [device.match(root, selector) for selector in selectors]
        if not any(found):
            return None
        paths = root.index_paths()
        return [[_descriptor(node, paths[node]) for node in nodes] for nodes in found]

    return device.poll(look, (timeout_ms or 0) / 1000, _QUERY_INTERVAL) or [[] for _ in selectors]


def _descriptor(node: ScreenNode, path: list[int]) -> Json:
    identity = IDENTITIES[node.dialect]
    described = {
        "indexPath": path,
        "bounds": node.bounds and node.bounds._asdict(),
        "matchedText": node.text,
        "accessibilityId": node.fields.get(identity.label),
        "resourceId": node.fields.get(identity.id),
    }
    return {key: value for key, value in described.items() if value is not None}


def _matches_now(device: Device, selector: Json) -> list[ScreenNode]:
    return device.match(device.screen(), device.for_target(selector))


def _assert_match_count(device: Device, arguments: Arguments) -> str:
    selector, exact = arguments["nodeSelector"], arguments["exact"]
    least, most = (arguments["min"], arguments["max"]) if exact is None else (exact, exact)
    count = len(_matches_now(device, selector))
    said = f"{describe(selector)} matches {counted(count, 'element')}"
    if least is not None and count < least:
        raise FailedError(f"{said}, fewer than {least}")
    if most is not None and count > most:
        raise FailedError(f"{said}, more than {most}")
    return said


def _assert_waypoint(device: Device, arguments: Arguments) -> str:
    name, unmet = arguments["waypoint"], list[str]()
    conditions = _conditions(device, name)

    def has_arrived() -> bool:
        root = device.screen()
        counts = [
            0 if c.selector is None else len(device.match(root, c.selector)) for c in conditions
        ]
        unmet[:] = [
            _explain(condition, count)
            for condition, count in zip(conditions, counts, strict=True)
            if not condition.is_met_by(count)
        ]
        return not unmet

    if not device.poll(
        has_arrived, arguments["timeoutMs"] / 1000, arguments["pollIntervalMs"] / 1000
    ):
        raise FailedError(f"the screen is not `{name}`: {'; '.join(unmet)}")
    return f"The screen is `{name}`"


def _conditions(device: Device, name: str) -> list[Condition]:
    waypoints, classifier = device.context.waypoints(), device.context.classifier
    if (waypoint := waypoints.get(name)) is None:
        # A build of Trailblaze may bring waypoints of its own.
        raise UnsupportedError(
            f"this workspace has no waypoint `{name}`{did_you_mean(name, waypoints)}"
        )
    if not waypoint.loads:
        raise UnsupportedError(f"Trailblaze would not load {waypoint.path}; fix its errors")
    if (written := conditions_for(waypoint.values, classifier)) is None:
        raise _no_variant(name, waypoint.values, classifier)
    conditions = [c._replace(selector=device.for_target(c.selector)) for c in written]
    if APP_ID_TOKEN in describe([condition.selector for condition in conditions]):
        raise FailedError(f"`{name}` uses {APP_ID_TOKEN}, and the target has no app id here")
    return conditions


def _no_variant(name: str, waypoint: Json, classifier: str) -> Exception:
    message = f"the waypoint `{name}` has no variant for `{classifier}`"
    # Trailblaze knows more of a device than its platform, such as whether it is a tablet.
    if closer := [key for key in waypoint if key.startswith(f"{classifier}-")]:
        return UnsupportedError(f"{message}; name the device more exactly, as in `-d {closer[0]}`")
    return FailedError(message)


def _explain(condition: Condition, count: int) -> str:
    what = condition.description or describe(condition.selector)
    if condition.is_forbidden:
        return f"{what} is forbidden, but is there"
    return f"{what} is missing" if count == 0 else f"{what} has {count} of {condition.min_count}"


def _remember_text(device: Device, arguments: Arguments) -> str:
    text = _read_text(device, arguments["nodeSelector"])
    return _remember(device, arguments["variable"], text, text)


def _remember_number(device: Device, arguments: Arguments) -> str:
    """Trailblaze sees a number only at either end of the text, and a grouped one at its end."""
    text = _read_text(device, arguments["nodeSelector"])
    found = (
        _TRAILING_NUMBER.match(text) or _LEADING_NUMBER.match(text) or _TRAILING_NUMBER.search(text)
    )
    if not found:
        raise FailedError(f"`{text}` neither starts nor ends with a number")
    return _remember(device, arguments["variable"], found[0].replace(",", ""), text)


def _read_text(device: Device, selector: Json) -> str:
    found = _matches_now(device, selector)
    if not found:
        device.note_capture(missed=selector)
    if len(found) != 1:
        raise FailedError(f"{describe(selector)} must match one element, and matches {len(found)}")
    (node,) = found
    # A selector that tests just one of the node's texts reads that one.
    block = selector.get(node.dialect) or {}
    names = (f"{name}Regex" for name in IDENTITIES[node.dialect].texts)
    tested = [node.value_for(name) for name in names if block.get(name) is not None]
    if not (text := tested[0] if len(tested) == 1 else node.text):
        raise FailedError(f"the element that matches {describe(selector)} has no text")
    return str(text)


def _remember(device: Device, variable: str, value: str, source: str) -> str:
    context = device.context
    context.memory.set(variable, value, secret=context.masker.mask(source) != source)
    return f"Remembered `{variable}` = {value}"


def take_snapshot(_device: Device, arguments: Arguments) -> str:
    return f"The snapshot `{arguments['screenName']}` is only for Trailblaze's report"


SCREEN_TOOLS: dict[str, Callable[[Device, Arguments], Success | str]] = {
    "findSelectorMatches": _find_selector_matches,
    "findMatches": _find_matches,
    "assertMatchCount": _assert_match_count,
    "assertWaypoint": _assert_waypoint,
    "rememberTextBySelector": _remember_text,
    "rememberNumberBySelector": _remember_number,
    "takeSnapshot": take_snapshot,
}
