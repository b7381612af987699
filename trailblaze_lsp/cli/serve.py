"""`trailblaze-lsp serve`."""

import gc
from argparse import Namespace

from trailblaze_lsp.server.app import serve


def main(_options: Namespace) -> int:
    gc.freeze()
    # By default the parts of one large answer bring on a full collection, of some 40 ms.
    gc.set_threshold(20_000, 2, 10)
    gc.enable()
    return serve()
