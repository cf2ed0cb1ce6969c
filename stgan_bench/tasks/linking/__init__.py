"""Assigning a week of check-ins to its user, which measures how anonymous such traces are."""
