"""Scripted tools in QuickJS.

Types are blanked rather than compiled away, so a stack trace points at the author's own lines.
"""
