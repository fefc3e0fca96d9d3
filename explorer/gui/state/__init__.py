"""What the window shows, and the worker that computes it."""
