"""The LSP adapter: the only layer that imports pygls or lsprotocol.

Handlers convert in, ask once and convert out. Replies are plain dicts, which are several times
faster to send than lsprotocol's objects; the tests check them against lsprotocol.
"""
