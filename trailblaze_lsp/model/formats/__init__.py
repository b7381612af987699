"""The one description of each YAML file format.

Validation, completion, hover and the files in `schemas/` all come from these shapes.
"""
