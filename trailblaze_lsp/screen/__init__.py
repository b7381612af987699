"""Captured screens, and the one matcher of selectors against them."""
