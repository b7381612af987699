"""Replays recorded calls, and gives the verdict that Trailblaze would give.

What cannot be run here raises `UnsupportedError`, which passes through every script and `runIf` and
ends the run. All text leaves through `Reporter`, which masks secrets. Runs happen in a worker
process, which `client` starts and `messages` describes.
"""
