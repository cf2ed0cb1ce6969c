"""One experiment: training, sampling, scoring and the folder that keeps them."""
