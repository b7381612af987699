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

_IMPLIED_PLATFORMS = {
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


class Configuration(NamedTuple):
    """Several devices bound together: the targets and drivers of all its members."""

    targets: tuple[str, ...]
    drivers: Drivers


class DeclaredDevices(NamedTuple):
    """A trail's `config.devices`, in a form that can key a cache."""

    # Classifier and pinned driver.
    pins: tuple[tuple[str, str | None], ...] = ()
    configurations: tuple[tuple[str, Configuration], ...] = ()


def declared_devices(config: dict[str, Json]) -> DeclaredDevices:
    pins, configurations = [], []
    for key, entry in (config.get("devices") or {}).items():
        settings = entry if isinstance(entry, dict) else {"driver": entry}
        if members := settings.get("devices"):
            configurations.append((key, _configuration([m or {} for m in members.values()])))
        else:
            pins.append((key, _pin(settings)))
    return DeclaredDevices(tuple(pins), tuple(configurations))


def _pin(settings: dict[str, Json]) -> str | None:
    return DRIVER_BY_NAME.get((settings.get("driver") or "").upper())


def _configuration(members: list[dict[str, Json]]) -> Configuration:
    possible = (
        drivers_of(
            member.get("classifier") or ALL_DEVICES, DeclaredDevices(((ALL_DEVICES, _pin(member)),))
        )
        for member in members
    )
    targets = tuple(member["target"] for member in members if member.get("target"))
    return Configuration(targets, frozenset().union(*possible))


def platform_of(classifier: str) -> str | None:
    first = classifier.partition("-")[0]
    return first if first in DEFAULT_DRIVERS else _IMPLIED_PLATFORMS.get(classifier)


@lru_cache(maxsize=256)
def lineage(classifier: str) -> tuple[str, ...]:
    """The slot keys that such a device tries, in order."""
    if platform := _IMPLIED_PLATFORMS.get(classifier):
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
    if configuration := dict(declared.configurations).get(slot):
        return configuration.drivers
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
