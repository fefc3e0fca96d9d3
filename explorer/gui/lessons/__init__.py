"""The lessons panel: choosing, giving and making lessons."""
