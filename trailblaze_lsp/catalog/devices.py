"""Device classifiers: which slot a device replays, and which drivers can reach a slot."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from trailblaze_lsp.catalog import drivers
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS, SCRIPTLESS, Drivers
from trailblaze_lsp.catalog.framework import DRIVER_BY_NAME
from trailblaze_lsp.model.steps import ALL_DEVICES
from trailblaze_lsp.model.trail import PlacedStep, Trail
from trailblaze_lsp.syntax.nodes import Json

# The classifiers that a stock Trailblaze reports. A project may add its own.
STOCK = (
    *("android", "android-phone", "android-tablet", "android-revyl-cloud"),
    *("ios", "ios-iphone", "ios-ipad", "ios-revyl-cloud"),
    *("web", "web-browser", "desktop", "desktop-compose", ALL_DEVICES),
)
IMPLIED_PLATFORMS = {
    "phone": "android",
    "tablet": "android",
    "iphone": "ios",
    "ipad": "ios",
    "browser": "web",
    "compose": "desktop",
}
# Every device of these platforms reports the same second segment.
_ONLY_KIND = {"web": "web-browser", "desktop": "desktop-compose"}
# Host tools need no device; the browser is the one that is always at hand.
_WHEN_ANY_WILL_DO = "web"


class Member(NamedTuple):
    """One device of a configuration."""

    name: str
    classifier: str
    target: str | None
    drivers: Drivers


class DeclaredDevices(NamedTuple):
    """A trail's `config.devices`, in a form that can key a cache."""

    # Classifier and pinned driver.
    pins: tuple[tuple[str, str | None], ...] = ()
    configurations: tuple[tuple[str, tuple[Member, ...]], ...] = ()


def declared_devices(config: dict[str, Json]) -> DeclaredDevices:
    pins, configurations = [], []
    for key, entry in (config.get("devices") or {}).items():
        settings = entry if isinstance(entry, dict) else {"driver": entry}
        if members := settings.get("devices"):
            configurations.append((key, tuple(_member(n, m or {}) for n, m in members.items())))
        else:
            pins.append((key, _pin(settings)))
    return DeclaredDevices(tuple(pins), tuple(configurations))


def _pin(settings: dict[str, Json]) -> str | None:
    return DRIVER_BY_NAME.get((settings.get("driver") or "").upper())


def _member(name: str, settings: dict[str, Json]) -> Member:
    classifier = settings.get("classifier") or ALL_DEVICES
    possible = drivers_of(classifier, DeclaredDevices(((ALL_DEVICES, _pin(settings)),)))
    return Member(name, classifier, settings.get("target"), possible)


def platform_of(classifier: str) -> str | None:
    first = classifier.partition("-")[0]
    return first if first in DEFAULT_DRIVERS else IMPLIED_PLATFORMS.get(classifier)


@lru_cache(maxsize=256)
def lineage(classifier: str) -> tuple[str, ...]:
    """The slot keys that such a device tries, in order."""
    if platform := IMPLIED_PLATFORMS.get(classifier):
        classifier = f"{platform}-{classifier}"
    segments = _ONLY_KIND.get(classifier, classifier).split("-")
    prefixes = ["-".join(segments[:count]) for count in range(len(segments), 0, -1)]
    singles = ["revyl-cloud"] * ("revyl-cloud" in classifier) + segments[::-1]
    return tuple(dict.fromkeys([*prefixes, *singles, ALL_DEVICES]))


def closest_key(classifier: str, keys: Collection[str]) -> str | None:
    return next((key for key in lineage(classifier) if key in keys), None)


def drivers_of(classifier: str, declared: DeclaredDevices) -> Drivers:
    """The drivers that may run on such a device: its pin, else whatever a machine could choose."""
    pins = dict(declared.pins)
    if pinned := pins.get(closest_key(classifier, pins) or ""):
        return frozenset((pinned,))
    possible = drivers.of_platform(platform_of(classifier))
    return possible & SCRIPTLESS - {"compose"} if "revyl-cloud" in classifier else possible


@lru_cache(maxsize=256)
def drivers_of_slot(slot: str, siblings: tuple[str, ...], declared: DeclaredDevices) -> Drivers:
    """The drivers that may replay one slot of a step that has the slots `siblings`."""
    if members := dict(declared.configurations).get(slot):
        return frozenset().union(*(member.drivers for member in members))
    users = [device for device, _ in declared.pins if closest_key(device, siblings) == slot]
    return frozenset().union(*(drivers_of(device, declared) for device in users or [slot]))


def recorded_devices(trail: Trail) -> list[str]:
    """The distinct devices of a trail. `android` adds none beside `android-phone`."""
    keys = [slot for placed in trail.steps for slot in placed.step.slots]
    keys += [key for key, _ in declared_devices(trail.config).pins]
    devices = {lineage(key)[0]: key for key in keys if key != ALL_DEVICES}
    return [
        key
        for full, key in devices.items()
        if not any(key in lineage(other) for other in devices if other != full)
    ]


def device_choices(trail: Trail, chosen: list[PlacedStep]) -> list[str]:
    """The devices that replay the chosen steps differently; one if there is nothing to choose."""
    devices = sorted(recorded_devices(trail), key=lambda d: platform_of(d) != "web")
    by_slots: dict[tuple[str | None, ...], str] = {}
    for device in devices:
        slots = tuple(closest_key(device, placed.step.slots) for placed in chosen)
        if any(slots):
            by_slots.setdefault(slots, device)
    return sorted(by_slots.values()) or devices[:1] or [_WHEN_ANY_WILL_DO]
