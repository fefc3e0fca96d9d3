"""Inside this step."""
