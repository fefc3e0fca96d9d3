"""What the closer looks and the tabs work out from a snapshot, with no Qt."""
