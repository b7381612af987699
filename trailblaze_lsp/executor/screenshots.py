"""The screenshot of a failure. It goes outside the workspace, and never shows a secret."""

import tempfile
from contextlib import suppress

from trailblaze_lsp.executor.assets import javascript
from trailblaze_lsp.executor.drivers.protocol import CallContext, Driver
from trailblaze_lsp.executor.outcome import RunError


def save_screenshot(driver: Driver, context: CallContext, is_browser: bool) -> str | None:
    """The path of a file that only this user can read."""
    if driver.is_blank:
        return None
    # A secret may come or go while the picture is taken.
    is_safe = _is_safe(driver, context, is_browser)
    picture = driver.screenshot() if is_safe else None
    if not is_safe or not _is_safe(driver, context, is_browser):
        context.log("no screenshot was saved, since the screen may show a secret")
        return None
    if picture:
        with (
            suppress(OSError),
            tempfile.NamedTemporaryFile(prefix="trailblaze-", suffix=".png", delete=False) as file,
        ):
            file.write(picture)
            return file.name
    return None


def _is_safe(driver: Driver, context: CallContext, is_browser: bool) -> bool:
    if not context.masker.has_secrets:
        return True
    try:
        if is_browser:
            script = {"script": javascript(__file__, "page_text.js")}
            text = driver.run("web_evaluate", script, context).message or ""
        else:
            root = driver.capture()
            values = (
                value for node in (root, *root.descendants()) for value in node.fields.items()
            )
            text = "\n".join(str(value) for name, value in values if value and _is_drawn(name))
    except RunError:
        return False
    return not context.masker.is_shown_in(text)


def _is_drawn(field: str) -> bool:
    return "text" in field.lower() or "description" in field.lower()
