"""Sigmoid and softmax."""
