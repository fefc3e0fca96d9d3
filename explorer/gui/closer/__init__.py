"""The closer looks that open beside the map."""
