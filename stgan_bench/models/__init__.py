"""Networks that know no task: they work on scaled windows, and each task adapts them once."""
