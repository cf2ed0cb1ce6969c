"""Writes wards.csv: made-up hospital stays, with every kind of column. `python docs/example/wards.py [stays]`"""

import sys

import numpy as np
import pandas as pd


def wards(stays: int = 1500, seed: int = 0) -> pd.DataFrame:
    random, hours = np.random.default_rng(seed), np.arange(48)
    unit = random.choice(3, (stays, 1), p=[0.55, 0.3, 0.15])
    admitted = random.integers(365 * 24, size=(stays, 1))
    clock = (admitted + hours) % 24
    asleep = (clock + random.normal(0, 1, (stays, 1)) + 2) % 24 < 8
    state = np.where(asleep, 0, 1 + (np.sin(hours / 2 + random.uniform(0, 7, (stays, 1))) > 0.3 + 0.3 * unit))
    drift = random.normal(0, 1, (stays, 48)).cumsum(1)
    pulse = 68 + 12 * unit + 7 * state + drift + random.normal(0, 4, (stays, 1))
    lowest = 75 + drift + random.normal(0, 3, drift.shape)
    pulled = random.random(drift.shape) < 0.025
    unplugged = np.any([np.roll(pulled, hour, 1) for hour in range(4)], 0)
    columns = {
        "id": np.arange(stays)[:, None],
        "time": np.datetime64("2024-01-01T00", "s") + (admitted + hours).astype("timedelta64[h]"),
        "unit": np.array(["ward", "surgery", "icu"])[unit],
        "age": random.normal(45 + 12 * unit, 9).round().astype(int),
        "state": np.array(["asleep", "resting", "walking"])[state],
        "pulse": pulse.round().astype(int),
        "diastolic": lowest.round().astype(int),
        "systolic": (lowest + random.gamma(2, 5, drift.shape)).round().astype(int),
        "oxygen": np.where(unplugged, np.nan, (96 - unit - 0.1 * drift + random.normal(0, 0.3, drift.shape)).round(1)),
        "steps": (random.poisson(300, drift.shape) * (state == 2)).cumsum(1),
    }
    present = hours < random.integers(12 + 8 * unit, 49)
    return pd.DataFrame({name: np.broadcast_to(values, present.shape)[present] for name, values in columns.items()})


if __name__ == "__main__":
    wards(*map(int, sys.argv[1:])).to_csv("wards.csv", index=False)
