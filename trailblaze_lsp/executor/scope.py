"""What one run goes by: its tools, device, settings and place."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.device import Device
from trailblaze_lsp.executor.messages import Request
from trailblaze_lsp.executor.outcome import UnsupportedError
from trailblaze_lsp.model.formats.session_settings import SessionSettings, read_session_settings
from trailblaze_lsp.syntax.nodes import Json
from trailblaze_lsp.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Scope:
    request: Request
    catalog: Catalog
    device: Device
    # The values of trailblaze-lsp.yaml, and the folder that its paths start from.
    values: Mapping[str, Json]
    root: str
    # Where a relative `url` is looked for first.
    folder: str
    # Whether the run leaves out calls that would come before it.
    midway: bool

    @cached_property
    def settings(self) -> SessionSettings:
        return read_session_settings(self.values)

    @cached_property
    def app_ids(self) -> tuple[str, ...]:
        sections = self.catalog.sections_of(self.device.driver or "")
        return tuple(app for section in sections for app in section.app_ids)


def scope_of(
    request: Request,
    snapshot: Snapshot,
    catalog: Catalog,
    device: Device,
    folder: str,
    midway: bool,
) -> Scope:
    """Raises if nothing may run."""
    if snapshot.settings.fault:
        raise UnsupportedError(f"nothing runs until this is fixed: {snapshot.settings.fault}")
    if catalog.fault:
        raise UnsupportedError(f"Trailblaze would not load `{catalog.id}`: {catalog.fault}")
    root = snapshot.workspace.root if snapshot.workspace else folder
    return Scope(request, catalog, device, snapshot.settings.values, root, folder, midway)
