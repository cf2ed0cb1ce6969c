"""Commands: the only code that knows Hydra or prints."""
