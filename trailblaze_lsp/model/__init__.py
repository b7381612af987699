"""What one file says: trails, manifests, tools, calls and parameter shapes.

Readers take text and do no I/O. Each returns what it understood together with the findings that
need no other file, and both the rules and the executor rely on those.
"""
