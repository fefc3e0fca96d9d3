"""The Texts tab."""
