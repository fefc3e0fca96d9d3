"""A launcher and the file types, for the desktop of the current user."""
