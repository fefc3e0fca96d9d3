"""The closer looks, which open beside the map."""
