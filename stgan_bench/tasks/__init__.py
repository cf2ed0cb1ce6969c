"""One folder for each task: its data, models, metrics and plots."""
