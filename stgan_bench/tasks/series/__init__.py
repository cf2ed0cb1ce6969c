"""Generation of fixed-length windows of a multivariate time series."""
