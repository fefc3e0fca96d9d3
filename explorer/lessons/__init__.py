"""Lessons as data: their file, and the experiments that their pages set up."""
