"""Colours, type, spacing and marks."""
