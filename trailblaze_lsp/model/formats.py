"""The one description of each YAML file format, and the reader that applies it."""

from typing import NamedTuple

from trailblaze_lsp.model.decoder import Decoder, Fault, item_owner
from trailblaze_lsp.model.scalars import MISFIT, Reader
from trailblaze_lsp.model.shape import ANY, OPEN_OBJECT, TOOL_CALL, Property, Shape
from trailblaze_lsp.syntax.nodes import Json, Node, Scalar
from trailblaze_lsp.syntax.yaml_masks import LOAD_TOKEN
from trailblaze_lsp.syntax.yaml_parser import Parsed, parse_yaml
from trailblaze_lsp.text.findings import Code, Finding, Severity, Span, error


def _map(fields: dict[str, Shape], *, strict: bool = False, nullable: bool = False) -> Shape:
    """A key that ends in `*` is required."""
    return Shape(
        ("object", "null") if nullable else ("object",),
        properties={key.rstrip("*"): Property(shape) for key, shape in fields.items()},
        required=[key[:-1] for key in fields if key.endswith("*")],
        strict=strict,
    )


def _map_of(values: Shape, *, nullable: bool = False) -> Shape:
    return Shape(("object", "null") if nullable else ("object",), others=values)


def _list_of(items: Shape, *, nullable: bool = False) -> Shape:
    return Shape(("array", "null") if nullable else ("array",), items=items)


TEXT, OPTIONAL_TEXT = Shape(("string",)), Shape(("string", "null"))
FLAG, OPTIONAL_FLAG = Shape(("boolean",)), Shape(("boolean", "null"))
INTEGER, OPTIONAL_INTEGER = Shape(("integer",)), Shape(("integer", "null"))
NAMES, OPTIONAL_NAMES = _list_of(TEXT), _list_of(TEXT, nullable=True)
OPTIONAL_MAP = _map_of(ANY, nullable=True)
CALL = Shape(("object",), role=TOOL_CALL)
CALLS = _list_of(CALL)

# Trails.

_ARG_TYPE = Shape(("string",), enum=("string", "integer", "boolean", "array", "object"))
_ARG = _map({"type": _ARG_TYPE, "description": OPTIONAL_TEXT, "default": ANY, "required": FLAG})
_MEMBER_FIELDS = dict.fromkeys(("classifier", "driver", "target", "description"), OPTIONAL_TEXT)
_DEVICE = _map(
    {
        **_MEMBER_FIELDS,
        "locale": OPTIONAL_TEXT,
        "requiresHost": OPTIONAL_FLAG,
        "devices": _map_of(_map(_MEMBER_FIELDS, nullable=True), nullable=True),
    }
)
_CONFIG_FIELDS = {
    **dict.fromkeys(("id", "title", "description", "priority", "context", "target"), OPTIONAL_TEXT),
    "tags": OPTIONAL_NAMES,
    "memory": _map_of(TEXT, nullable=True),
    "args": _map_of(Shape(options=(_ARG_TYPE, _ARG)), nullable=True),
    "metadata": OPTIONAL_MAP,
}
CONFIG = _map(
    {
        **_CONFIG_FIELDS,
        "skip": _map_of(TEXT, nullable=True),
        "devices": _map_of(Shape(options=(OPTIONAL_TEXT, _DEVICE)), nullable=True),
        "labels": _list_of(OPEN_OBJECT, nullable=True),
        "generatedLabels": _list_of(OPEN_OBJECT, nullable=True),
    }
)
_STEP_FIELDS = {"step": TEXT, "verify": TEXT, "recordable": FLAG, "maxRetries": INTEGER}
STEP = _map({**_STEP_FIELDS, "recording": _map_of(CALLS)}, strict=True)
TRAILHEAD = _map(
    {"step*": TEXT, "recordable": FLAG, "maxRetries": INTEGER, "recording": _map_of(CALL)},
    strict=True,
)
# The parts of a trail are read one at a time, each with its own shape.
TRAIL_ROOT = _map({"config": ANY, "trailhead": ANY, "trail": _list_of(ANY)}, strict=True)

LEGACY_ITEM = _map(
    {"config": ANY, "trailhead": ANY, "prompts": _list_of(ANY), "tools": CALLS}, strict=True
)
LEGACY_CONFIG = _map(
    {
        **_CONFIG_FIELDS,
        **dict.fromkeys(("skip", "platform", "driver"), OPTIONAL_TEXT),
        **dict.fromkeys(("source", "electron"), OPTIONAL_MAP),
    }
)
LEGACY_STEP = _map(
    {
        **_STEP_FIELDS,
        "maxRetries": OPTIONAL_INTEGER,
        "recording": _map({"tools*": CALLS}, nullable=True),
    }
)
LEGACY_TRAILHEAD = Shape(
    options=(TEXT, _map({"step": OPTIONAL_TEXT, "tools": CALLS, "maxRetries": OPTIONAL_INTEGER}))
)

# Workspace configuration.

_PLATFORMS = _map_of(
    _map(
        {
            **dict.fromkeys(
                (
                    "app_ids",
                    "tool_sets",
                    "tools",
                    "excluded_tools",
                    "drivers",
                    "always_shown_tools",
                ),
                OPTIONAL_NAMES,
            ),
            **dict.fromkeys(("base_url", "min_build_version", "icon"), OPTIONAL_TEXT),
        }
    ),
    nullable=True,
)
_ELECTRON = _map(
    {
        "command": OPTIONAL_TEXT,
        "cdpUrl": OPTIONAL_TEXT,
        "args": NAMES,
        "env": _map_of(TEXT),
        "cdpPort": INTEGER,
        "cdpTimeoutSeconds": INTEGER,
        "headless": FLAG,
    },
    nullable=True,
)
_TARGET = _map(
    {
        "display_name*": TEXT,
        **dict.fromkeys(("id", "system_prompt_file", "icon", "device_classifier"), OPTIONAL_TEXT),
        "platforms": _PLATFORMS,
        "tools": OPTIONAL_NAMES,
        "has_custom_ios_driver": FLAG,
        "electron": _ELECTRON,
        "android_test": _map(
            {"test_app_id*": TEXT, "fq_test_name*": TEXT, "clear_data_before_trailhead": FLAG},
            nullable=True,
        ),
    },
    nullable=True,
)
MANIFEST = _map(
    {
        "id*": TEXT,
        "target": _TARGET,
        "defaults": _PLATFORMS,
        "platforms": _PLATFORMS,
        "exports": OPTIONAL_NAMES,
        **dict.fromkeys(("dependencies", "toolsets", "waypoints", "trails"), NAMES),
        "trail_validation": _map({"exempt": OPTIONAL_TEXT}, nullable=True),
        "memory": OPTIONAL_MAP,
    }
)
TOOLSET = _map(
    {
        "id*": TEXT,
        "description": TEXT,
        "tools": NAMES,
        "platforms": OPTIONAL_NAMES,
        "drivers": OPTIONAL_NAMES,
        "always_enabled": FLAG,
        "memory": OPTIONAL_MAP,
    }
)
TOOL_FILE = _map(
    {
        "id*": TEXT,
        "class": OPTIONAL_TEXT,
        "description": OPTIONAL_TEXT,
        "trailhead": OPTIONAL_MAP,
        **dict.fromkeys(("parameters", "tools"), _list_of(ANY, nullable=True)),
        **dict.fromkeys(
            ("surface_to_llm", "is_recordable", "requires_host", "is_verification"), OPTIONAL_FLAG
        ),
    }
)
_DESCRIBED_TOOL = {
    "description": OPTIONAL_TEXT,
    "inputSchema": _map_of(
        _map(
            {"type*": TEXT, "description": OPTIONAL_TEXT, "enum": OPTIONAL_NAMES, "required": FLAG}
        )
    ),
    **dict.fromkeys(("requiresHost", "surfaceToLlm", "isRecordable"), OPTIONAL_FLAG),
    "supportedPlatforms": OPTIONAL_NAMES,
    "sensitiveArgNames": OPTIONAL_NAMES,
    "_meta": OPTIONAL_MAP,
}
DESCRIPTOR = _map(
    {
        "script*": TEXT,
        "name": OPTIONAL_TEXT,
        "runtime": Shape(("string", "null"), enum=("inProcess", "subprocess")),
        "tools": _list_of(_map({"name*": TEXT, **_DESCRIBED_TOOL}), nullable=True),
        **_DESCRIBED_TOOL,
    }
)
WORKSPACE_CONFIG = _map(
    {
        "targets": NAMES,
        "defaults": _map(
            {"target": OPTIONAL_TEXT, "llm": OPTIONAL_TEXT, "max-llm-calls": OPTIONAL_INTEGER},
            nullable=True,
        ),
        "trails": OPTIONAL_TEXT,
        **dict.fromkeys(("toolsets", "tools", "providers"), _list_of(OPEN_OBJECT)),
        "llm": ANY,
    }
)

_CODES = {
    Fault.UNKNOWN: Code.UNKNOWN_KEY,
    Fault.MISSPELT: Code.UNKNOWN_KEY,
    Fault.MISSING: Code.MISSING_KEY,
}


class Document(NamedTuple):
    """A configuration file. `values` holds the keys that fit the format."""

    values: dict[str, Json]
    findings: list[Finding]
    parses: bool = True

    @property
    def loads(self) -> bool:
        return all(finding.severity is not Severity.ERROR for finding in self.findings)

    @property
    def may_be_descriptor(self) -> bool:
        """Tools may keep other YAML, such as fixtures, beside them."""
        return not self.parses or not self.values.keys().isdisjoint(("script", "inputSchema"))


def read_document(text: str, shape: Shape) -> Document:
    parsed = parse_yaml(text)
    if parsed.root is None:
        if shape is not WORKSPACE_CONFIG or parsed.broken:
            return Document({}, findings_without_root(parsed), not parsed.broken)
        # A blank workspace file is valid; Trailblaze's YAML library refuses one with only comments.
        message = "Trailblaze may refuse a file with only comments; add `{}` or a key"
        only_comments = Finding(Span(0, 1), Code.EMPTY_FILE, Severity.WARNING, message)
        return Document({}, [only_comments] if text.strip("\ufeff \t\r\n") else [])
    values = read_part(parsed.root, shape, item_owner(parsed.root, "this file"), parsed.findings)
    return Document(values or {}, parsed.findings)


def findings_without_root(parsed: Parsed) -> list[Finding]:
    return parsed.findings or [error(Span(0, 0), Code.EMPTY_FILE, "this file has no content")]


def read_part(
    node: Node, shape: Shape, owner: Scalar, findings: list[Finding], *, tokens: bool = False
) -> Json:
    """The decoded value, or None if it is of the wrong kind. Adds what is wrong to `findings`."""
    decoder = Decoder(Reader.YAML, LOAD_TOKEN if tokens else None)
    value = decoder.decode(node, shape, owner)
    for mismatch in decoder.mismatches:
        dropped = mismatch.fault is Fault.UNKNOWN and not mismatch.shape.strict
        severity = Severity.WARNING if dropped else Severity.ERROR
        code = _CODES.get(mismatch.fault, Code.INVALID_VALUE)
        findings.append(Finding(mismatch.span, code, severity, mismatch.message))
    return None if value is MISFIT else value
