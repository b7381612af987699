"""Language server, checker and step runner for Trailblaze."""

__version__ = "0.2.0"
