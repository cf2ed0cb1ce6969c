"""Forecasting the trips that start and end in each cell of a city grid."""
