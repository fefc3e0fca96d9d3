"""The layers put together: settings and texts in, frozen snapshots and models out."""
