"""A browser. These modules import Playwright, so they load only when a call needs one."""
