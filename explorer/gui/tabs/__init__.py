"""A folder a tab."""
