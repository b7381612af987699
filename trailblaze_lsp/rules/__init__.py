"""Diagnostics: the findings of a file's own reader, and those that need its catalog.

An error means that Trailblaze cannot run it. Where we may not know everything, it is a warning.
"""
