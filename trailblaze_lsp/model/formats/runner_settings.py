"""The keys of `trailblaze-lsp.yaml` that set up the executor's runners."""

from collections.abc import Mapping

from trailblaze_lsp.model.formats.parts import Fields
from trailblaze_lsp.syntax.nodes import Json

LOCAL = "local"

FIELDS: Fields = {}


def runner_id(values: Mapping[str, Json]) -> str:
    """The runner of every command that no override picks out."""
    return str(values.get("commands", {}).get("runner", LOCAL))
