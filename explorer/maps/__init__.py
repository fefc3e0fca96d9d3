"""Where each text and each region lies on the map, as arrays."""
