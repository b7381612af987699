"""The `web_*` tools that act on an element."""

from playwright.sync_api import FloatRect, Position

from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.drivers.web.locators import (
    Element,
    element_of,
    find_element,
)
from trailblaze_lsp.executor.drivers.web.tab import Tab
from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.screen.locating import ELEMENT_ID
from trailblaze_lsp.text.wording import listed

_WHEEL = {"DOWN": (0, 1), "UP": (0, -1), "RIGHT": (1, 0), "LEFT": (-1, 0)}
_DRAG_STEPS = 10


def click(tab: Tab, arguments: Arguments) -> str:
    locator, name = element_of(tab, arguments)
    locator.click()
    return f"Clicked {name}"


def hover(tab: Tab, arguments: Arguments) -> str:
    locator, name = element_of(tab, arguments)
    locator.hover()
    return f"Hovered over {name}"


def type_text(tab: Tab, arguments: Arguments) -> str:
    locator, name = element_of(tab, arguments)
    enter = locator.fill if arguments["clearFirst"] else locator.press_sequentially
    enter(arguments["text"])
    return f"Typed into {name}"


def fill_secret(tab: Tab, arguments: Arguments) -> str:
    tab.context.masker.add(arguments["value"])
    locator, name = element_of(tab, arguments)
    locator.fill(arguments["value"])
    return f"Filled a secret into {name}"


def select_option(tab: Tab, arguments: Arguments) -> str:
    if not arguments["values"]:
        raise FailedError("`values` is empty")
    locator, name = element_of(tab, arguments)
    locator.select_option(arguments["values"])
    return f"Selected {listed(arguments['values'], 'and')} in {name}"


def scroll(tab: Tab, arguments: Arguments) -> str:
    name = "the page"
    if arguments["nodeSelector"] is not None or (arguments["ref"] or "").strip():
        locator, name = element_of(tab, arguments)
        locator.hover()
    direction, amount = arguments["direction"], arguments["amount"]
    tab.page.mouse.wheel(*(amount * sign for sign in _WHEEL[direction]))
    tab.await_paint()
    return f"Scrolled {name} {direction.lower()} by {amount}"


def drag(tab: Tab, arguments: Arguments) -> str:
    drop_ref = arguments["dropRef"]
    if drop_ref and ELEMENT_ID.fullmatch(drop_ref.strip()):
        raise FailedError(
            f"`dropRef` cannot be an element id such as `{drop_ref}`; "
            "give a role and name, or `css=…`"
        )
    source = element_of(tab, arguments)
    source.locator.scroll_into_view_if_needed()
    _box(source)
    if drop_ref is None:
        mouse = tab.page.mouse
        source.locator.hover()
        mouse.down()
        mouse.move(arguments["x"], arguments["y"], steps=_DRAG_STEPS)
        mouse.up()
        return f"Dragged {source.name} to {arguments['x']}, {arguments['y']}"
    target = find_element(tab, None, drop_ref)
    box, x, y = _box(target), arguments["dropOffsetX"], arguments["dropOffsetY"]
    position = Position(
        x=box["width"] / 2 if x is None else x, y=box["height"] / 2 if y is None else y
    )
    source.locator.drag_to(target.locator, target_position=position)
    return f"Dragged {source.name} to {target.name}"


def _box(element: Element) -> FloatRect:
    if box := element.locator.bounding_box():
        return box
    raise FailedError(f"{element.name} is not visible")
