"""Forecasting: of trips on a grid (`demand`), and of series at any other places (`forecast`)."""
