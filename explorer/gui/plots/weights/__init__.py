"""The weights as bars, a histogram or a table."""
