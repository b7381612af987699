"""The `web_*` tools that act on the page as a whole."""

import os
import re
from pathlib import Path

from trailblaze_lsp.executor.drivers.protocol import Arguments
from trailblaze_lsp.executor.drivers.web.java_text import java_text
from trailblaze_lsp.executor.drivers.web.tab import Tab
from trailblaze_lsp.executor.outcome import FailedError
from trailblaze_lsp.screen.patterns import TIMEOUT_SECONDS, InvalidPatternError, compile_java

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*://")
_LONGEST_WAIT = 30


def navigate(tab: Tab, arguments: Arguments) -> str:
    action, page = arguments["action"], tab.page
    if action == "GOTO":
        page.goto(_resolve_url(arguments["url"], tab.context.trail_folder))
    else:
        tab.need_page()
        if (page.go_back() if action == "BACK" else page.go_forward()) is None:
            raise FailedError(f"there is no page to go {action.lower()} to from {page.url}")
    return f"Navigated to {page.url}"


def current_url(tab: Tab, _arguments: Arguments) -> str:
    return tab.page.url


def wait_for_url(tab: Tab, arguments: Arguments) -> str:
    try:
        pattern = compile_java(arguments["pattern"])
    except InvalidPatternError as problem:
        raise FailedError(f"`pattern` is not a valid regex: {problem}") from None

    def matches(url: str) -> bool:
        return pattern.search(url, timeout=TIMEOUT_SECONDS) is not None

    page = tab.page
    if not tab.holds(
        lambda ms: page.wait_for_url(matches, timeout=ms), arguments["timeoutMs"] / 1000
    ):
        raise FailedError(f"no URL that matches `{arguments['pattern']}` loaded; it is {page.url}")
    return page.url


def wait(tab: Tab, arguments: Arguments) -> str:
    seconds = min(max(arguments["seconds"], 1), _LONGEST_WAIT)
    tab.pause(seconds)
    return f"Waited {seconds} s"


def press_key(tab: Tab, arguments: Arguments) -> str:
    tab.page.keyboard.press(arguments["key"])
    return f"Pressed {arguments['key']}"


def resize(tab: Tab, arguments: Arguments) -> str:
    tab.page.set_viewport_size({"width": arguments["width"], "height": arguments["height"]})
    tab.await_paint()
    return "Resized to {}x{}".format(*tab.size)


def evaluate(tab: Tab, arguments: Arguments) -> str:
    result = tab.page.evaluate(arguments["script"])
    return "" if result is None else java_text(result)


def request_details(_tab: Tab, _arguments: Arguments) -> str:
    return "More detail is only for Trailblaze's agent"


def _resolve_url(url: str, trail_folder: str) -> str:
    """With no scheme it is a file: beside the trail, else under the working directory."""
    if not url.strip():
        raise FailedError("`url` is blank")
    if _SCHEME.match(url):
        return url
    for path in (os.path.join(trail_folder, url.lstrip("/")), url):
        if os.path.exists(path):
            return Path(os.path.abspath(path)).as_uri()
    raise FailedError(
        f"`{url}` has no scheme such as https://, so it names a file, "
        "and there is none beside the trail or in the working directory"
    )
