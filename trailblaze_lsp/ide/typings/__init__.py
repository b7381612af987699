"""TypeScript declarations for a workspace's tools, so that tsc can check them without a JVM.

The files go where Trailblaze puts its own, in the same form. Either side's work with the other's.
"""

from trailblaze_lsp.ide.typings.writing import Typings, write_typings

__all__ = ["Typings", "write_typings"]
