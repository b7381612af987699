"""The Android tools that swipe and scroll."""

from trailblaze_lsp.executor.drivers.android.elements import await_element
from trailblaze_lsp.executor.drivers.android.phone import Phone
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.screen.patterns import matches_whole, quote
from trailblaze_lsp.screen.tree import IDENTITIES, Bounds, ScreenNode
from trailblaze_lsp.screen.uiautomator import ACCESSIBILITY

SCROLL_SECONDS = 20.0

# The finger's start and end, in percent of the screen.
_Stroke = tuple[int, int, int, int]

_SWIPE_MS = 400
_STROKES: dict[str, _Stroke] = {
    "UP": (50, 50, 50, 10),
    "DOWN": (50, 50, 50, 90),
    "LEFT": (90, 50, 10, 50),
    "RIGHT": (10, 50, 90, 50),
}
_BAND_STROKES: dict[str, dict[str, _Stroke]] = {
    band: {
        "UP": (50, low, 50, high),
        "DOWN": (50, high, 50, low),
        "LEFT": (85, middle, 15, middle),
        "RIGHT": (15, middle, 85, middle),
    }
    for band, (high, middle, low) in {"TOP": (15, 25, 40), "BOTTOM": (60, 75, 85)}.items()
}
_OPPOSITE = {"UP": "DOWN", "DOWN": "UP", "LEFT": "RIGHT", "RIGHT": "LEFT"}
# As many as Trailblaze has time for. Ours are slower, so time alone would give up sooner.
_MOST_SWIPES = 40
_MOST_CENTERING_SWIPES = 5


def swipe(phone: Phone, arguments: Arguments) -> str:
    direction, text = arguments["direction"], arguments["swipeOnElementText"]
    start = None
    # The accessibility driver ignores the element.
    if text is not None and phone.dialect != ACCESSIBILITY:
        bounds = await_element(phone, {phone.dialect: {"textRegex": text}}).bounds
        start = bounds.center if bounds else None
    _swipe(phone, _STROKES[direction], _SWIPE_MS, start)
    return f"Swiped {direction.lower()}"


def scroll_until_visible(phone: Phone, arguments: Arguments) -> str:
    text, pattern, direction = (
        arguments["text"],
        arguments["textRegex"] or "",
        arguments["direction"],
    )
    if not (target := pattern.strip() or text.strip() or (arguments["id"] or "").strip()):
        raise FailedError("give a `text`, `textRegex` or `id` that is not blank")
    pattern = pattern if pattern.strip() else f".*{quote(text)}.*"
    finger = _OPPOSITE[direction]
    stroke = _BAND_STROKES.get(arguments["scrollStartPosition"], _STROKES)[finger]
    centering = _MOST_CENTERING_SWIPES if _should_center(phone, arguments) else 0
    deadline, screens = phone.now() + SCROLL_SECONDS, list[str | None]()
    while True:
        is_stuck = len(screens) > 1 and screens[-1] == screens[-2]
        if bounds := _locate(phone.capture(), pattern, arguments["id"], arguments["index"]):
            if is_stuck or not centering or _has_neared_center(phone, bounds, finger):
                return f"Scrolled {direction.lower()} to `{target}`"
            centering -= 1
        elif len(screens) >= _MOST_SWIPES or (is_stuck and phone.now() > deadline):
            raise FailedError(
                f"`{target}` did not show in {len(screens)} swipes {direction.lower()}"
            )
        screens.append(_swipe(phone, stroke, arguments["scrollDurationMs"] or _SWIPE_MS))


def _swipe(
    phone: Phone, stroke: _Stroke, duration_ms: int, start: tuple[int, int] | None = None
) -> str | None:
    """Gives the screen that it leaves."""
    (x, y), (to_x, to_y) = phone.point_at(*stroke[:2]), phone.point_at(*stroke[2:])
    if start:
        to_x, to_y = (start[0], to_y) if x == to_x else (to_x, start[1])
    phone.input("swipe", *(start or (x, y)), to_x, to_y, duration_ms)
    return phone.settle()


def _should_center(phone: Phone, arguments: Arguments) -> bool:
    if arguments["centerElement"] is not None:
        return bool(arguments["centerElement"])
    return phone.dialect == ACCESSIBILITY and arguments["direction"] in ("UP", "DOWN")


def _has_neared_center(phone: Phone, bounds: Bounds, finger: str) -> bool:
    axis = 1 if finger in ("UP", "DOWN") else 0
    share = bounds.center[axis] / phone.size[axis]
    return share < 0.7 if finger in ("UP", "LEFT") else share > 0.3


def _locate(root: ScreenNode, text: str, resource_id: str | None, index: int) -> Bounds | None:
    """Maestro's own search, on any driver: any of a node's texts, and an id with no package."""

    def matches(node: ScreenNode) -> bool:
        texts = [node.fields.get(name) or "" for name in IDENTITIES[node.dialect].texts]
        own_id = node.fields["resourceId"] or ""
        return _any_matches(text, [*texts, *(each.replace("\n", " ") for each in texts)]) and (
            resource_id is None or _any_matches(resource_id, [own_id, own_id.rpartition("/")[2]])
        )

    found = [node.bounds for node in (root, *root.descendants()) if node.bounds and matches(node)]
    found.sort(key=lambda bounds: (bounds.top, bounds.left))
    return found[index] if -len(found) <= index < len(found) else None


def _any_matches(pattern: str, texts: list[str]) -> bool:
    return any(matches_whole(pattern, text, maestro=True) for text in texts)
