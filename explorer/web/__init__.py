"""Runs and lessons as web pages. Python works out every number, and the page only draws."""
