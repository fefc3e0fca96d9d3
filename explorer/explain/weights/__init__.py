"""Where a weight came from, and how the weights are spread."""
