"""Runs the `web_*` tools."""

from collections.abc import Callable
from functools import cached_property

from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.drivers.screen_tools import SCREEN_TOOLS, take_snapshot
from trailblaze_lsp.executor.drivers.web import assertions, element_tools, network_tools, page_tools
from trailblaze_lsp.executor.drivers.web.locators import by_ref, describe_target
from trailblaze_lsp.executor.drivers.web.overlay import Overlay
from trailblaze_lsp.executor.drivers.web.tab import Tab
from trailblaze_lsp.executor.outcome import Success

_Tools = dict[str, Callable[[Tab, Arguments], str]]

_NEED_NO_PAGE: _Tools = {
    "web_navigate": page_tools.navigate,
    "web_resize": page_tools.resize,
    "web_wait": page_tools.wait,
    "web_snapshot": take_snapshot,
    "web_requestDetails": page_tools.request_details,
    "web_applyCookies": network_tools.apply_cookies,
    "web_cancelResponseObservation": network_tools.cancel_observation,
}
TOOLS: _Tools = _NEED_NO_PAGE | {
    "web_currentUrl": page_tools.current_url,
    "web_waitForUrl": page_tools.wait_for_url,
    "web_pressKey": page_tools.press_key,
    "web_evaluate": page_tools.evaluate,
    "web_click": element_tools.click,
    "web_hover": element_tools.hover,
    "web_type": element_tools.type_text,
    "web_fillSecret": element_tools.fill_secret,
    "web_selectOption": element_tools.select_option,
    "web_scroll": element_tools.scroll,
    "web_drag": element_tools.drag,
    "web_verifyTextVisible": assertions.verify_text_visible,
    "web_verifyElementVisible": assertions.verify_element_visible,
    "web_verifyListVisible": assertions.verify_list_visible,
    "web_verifyValue": assertions.verify_value,
    "web_requireTextInViewport": assertions.require_text_in_viewport,
    "web_verifyTextAbsentForDuration": assertions.verify_text_absent,
    "web_getStorageState": network_tools.get_storage_state,
    "web_assertNetworkEvent": network_tools.assert_network_event,
    "web_beginResponseObservation": network_tools.begin_observation,
    "web_assertResponseObserved": network_tools.assert_observed,
}


class WebDriver(Tab):
    instance_id = DEFAULT_DRIVERS["web"]
    app_id = None

    @cached_property
    def overlay(self) -> Overlay:
        return Overlay(self)

    def count(self, ref: str) -> int:
        return by_ref(self, ref).count()

    def _run(self, tool: str, arguments: Arguments) -> Success | str:
        if tool in SCREEN_TOOLS:
            return SCREEN_TOOLS[tool](self, arguments)
        if tool not in _NEED_NO_PAGE:
            self.need_page()
        target = describe_target(arguments.get("nodeSelector"), arguments.get("ref"))
        what = f"{tool} failed on {target}" if target else f"{tool} failed"
        own_wait = max(arguments.get("timeoutMs", 0), 0) / 1000
        with self.settler.action(settles=tool != "web_evaluate"), self.failing_as(what, own_wait):
            return TOOLS[tool](self, arguments)
