"""The loss surface over two weights."""
