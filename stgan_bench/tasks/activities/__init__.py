"""Generating chains of visits: a week of where a person goes, and when."""
