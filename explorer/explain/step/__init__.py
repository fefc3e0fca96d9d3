"""Every number and formula of one step."""
