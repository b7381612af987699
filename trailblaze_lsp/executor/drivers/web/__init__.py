"""A browser. These modules import Playwright, so they load only when a call needs one."""

from trailblaze_lsp.executor.drivers.protocol import Arguments, CallContext
from trailblaze_lsp.executor.drivers.web import driver
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.memory import Memory
from trailblaze_lsp.executor.outcome import Success


class WebDriver(driver.WebDriver):
    """The dispatcher's entry points, until it calls `run`."""

    def navigate(self, arguments: Arguments, trail_folder: str) -> Success:
        return self.act("web_navigate", arguments, trail_folder)

    def act(self, tool: str, arguments: Arguments, folder: str = "") -> Success:
        context = CallContext(folder, Memory(Masker(), print), Masker(), dict, "web", print)
        return self.run(tool, arguments, context)
