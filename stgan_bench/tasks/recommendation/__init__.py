"""Ranking places for a user and a recent history."""
