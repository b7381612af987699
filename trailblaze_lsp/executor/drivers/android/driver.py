"""Runs the Android tools."""

from collections.abc import Callable

from trailblaze_lsp.executor.drivers.android import apps, elements, keyboard, swipes, taps
from trailblaze_lsp.executor.drivers.android.phone import Phone
from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.drivers.screen_tools import SCREEN_TOOLS
from trailblaze_lsp.executor.outcome import Success

TOOLS: dict[str, Callable[[Phone, Arguments], Success | str]] = {
    **SCREEN_TOOLS,
    "tapOnElementBySelector": taps.tap_by_selector,
    "tapOnElementWithText": taps.tap_on_text,
    "tapOnElementWithAccessibilityText": taps.tap_on_whole_text,
    "longPressOnElementWithText": taps.long_press_on_whole_text,
    "longPressElementWithAccessibilityText": taps.long_press_on_whole_text,
    "tapOnPoint": taps.tap_on_point,
    "tapOnPercent": taps.tap_on_percent,
    "assertVisibleBySelector": elements.assert_visible,
    "assertVisibleWithText": elements.assert_visible_with,
    "assertVisibleWithAccessibilityText": elements.assert_visible_with,
    "assertVisibleWithResourceId": elements.assert_visible_with,
    "assertNotVisibleBySelector": elements.assert_not_visible,
    "assertNotVisibleWithText": elements.assert_text_not_visible,
    "waitUntilNotVisible": elements.wait_until_not_visible,
    "inputText": keyboard.input_text,
    "inputTextRandom": keyboard.input_random_text,
    "eraseText": keyboard.erase_text,
    "clearText": keyboard.clear_text,
    "pressKey": keyboard.press_key,
    "pressBack": keyboard.press_key,
    "hideKeyboard": keyboard.hide_keyboard,
    "swipe": swipes.swipe,
    "scrollUntilTextIsVisible": swipes.scroll_until_visible,
    "wait": apps.wait,
    "launchApp": apps.launch_app,
    "openApp": apps.open_app,
    "openUrl": apps.open_url,
    "android_forceStop": apps.force_stop,
    "android_grantPermissions": apps.grant_permissions,
    "android_adbShell": apps.adb_shell,
    "mobile_clearAppData": apps.clear_app_data,
    "mobile_listInstalledApps": apps.list_installed_apps,
}


class AndroidDriver(Phone):
    def _run(self, tool: str, arguments: Arguments) -> Success | str:
        return TOOLS[tool](self, arguments)
