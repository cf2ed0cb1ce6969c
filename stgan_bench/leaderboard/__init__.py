"""Run records to tables, a page and a regression check."""
