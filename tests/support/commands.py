"""For tests of runners and of delegation."""

import sys
from textwrap import dedent

import pytest

from trailblaze_lsp.workspace.project import Project

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def py(code):
    return [sys.executable, "-c", code]


def settings_of(files, text):
    """Writes `trailblaze-lsp.yaml`, and gives its values as the product reads them."""
    files.write("trailblaze-lsp.yaml", dedent(text))
    project = Project()
    settings = project.snapshot(project.workspace_of(str(files.root))).settings
    assert settings.fault is None
    return settings.values
