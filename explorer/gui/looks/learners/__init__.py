"""Other learners."""
