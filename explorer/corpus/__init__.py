"""Texts, their labels and their edits."""
