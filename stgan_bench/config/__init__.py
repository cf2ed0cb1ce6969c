"""Finds the YAML files, and composes a command's settings from them."""
