"""Marking what students hand in, for the `mark` command and the window alike."""
