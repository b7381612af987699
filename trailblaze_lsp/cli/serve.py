"""`trailblaze-lsp serve`."""

import gc
from argparse import Namespace

from trailblaze_lsp.server.app import serve


def main(_options: Namespace) -> int:
    gc.freeze()
    gc.enable()
    return serve()
