"""Twins of plain layers, with the same values and a hand-written backward."""
