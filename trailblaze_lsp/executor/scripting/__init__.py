"""Scripted tools, in QuickJS or in bun. Both run the same `ctx` and SDK, from the `.js` files here.

For QuickJS types are blanked rather than compiled away, so a stack trace has the author's lines.
"""
