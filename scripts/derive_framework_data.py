"""Writes trailblaze_lsp/catalog/framework.json from a framework-tools.json.

Usage: python scripts/derive_framework_data.py SOURCE
"""

import json
import sys
from pathlib import Path
from typing import Any

TARGET = Path(__file__).parent.parent / "trailblaze_lsp" / "catalog" / "framework.json"

FLAGS = {"deprecated": "deprecated", "removedAfterJuly": "removed", "replacement": "replacement"}


def derive(source: dict[str, Any]) -> str:
    """One entry a line, so that an update reads well as a diff."""
    dialects = {d["schema"].rpartition("/")[2] for d in source["selectorDialects"]}
    sections = {
        "tools": {t["name"]: _tool(t) for t in source["tools"] if t["registered"]},
        "definitions": {
            name: _schema(schema) | ({"x-role": "dialect"} if name in dialects else {})
            for name, schema in source["$defs"].items()
        },
        "toolsets": {
            t["id"]: {
                "description": t["summary"],
                "tools": t["tools"],
                "drivers": t["drivers"],
                "always_enabled": t["alwaysEnabled"],
            }
            for t in source["toolsets"]
        },
        "trailmaps": {
            t["id"]: {key: t[key] for key in ("dependencies", "defaults", "platforms", "exports")}
            for t in source["trailmaps"]
        }
        | {t["id"]: {"target": {"platforms": t["platforms"]}} for t in source["targets"]},
        "drivers": {
            d["key"]: {
                "name": d["enumName"],
                "platform": d["platform"],
                "retired": d["retiredAfterJuly"],
            }
            for d in source["drivers"]
        },
        "aliases": source["driverAliases"],
        "dialects": {d["key"]: d["platforms"] for d in source["selectorDialects"]},
    }
    blocks = [
        f'"{name}":{{\n' + ",\n".join(f'"{k}":{_compact(v)}' for k, v in entries.items()) + "\n}"
        for name, entries in sections.items()
    ]
    return "{" + ",\n".join(blocks) + "}\n"


def _tool(tool: dict[str, Any]) -> dict[str, Any]:
    derived = {
        "description": " ".join(filter(None, (tool["summary"], tool.get("note")))),
        "owner": tool["trailmap"],
        "scripted": tool["implementation"] == "typescript",
        "platforms": tool["platforms"],
        "drivers": [] if tool["driversFrom"] == "inferred" else tool["drivers"],
        "recordable": tool["recordable"],
        "surfaced": tool["surfacedToAgent"],
        "sensitive": tool["sensitive"],
        "input": _schema(tool["input"]),
    }
    if "result" in tool:
        derived["result"] = _schema(tool["result"])
    return derived | {ours: tool[theirs] for theirs, ours in FLAGS.items() if tool[theirs]}


def _schema(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_schema(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        "description" if key == "summary" else key: (
            {name: _schema(entry) for name, entry in value.items()}
            if key == "properties"
            else _schema(value)
        )
        for key, value in schema.items()
        if key != "x-addedAfterJuly"
    }


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


if __name__ == "__main__":
    TARGET.write_text(derive(json.loads(Path(sys.argv[1]).read_bytes())), encoding="utf-8")
