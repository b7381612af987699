"""A trail's targets, devices, drivers and classifiers."""

from collections.abc import Iterator
from functools import lru_cache

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.drivers import DEFAULT_DRIVERS
from trailblaze_lsp.catalog.framework import DRIVER_BY_NAME, RETIRED_DRIVERS
from trailblaze_lsp.catalog.members import SWITCH, switched_to
from trailblaze_lsp.model.calls import walk
from trailblaze_lsp.model.decoder import ANY_TOKEN
from trailblaze_lsp.model.roles import Names
from trailblaze_lsp.model.steps import Step
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.rules.scope import File, error_if
from trailblaze_lsp.syntax.nodes import Scalar
from trailblaze_lsp.text.findings import Code, Finding, error, hint, misspelt, warning
from trailblaze_lsp.text.remedies import Respell, respelling
from trailblaze_lsp.text.wording import closest, is_slip, listed


def check_devices(trail: Trail, file: File) -> Iterator[Finding]:
    """Its spans are those of `trail.config_node`."""
    config, declared = trail.config_node, devices.declared_devices(trail.config)
    for role, node in trail.mentions:
        if ANY_TOKEN.search(node.text):
            continue
        if role == Names.DRIVER_NAME:
            yield from _check_driver(node)
        elif role in (Names.CLASSIFIER, Names.SLOT):
            yield from check_classifier(node, declared)
    if target := config.text_at("target"):
        yield from check_target(target, file, is_needed=False)
    for key, entry in config.entries_at("devices"):
        if key.text == "driver":
            message = "this declares a device called `driver`; put it under a classifier"
            yield warning(key.span, Code.UNKNOWN_CLASSIFIER, message)
        elif isinstance(entry, Scalar) and entry.text.upper() in DRIVER_BY_NAME:
            remedy = Respell(entry.text, f"{{driver: {entry.text}}}")
            message = f"a bare driver name is deprecated; write `{remedy.new}`"
            is_plain = entry.end - entry.start == len(entry.text)
            yield hint(entry.span, Code.DEPRECATED, message, *[remedy] * is_plain)
    for _, entry in config.maps_at("devices"):
        for _, member in entry.maps_at("devices"):
            if target := member.text_at("target"):
                yield from check_target(target, file, is_needed=True)


def check_target(node: Scalar, file: File, *, is_needed: bool) -> Iterator[Finding]:
    """Unless it `is_needed`, Trailblaze falls back to the default target."""
    snapshot, name = file.snapshot, node.text
    if snapshot.named_target(name) or snapshot.workspace is None or ANY_TOKEN.search(name):
        return
    known = snapshot.target_names
    message = snapshot.explain_target(name) if name.strip() else "a target cannot be blank"
    finding = error(node.span, Code.UNKNOWN_TARGET, message)
    remedies = (r._replace(safe=False) for r in respelling(name, closest(name, known), known))
    yield error_if(is_needed, finding._replace(remedies=tuple(remedies)))


def check_classifier(node: Scalar, declared: DeclaredDevices) -> Iterator[Finding]:
    """The set of classifiers is open, so only a near miss of a known one is reported."""
    if meant := _meant_classifier(node.text, tuple(name for name, _ in declared.configurations)):
        message = f"no stock device reports `{node.text}`; did you mean `{meant}`?"
        yield warning(node.span, Code.UNKNOWN_CLASSIFIER, message, Respell(node.text, meant))


def check_switches(step: Step, declared: DeclaredDevices) -> Iterator[Finding]:
    configurations = dict(declared.configurations)
    every_member = [member for members in configurations.values() for member in members]
    for slot, recorded in step.slots.items():
        calls = list(walk(recorded))
        for call in calls:
            node = switched_to(call) if call.name == SWITCH else None
            if node is None or ANY_TOKEN.search(node.text):
                continue
            names = [member.name for member in configurations.get(slot, every_member)]
            if node.text not in names:
                finding = error(node.span, Code.UNKNOWN_DEVICE, f"there is no device `{node.text}`")
                advice = f"use {listed(names)}" if names else "declare it under `config.devices`"
                is_probe = any(c.conditional and c.conditional.probe is call for c in calls)
                yield error_if(names and not is_probe, misspelt(finding, node.text, names, advice))


@lru_cache(maxsize=256)
def _meant_classifier(classifier: str, configurations: tuple[str, ...]) -> str | None:
    if classifier in configurations:
        return None
    if near := [name for name in configurations if is_slip(classifier, name)]:
        return near[0]
    if classifier in devices.STOCK:
        return None
    if near := [stock for stock in devices.STOCK if _is_near(classifier, stock)]:
        return near[0]
    known = sorted({segment for each in devices.STOCK for segment in each.split("-")})
    meant = "-".join(
        part if part in known else next((k for k in known if _is_near(part, k)), part)
        for part in classifier.split("-")
    )
    return None if meant == classifier else meant


def _is_near(word: str, stock: str) -> bool:
    """`pos` and `alt` are words of their own, but nothing else is one letter from `web`."""
    is_implied = word in devices.IMPLIED_PLATFORMS
    return not is_implied and is_slip(word, stock, shortest=3 if stock == "web" else 4)


def _check_driver(node: Scalar) -> Iterator[Finding]:
    driver = DRIVER_BY_NAME.get(node.text.upper())
    if driver is None:
        names = [name for name, key in DRIVER_BY_NAME.items() if key not in RETIRED_DRIVERS]
        finding = error(node.span, Code.UNKNOWN_DRIVER, f"there is no driver `{node.text}`")
        yield misspelt(finding, node.text, names, f"use {listed(names)}")
    elif driver in RETIRED_DRIVERS:
        new = next(n for n, key in DRIVER_BY_NAME.items() if key == DEFAULT_DRIVERS["android"])
        message = f"newer Trailblaze releases refuse this driver; record again on `{new}`"
        yield warning(node.span, Code.RETIRED_DRIVER, message)
