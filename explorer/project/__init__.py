"""What is saved: the project file, recovery after a crash, and recent files."""
