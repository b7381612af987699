"""`check --fix`."""

import sys

from trailblaze_lsp.cli.paths import shown
from trailblaze_lsp.ide.fixes import safe_edits
from trailblaze_lsp.rules.checker import Checker
from trailblaze_lsp.text.edits import apply_edits
from trailblaze_lsp.workspace.project import Project
from trailblaze_lsp.workspace.writing import UnwritableError, rewrite

# One fix can uncover another, as a tool's right name does its arguments.
_MAX_PASSES = 10


def fix_files(project: Project, checker: Checker, paths: list[str]) -> int:
    """Applies the safe fixes, and returns how many."""
    fixed, pending = 0, list(paths)
    for _ in range(_MAX_PASSES):
        before, generation = fixed, project.generation
        changed = []
        for path in pending:
            findings = checker.report(path).findings
            if edits := safe_edits(project, path, findings):
                text = project.files.read(path)
                try:
                    rewrite(path, text, apply_edits(text, edits))
                except UnwritableError as problem:
                    print(f"trailblaze-lsp: did not fix {shown(path)}: {problem}", file=sys.stderr)
                    paths = [other for other in paths if other != path]
                    continue
                fixed += len(edits)
                changed.append(path)
        project.refresh()
        if fixed == before:
            break
        pending = changed if generation == project.generation else paths
    return fixed
