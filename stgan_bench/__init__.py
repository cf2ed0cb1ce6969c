"""A benchmark for generative adversarial models of spatio-temporal data."""
