"""Prediction of the next weighted snapshot of a network that changes with time."""
