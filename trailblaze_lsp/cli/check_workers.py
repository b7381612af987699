"""Spreads a large check over the machine's cores."""

import os
import re
from collections import defaultdict
from contextlib import suppress

from trailblaze_lsp.rules.checker import Checker, Examined
from trailblaze_lsp.workspace.files import UnreadableError
from trailblaze_lsp.workspace.project import Project

# Below this many files for each, a worker costs more than it saves.
_FILES_PER_WORKER = 100
_MAX_WORKERS = 8
_TARGET = re.compile(r"\btarget: *[\"']?([\w-]+)")

# What forked workers inherit.
_checker: Checker


def examine_all(project: Project, checker: Checker, paths: list[str]) -> None:
    """What workers looked at is unknown to `project`, so it cannot follow changes afterwards."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, _MAX_WORKERS, len(paths) // _FILES_PER_WORKER)
    if count < 2 or not hasattr(os, "fork"):
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    global _checker
    _checker = checker
    own, *others = _shares(project, paths, count)
    with ProcessPoolExecutor(len(others), get_context("fork")) as pool:
        results = pool.map(_examine, others)
        _examine(own)
        for share, examined in zip(others, results, strict=True):
            for path, each in zip(share, examined, strict=True):
                checker.adopt(path, each)


def _examine(paths: list[str]) -> list[Examined]:
    examined = []
    for path in paths:
        examined.append(_checker.examine(path))
        _checker.release(path)
    return examined


def _shares(project: Project, paths: list[str], count: int) -> list[list[str]]:
    """Equal amounts of text. A trailmap's files and its trails stay together, to be parsed once."""
    groups, total = defaultdict(list), 0
    for path in paths:
        with suppress(UnreadableError):
            text, (workspace, _, trailmap) = project.files.read(path), project.locate(path)
            project.snapshot(workspace)
            target = None if trailmap else _TARGET.search(text)
            groups[workspace, trailmap or (target and target[1])].append((path, len(text)))
            total += len(text)
    shares, done = [list[str]() for _ in range(count)], 0
    for path, size in (entry for group in groups.values() for entry in group):
        shares[done * count // (total + 1)].append(path)
        done += size
    return shares
