"""Texts, scripts, tables and films, written to files."""
