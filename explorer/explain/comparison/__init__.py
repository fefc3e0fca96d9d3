"""Several runs or learners side by side."""
