"""A workspace's `trailblaze-lsp.yaml`."""

from dataclasses import dataclass, field

from trailblaze_lsp.syntax.nodes import Json


@dataclass(frozen=True, eq=False)
class Settings:
    # The keys that fit the format.
    values: dict[str, Json] = field(default_factory=dict)
    # What is wrong with the file. Analysis goes on with the rest, but nothing may run.
    fault: str | None = None

    @property
    def rules(self) -> dict[str, str]:
        return self.values.get("rules") or {}

    def extra(self, noun: str) -> list[str]:
        """The `tools`, `toolsets` or `trailmaps` of a custom build."""
        return list(self.values.get(f"extra_{noun}", ()))
