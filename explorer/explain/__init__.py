"""What the views work out from a snapshot, with no Qt."""
