"""Forecasting the paths of all the pedestrians in a scene."""
