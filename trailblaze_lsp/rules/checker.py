"""The findings of a file. The editor and `check` both ask here."""

import os
from functools import partial
from typing import NamedTuple

from trailblaze_lsp.catalog import devices
from trailblaze_lsp.catalog.devices import DeclaredDevices
from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.model.script_context import literal_run_ifs
from trailblaze_lsp.model.steps import Step
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.rules.calls import Scope, check_calls
from trailblaze_lsp.text.findings import Finding, Severity, in_order
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.kinds import FileKind
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.snapshot import Snapshot


class _Setting(NamedTuple):
    """Everything outside a step that its findings depend on."""

    snapshot: Snapshot
    target: str | None
    devices: DeclaredDevices
    generation: int


class Checker:
    """Remembers each trail's findings by step, so that a keystroke checks one step."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._memory: dict[str, tuple[_Setting, dict[Step, list[Finding]]]] = {}

    def findings(self, path: str) -> list[Finding]:
        workspace, kind, _ = self._project.locate(path)
        try:
            if kind is FileKind.TRAIL:
                return in_order(self._trail(path, self._project.snapshot(workspace)))
            if kind is FileKind.SCRIPT:
                return in_order(self._script(path))
        except UnreadableError as problem:
            return [problem.finding]
        return (
            in_order(self._document(path, kind)) if kind and kind is not FileKind.SHORTCUT else []
        )

    def forget(self, path: str) -> None:
        self._memory.pop(path, None)
        self._project.sources.forget_trail(path)

    def _trail(self, path: str, snapshot: Snapshot) -> list[Finding]:
        trail = self._project.sources.trail(path)
        declared = devices.declared_devices(trail.config)
        setting = _Setting(snapshot, trail.config.get("target"), declared, self._project.generation)
        last_setting, known = self._memory.get(path, (None, {}))
        if last_setting != setting:
            known = {}
        findings, by_step = list(trail.findings), dict[Step, list[Finding]]()
        for _, base, step in trail.steps:
            found = by_step[step] = known[step] if step in known else self._step(step, setting)
            if found:
                findings += [finding.shifted(base) for finding in found]
        self._memory[path] = setting, by_step
        return findings

    def _step(self, step: Step, setting: _Setting) -> list[Finding]:
        findings = list(step.findings)
        catalog, doubt = setting.snapshot.target(setting.target)
        for slot, calls in step.slots.items():
            # Which member of a configuration is active is known only as the trail runs.
            members = [
                t for key, c in setting.devices.configurations if key == slot for t in c.targets
            ]
            catalogs = (catalog, *filter(None, map(setting.snapshot.named_target, members)))
            here = devices.drivers_of_slot(slot, tuple(step.slots), setting.devices)
            findings += check_calls(
                calls, Scope(catalogs, here, partial(self._doubt, catalog, doubt))
            )
        return findings

    def _script(self, path: str) -> list[Finding]:
        source = self._project.sources.script(path).source
        findings: list[Finding] = []
        # A unit test may well pass a bad `runIf` on purpose.
        calls = [] if path.endswith(".test.ts") else list(literal_run_ifs(source, findings))
        catalog = self._project.script_catalog(path) if calls else None
        if catalog:
            is_library = catalog.trailmap.manifest.target_id is None
            doubt = (
                "a library also gets the tools of the target that runs it" if is_library else None
            )
            here = catalog.drivers_for(catalog.trailmap.tools_in(path))
            scope = Scope((catalog,), here, partial(self._doubt, catalog, doubt))
            findings += check_calls(calls, scope, scripted=True)
        return findings

    def _document(self, path: str, kind: FileKind) -> list[Finding]:
        document = self._project.sources.document(path, kind)
        if kind is not FileKind.DESCRIPTOR:
            return document.findings
        # Trailblaze skips a descriptor that it cannot read, and carries on.
        found = document.findings if document.may_be_descriptor else []
        return [finding._replace(severity=Severity.WARNING) for finding in found]

    def _doubt(self, catalog: Catalog, about_target: str | None, name: str) -> str | None:
        if reason := about_target or catalog.gap:
            return reason
        if catalog.trailmap.manifest.exempt:
            return "the trailmap is exempt from trail validation"
        if name in catalog.trailmap.typed_names:
            return "the generated typings list it, so your Trailblaze build may have it"
        workspace = self._project.locate(catalog.trailmap.path or "/").workspace
        if workspace and (other := self._project.namesake_with(workspace, catalog, name)):
            return f"`{catalog.id}` in the workspace {os.path.basename(other.root)} has it"
        return None


def structure_findings(trail: Trail) -> list[Finding]:
    """For a trail with no place on disk, and so no catalog."""
    placed = [finding.shifted(base) for _, base, step in trail.steps for finding in step.findings]
    return in_order(trail.findings + placed)
