"""`trailblaze-lsp serve`."""

from argparse import Namespace

from trailblaze_lsp.server.app import serve


def main(_options: Namespace) -> int:
    return serve()
