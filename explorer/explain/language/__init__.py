"""The language models of an experiment."""
