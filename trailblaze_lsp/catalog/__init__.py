"""Which tools exist, and which of them a trailmap can reach.

`Catalog.resolve` is the only answer to "which tool is this?", for editing and running alike.
"""
