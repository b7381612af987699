"""Drivers, and which tools each can run."""

from functools import lru_cache

from trailblaze_lsp.catalog.framework import DRIVER_ALIASES, PLATFORM_OF_DRIVER
from trailblaze_lsp.model.tool import Tool

Drivers = frozenset[str]

ALL_DRIVERS: Drivers = frozenset(PLATFORM_OF_DRIVER)
# What a configuration file may call a platform or a driver.
KEYS = tuple(dict.fromkeys((*DRIVER_ALIASES, *PLATFORM_OF_DRIVER)))
# These load no scripted tool, and `runIf` is one.
SCRIPTLESS: Drivers = frozenset(("compose", "revyl-android", "revyl-ios"))
DEFAULT_DRIVERS = {
    "android": "android-ondevice-accessibility",
    "ios": "ios-host",
    "web": "playwright-native",
    "desktop": "compose",
}


@lru_cache(maxsize=256)
def expand(keys: tuple[str, ...]) -> Drivers:
    """The drivers that configuration keys name, such as `web` or `ios-axe`, in any case."""
    lowered = [key.lower() for key in keys]
    return ALL_DRIVERS & {driver for key in lowered for driver in DRIVER_ALIASES.get(key, (key,))}


def of_platform(platform: str | None) -> Drivers:
    return frozenset(d for d, its in PLATFORM_OF_DRIVER.items() if platform in (its, None))


def fits(tool: Tool, driver: str) -> bool:
    return _claims(tool, driver) and not (tool.scripted and driver in SCRIPTLESS)


@lru_cache(maxsize=4096)
def fits_any(tool: Tool, drivers: Drivers) -> bool:
    return any(fits(tool, driver) for driver in drivers)


def describe(drivers: Drivers) -> str:
    """The drivers' platforms, or the drivers themselves where the platform would mislead."""
    platforms = sorted({PLATFORM_OF_DRIVER[driver] for driver in drivers})
    return " or ".join(sorted(drivers) if len(drivers) == 1 or drivers <= SCRIPTLESS else platforms)


def claimed_by(tools: list[Tool]) -> Drivers:
    """The drivers that any of the tools says it supports; all of them if none says."""
    return (
        frozenset(d for d in ALL_DRIVERS if any(_claims(tool, d) for tool in tools)) or ALL_DRIVERS
    )


def _claims(tool: Tool, driver: str) -> bool:
    on_platform = not tool.platforms or PLATFORM_OF_DRIVER[driver] in tool.platforms
    return on_platform and (not tool.drivers or driver in tool.drivers)
