"""Texts and their labels; reading and writing files."""
