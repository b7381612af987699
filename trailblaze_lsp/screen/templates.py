"""`{{target.appId}}` in a selector's patterns."""

from collections.abc import Callable, Sequence

from trailblaze_lsp.screen.patterns import quote
from trailblaze_lsp.syntax.nodes import Json

APP_ID_TOKEN = "{{target.appId}}"


def with_app_id(selector: Json, app_ids: Callable[[], Sequence[str]]) -> Json:
    """Any of the ids matches in the token's place. With none it stays as written."""
    if isinstance(selector, list):
        return [with_app_id(item, app_ids) for item in selector]
    if not isinstance(selector, dict):
        return selector
    return {
        key: value.replace(APP_ID_TOKEN, f"(?:{'|'.join(map(quote, app_ids()))})")
        if key.endswith("Regex") and APP_ID_TOKEN in (value or "") and app_ids()
        else with_app_id(value, app_ids)
        for key, value in selector.items()
    }
