"""Our side of the benchmark still runs, and finds its answers right. No time is judged."""

import sys

import pytest

from benchmarks import bulk, interactive, latency, scale, versus
from benchmarks.client import OURS
from benchmarks.timing import Rounds
from benchmarks.workspace import Workspace


@pytest.mark.skipif(sys.platform == "win32", reason="the client waits on a pipe with `select`")
def test_our_side_answers_rightly_on_a_tiny_workspace(tmp_path):
    workspace = Workspace(tmp_path.resolve(), trailmaps=2, tools_each=3, trails_each=2).generate()
    once, subject = Rounds(1, 1, 0), latency.generated(workspace)

    assert versus.edit_trails(OURS, workspace, once, pause=0)
    assert versus.edit_script(OURS, workspace, once)
    assert versus.start_to_diagnostic(OURS, workspace)
    assert versus.start_to_list(OURS, workspace)
    assert versus.check(workspace, workspace.root, workspace.files)()
    (request, _), *_ = interactive.once_indexed(subject, once)
    assert interactive.while_indexing(subject, request)
    assert list(bulk.rows(workspace, once))
    assert list(scale.measure(workspace, once, longest=100))
