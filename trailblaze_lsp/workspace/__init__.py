"""Finding workspaces, and reading them from disk and from unsaved text.

A `Snapshot` is one consistent view of a workspace. It reads files only as it needs them, and
`Project` replaces it when anything that it may have read changes. Nothing here runs workspace code.
"""
