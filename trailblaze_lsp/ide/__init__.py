"""Editing features, as functions from text and a catalog to plain values. No LSP types."""
