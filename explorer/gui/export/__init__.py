"""Pictures and files taken from the window."""
