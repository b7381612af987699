"""The Kotlin reader against the framework data, on Trailblaze's own classes."""

import json
from pathlib import Path

import pytest
import yaml

from trailblaze_lsp.model.shape import SchemaReader
from trailblaze_lsp.workspace.files import Files
from trailblaze_lsp.workspace.kotlin_classes import KotlinClasses
from trailblaze_lsp.workspace.trees import Trees

# The data also holds what a tool demands when it runs, and what later releases relaxed.
DIFFERENT = {
    "assertNotVisibleBySelector.nodeSelector": {"required", "types"},
    "assertVisibleBySelector.nodeSelector": {"required", "types"},
    "tapOnElementBySelector.nodeSelector": {"required", "types"},
    "inputTextRandom.variable": {"required"},
    "networkConnection.connected": {"required"},
    "scrollUntilTextIsVisible.centerElement": {"types"},
    "revyl_swipe.direction": {"enum"},
}
# Maestro's enums have no source here.
UNREAD = {"scrollUntilTextIsVisible.direction", "swipe.direction"}


@pytest.fixture(scope="module")
def facts(shared):
    return json.loads((shared / "spec/framework-tools.json").read_bytes())


@pytest.fixture(scope="module")
def pairs(upstream, facts):
    """Each class that a tool file names, with the data's entry for that tool."""
    trees, entries = Trees(), {tool["name"]: tool for tool in facts["tools"]}
    classes = KotlinClasses(Files(), trees)
    paths = [path for path in trees.files_under(str(upstream)) if path.endswith(".tool.yaml")]
    named = [
        values for path in paths if "class" in (values := yaml.safe_load(Path(path).read_bytes()))
    ]
    assert len(named) > 90
    return [
        (classes.find(str(upstream), values["class"]), entries[values["id"]]) for values in named
    ]


def test_names_and_flags_agree(pairs):
    for tool, entry in pairs:
        then = entry | entry.get("july", {})
        assert (tool.name, tool.surfaced, tool.recordable) == (
            then["name"],
            then["surfacedToAgent"],
            then["recordable"],
        )
        assert tool.description


def test_parameters_agree(pairs, facts):
    schemas, different, unread, opened = SchemaReader(facts["$defs"]), {}, set(), set()
    for tool, entry in pairs:
        if tool.input.others:
            opened.add(tool.name)
            continue
        theirs, written = schemas.read(entry["input"]), entry["input"].get("properties", {})
        assert set(tool.input.properties) == {
            name for name in written if not written[name].get("x-addedAfterJuly")
        }
        for name, known in tool.input.properties.items():
            ours, wanted = traits(tool.input, name), traits(theirs, name)
            if not known.shape.types:
                unread.add(f"{tool.name}.{name}")
            elif ours != wanted:
                different[f"{tool.name}.{name}"] = {key for key in ours if ours[key] != wanted[key]}
            if known.default and (default := theirs.properties[name].default):
                assert json.loads(known.default) == json.loads(default)
    assert (different, unread, opened) == (DIFFERENT, UNREAD, {"mobile_maestro"})


def traits(owner, name):
    shape = owner.properties[name].shape
    return {
        "required": name in owner.required,
        # Any scalar fills a string.
        "types": set(shape.types) - {"integer" if "string" in shape.types else ""},
        "enum": (set(shape.enum or ()) - {None}, shape.ignores_case),
        "items": shape.items and set(shape.items.types),
    }
