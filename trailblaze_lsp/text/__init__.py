"""Positions and findings.

Every offset in the package counts code points. Only `LineIndex` knows other units.
"""
