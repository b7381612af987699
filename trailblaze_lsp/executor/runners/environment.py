"""Policies for a command's environment. What a call adds itself is laid over any of them."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatch

from trailblaze_lsp.executor.runners.protocol import Call

EnvPolicy = Callable[[Call], Mapping[str, str]]

NON_INTERACTIVE = {
    "PAGER": "cat",
    "GIT_PAGER": "cat",
    "GIT_TERMINAL_PROMPT": "0",
    "NO_COLOR": "1",
    "TERM": "dumb",
}
# Many Windows programs cannot start without it.
_ALWAYS = ("SYSTEMROOT",) if sys.platform == "win32" else ()


def everything(call: Call) -> Mapping[str, str]:
    """What Trailblaze passes."""
    return os.environ


def allow_list(names: Iterable[str]) -> EnvPolicy:
    """A name may hold `*`, as `LC_*` does."""
    patterns = (*names, *_ALWAYS)
    return lambda _: {
        name: value
        for name, value in os.environ.items()
        if any(fnmatch(name, pattern) for pattern in patterns)
    }


def non_interactive(policy: EnvPolicy) -> EnvPolicy:
    """Turns off pagers, prompts and colour."""
    return lambda call: {**policy(call), **NON_INTERACTIVE}
