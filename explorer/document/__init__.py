"""The user's work as one value, and the undo stack of its versions."""
