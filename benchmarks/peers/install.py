"""Installs the peers in this folder, and says how to start them."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from benchmarks.client import Server

_HERE = Path(__file__).parent
_MODULES = _HERE / "node_modules"
_OLDEST_NODE = (22, 13)

_NO_DOWNLOADS = {
    "disableAutomaticTypeAcquisition": True,
    # Until the project has loaded, a syntax server would answer with a wrong list.
    "tsserver": {"useSyntaxServer": "never", "automaticTypeAcquisition": {"enabled": False}},
}
_TYPESCRIPT = {"typescript": _NO_DOWNLOADS, "js/ts": _NO_DOWNLOADS}


class Peers(NamedTuple):
    yaml: Server
    vtsls: Server
    typescript: Server
    tsc: Path


def install(schema: Path) -> Peers:
    """The client never passes on telemetry, and these settings turn every download off."""
    node, stamp = _node(), _MODULES / ".installed"
    if not stamp.exists() or stamp.stat().st_mtime < (_HERE / "package.json").stat().st_mtime:
        path = f"{node.parent}{os.pathsep}{os.environ['PATH']}"
        command = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--no-package-lock"]
        subprocess.run(command, cwd=_HERE, env=os.environ | {"PATH": path}, check=True)
        stamp.touch()
    # The native program, so that its times do not include npm's launcher and the start of Node.
    (tsc,) = _MODULES.glob("@typescript/typescript-*/lib/tsc")
    yaml = {
        "schemas": {schema.as_uri(): "*.trail.yaml"},
        "schemaStore": {"enable": False},
        "kubernetesCRDStore": {"enable": False},
    }

    def on_node(name: str) -> list[str]:
        return [str(node), str(_MODULES / ".bin" / name), "--stdio"]

    return Peers(
        Server("yaml-language-server", on_node("yaml-language-server"), {"yaml": yaml}, 200),
        Server("vtsls", on_node("vtsls"), {"": _TYPESCRIPT, **_TYPESCRIPT}),
        Server("TypeScript 7", [str(tsc), "--lsp", "--stdio"], _TYPESCRIPT),
        tsc,
    )


def _node() -> Path:
    if found := shutil.which("node"):
        version = subprocess.check_output([found, "-p", "process.versions.node"], text=True)
        if tuple(map(int, version.split(".")[:2])) >= _OLDEST_NODE:
            return Path(found)
    prefix = _HERE / "node"
    if not (prefix / "bin/node").exists():
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", prefix]
        subprocess.run(
            [*create, "--override-channels", "-c", "conda-forge", "nodejs=22"], check=True
        )
    return prefix / "bin/node"
