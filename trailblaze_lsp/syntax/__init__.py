"""Error-tolerant YAML and TypeScript.

Parsers return what they could read, and never raise on bad text. Tree-sitter's byte offsets
stop at `Source.span`.
"""
