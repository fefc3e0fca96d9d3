"""Stochastic gradient descent: losses, penalties, the step, and the run with its timeline."""
