"""SGD Explorer: watch a text classifier learn."""
