"""Hands what cannot run here to an installed `trailblaze`; start at `delegate.Delegate`.

Only the CLI's own word counts as a pass. A secret reaches its command line only by agreement.
"""
