"""The files in schemas/, under a JSON Schema validator and in the real yaml-language-server."""

import json
from functools import cache

import jsonschema
import pytest
import yaml
from lsprotocol import types

from scripts.generate import SCHEMAS
from tests.conftest import REPOSITORY
from tests.support.editor import start_editor, until
from trailblaze_lsp.workspace.project import Project

NAMES = {kind: name for name, kind in SCHEMAS.items()}


class Yaml12(yaml.CSafeLoader):
    """As editors read YAML: `on` and dates are text."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [
            (tag, form)
            for tag, form in forms
            if "timestamp" not in tag and first not in tuple("oOyYN")
        ]
        for first, forms in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


@cache
def validator(name):
    schema = json.loads((REPOSITORY / f"schemas/{name}.schema.json").read_bytes())
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def refused_under(*folders):
    project = Project()
    paths = [path for folder in folders for path in project.files_under(str(folder))]
    kinds = {path: NAMES.get(project.locate(path).kind) for path in paths}
    assert any(kinds.values())
    return sorted(
        path.rpartition("/")[2]
        for path, name in kinds.items()
        if name and not validator(name).is_valid(yaml.load(project.files.read(path), Yaml12))
    )


def test_they_accept_the_example():
    assert refused_under(REPOSITORY / "examples") == []


def test_they_accept_the_newer_files(shared):
    assert refused_under(shared / "upstream/newer") == []


def test_they_refuse_only_the_faulty_files_of_upstream(upstream):
    assert refused_under(upstream / "trails", upstream / "examples") == [
        "contacts_ios_search_active.waypoint.yaml",
        "goose_launchDesktop.trailhead.yaml",
    ]


@pytest.mark.parametrize(
    ("calls", "is_valid"),
    [
        ("[{own_tool: null}, {sleep: {durationMs: '500'}}, {web_navigate: {action: back}}]", True),
        ("[{web_type: {text: 12, ref: a}}]", True),
        ("[{web_type: {ref: a}}]", False),
        ("[{sleep: {durationMs: soon}}]", False),
        ("[{runIf: {condition: {selector: {web: {role: a}}}, then: []}}]", False),
        ("[web_click]", False),
    ],
)
def test_the_trail_schema_checks_calls(calls, is_valid):
    trail = yaml.safe_load(f"trail: [{{step: a, recording: {{web: {calls}}}}}]")
    assert validator("trail").is_valid(trail) is is_valid


@pytest.mark.parametrize("name", SCHEMAS)
async def test_yaml_language_server_completes_and_validates(name, node_modules, tmp_path):
    schema = REPOSITORY / f"schemas/{name}.schema.json"
    command = [str(node_modules / ".bin/yaml-language-server"), "--stdio"]
    workspace = types.WorkspaceClientCapabilities(configuration=True)
    offline = {"validate": True, "completion": True, "schemaStore": {"enable": False}}
    capabilities = types.ClientCapabilities(workspace=workspace)
    async with start_editor(
        capabilities=capabilities, command=command, settings={"yaml": offline}
    ) as editor:
        head = f"# yaml-language-server: $schema={schema.as_uri()}\n"
        uri = editor.open(tmp_path / "wrong.yaml", head + "just text\n")
        assert "type" in (await until(lambda: editor.client.diagnostics.get(uri)))[0].message
        labels = await editor.complete(editor.open(tmp_path / "new.yaml", head), head)
        assert labels.keys() & {"id", "trail", "targets", "rules", "script"}
