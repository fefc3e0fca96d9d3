"""Other ways to find the line, and k-means, on the same problem as SGD."""
