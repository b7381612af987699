"""The keys of `trailblaze-lsp.yaml` that set up the executor's sessions."""

from trailblaze_lsp.model.formats.parts import Fields

FIELDS: Fields = {}
