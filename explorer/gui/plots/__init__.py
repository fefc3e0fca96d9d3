"""What the plots share: axes in the theme, and quick drawing of points and lines."""
