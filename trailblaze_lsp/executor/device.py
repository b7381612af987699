"""The device that a run is for, whether or not one is attached."""

from typing import NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.catalog.framework import PLATFORM_OF_DRIVER


class Device(NamedTuple):
    classifier: str
    # None for a classifier of the project's own that pins no driver.
    driver: str | None
    instance_id: str | None = None
    # False where `driver` is only the default, which a setting of Trailblaze's may replace.
    is_driver_fixed: bool = False

    @property
    def platform(self) -> str | None:
        return PLATFORM_OF_DRIVER.get(self.driver or "")

    @property
    def segments(self) -> list[str]:
        return devices.lineage(self.classifier)[0].split("-")

    @property
    def name(self) -> str:
        """As `-d` takes it."""
        return "/".join(filter(None, (self.classifier, self.instance_id)))


def device_for(classifier: str, declared: DeclaredDevices, wanted: str | None) -> Device:
    """`wanted` is the user's `-d`, which may name an instance."""
    possible = devices.drivers_of(classifier, declared)
    only = min(possible) if len(possible) == 1 else None
    driver = only or DEFAULT_DRIVERS.get(devices.platform_of(classifier) or "")
    return Device(classifier, driver, (wanted or "").partition("/")[2] or None, only is not None)
