"""Devices. `protocol` is the interface and `registry` the way in; neither imports Playwright."""
