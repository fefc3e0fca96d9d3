"""The Vectors tab."""
