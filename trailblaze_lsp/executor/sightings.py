"""The screens that a run's calls looked at, and what to write for the selectors that missed."""

from trailblaze_lsp.executor.drivers.protocol import Arguments, Sighting
from trailblaze_lsp.executor.masking import Masker
from trailblaze_lsp.executor.messages import MAX_CAPTURES, Miss
from trailblaze_lsp.model.tool import Tool
from trailblaze_lsp.screen.engines import Finder, engine_of, selector_arguments
from trailblaze_lsp.screen.repairs import repairs
from trailblaze_lsp.screen.screens import Screen

_MAX_NODES = 10_000


class Captures:
    """The last ones of a run, by the offset of their call's name."""

    def __init__(self) -> None:
        self._screens: dict[int, Screen] = {}

    def keep(self, offset: int, screen: Screen) -> None:
        if len(screen.root.walk()) <= _MAX_NODES:
            self._screens[offset] = screen
        if len(self._screens) > MAX_CAPTURES:
            del self._screens[next(iter(self._screens))]

    def take(self, masker: Masker) -> dict[int, Screen]:
        """Only now is every secret of the run known."""
        screens, self._screens = self._screens, {}
        return {offset: without_secrets(screen, masker) for offset, screen in screens.items()}


def without_secrets(screen: Screen, masker: Masker) -> Screen:
    passwords = Masker()
    for typed in screen.passwords:
        # As a page's snapshot prints it.
        line = " ".join(typed.split())
        passwords.add([typed, line, line.replace("'", "''")])
    screen.passwords = ()
    screen.hide(
        lambda text: (
            (masker.has_secrets and masker.is_shown_in(text)) or passwords.mask(text) != text
        )
    )
    return screen


def miss_of(sighting: Sighting, tool: Tool, arguments: Arguments, masker: Masker) -> Miss:
    screen, selector, ref, is_saved = sighting
    finder = Finder(without_secrets(screen, masker), engine_of(tool.name))
    target = selector or ref
    holders = [name for name, value in arguments.items() if value == target]
    argument = next((name for name in holders if selector or name.lower().endswith("ref")), None)
    takes_selector = bool(selector) or (argument == "ref" and bool(selector_arguments(tool)))
    found = repairs(finder, selector, ref, takes_selector=takes_selector)
    return Miss(argument, masker.mask_json(target), tuple(found), is_saved)
