"""What a trail needs from the user: its args and memory keys, and which of them are secret."""

import os
from collections.abc import Iterator

from trailblaze_lsp.catalog.resolver import Catalog
from trailblaze_lsp.executor.memory import TOKEN_FORMS, arg_settings
from trailblaze_lsp.executor.reach import reach_of, token_keys
from trailblaze_lsp.model.calls import Call, walk
from trailblaze_lsp.model.scripted_tools import EVERY_ARGUMENT
from trailblaze_lsp.model.trail import Trail
from trailblaze_lsp.syntax.nodes import Json, Mapping, scalars_in
from trailblaze_lsp.workspace.sources import Sources

_ARGS = "args."


def inputs_of(trail: Trail, catalog: Catalog, sources: Sources) -> dict[str, Json]:
    by_step = {
        placed.number: [call for calls in placed.step.slots.values() for call in walk(calls)]
        for placed in trail.steps
    }
    secret = _secret_names(trail, [call for calls in by_step.values() for call in calls], catalog)
    # A run of any step reads the config.
    in_config = token_keys(scalar.text for scalar in scalars_in(trail.config_node))
    origins = dict.fromkeys(trail.config.get("memory") or (), "config")
    readers: dict[str, list[int]] = {}
    for number, calls in by_step.items():
        reach = reach_of(calls, catalog, sources)
        origins |= {key: "step" for key in reach.writes if key not in origins}
        for key in dict.fromkeys((*in_config, *reach.reads)):
            readers.setdefault(key, []).append(number)
    args = [
        {
            "name": name,
            "type": settings["type"],
            "required": settings.get("default") is None,
            "secret": _ARGS + name in secret,
            "default": settings.get("default"),
            "description": settings.get("description") or "",
        }
        for name, settings in _declared(trail).items()
    ]
    memory = [
        {
            "key": key,
            "source": "environment" if key in os.environ or key == "CWD" else origins.get(key),
            "secret": key in secret,
            "steps": steps,
        }
        for key, steps in readers.items()
    ]
    return {"args": args, "memory": memory}


def _declared(trail: Trail) -> dict[str, dict[str, Json]]:
    return {name: arg_settings(entry) for name, entry in (trail.config.get("args") or {}).items()}


def _secret_names(trail: Trail, calls: list[Call], catalog: Catalog) -> set[str]:
    """The keys and `args.NAME`s that feed a sensitive argument, directly or through another."""
    assigned = list(_assignments(trail, calls))
    texts = [text for call in calls for text in _sensitive_texts(call, catalog)]
    secret = set[str]()
    while found := {name for text in texts for name in _named_in(text)} - secret:
        secret |= found
        texts = [text for name, text in assigned if name in found]
    return secret


def _assignments(trail: Trail, calls: list[Call]) -> Iterator[tuple[str, str]]:
    """Each key or arg that the trail gives a value, with that value as written."""
    yield from ((key, str(value)) for key, value in (trail.config.get("memory") or {}).items())
    yield from ((_ARGS + name, str(arg.get("default"))) for name, arg in _declared(trail).items())
    for call in calls:
        if call.name == "rememberValue" and isinstance(call.arguments, Mapping):
            key, value = map(call.arguments.text_at, ("variable", "value"))
            if key and value:
                yield key.text, value.text


def _sensitive_texts(call: Call, catalog: Catalog) -> Iterator[str]:
    tool = catalog.resolve(call.name)
    if tool and isinstance(call.arguments, Mapping):
        for name, (_, value) in call.arguments.entries.items():
            if tool.sensitive & {name, EVERY_ARGUMENT}:
                yield from (scalar.text for scalar in scalars_in(value))


def _named_in(text: str) -> list[str]:
    """A token for a field of an arg names the whole arg."""
    names = (token["name"].strip() for form in TOKEN_FORMS for token in form.finditer(text))
    return token_keys([text]) + [_ARGS + n.split(".")[1] for n in names if n.startswith(_ARGS)]
