"""Foursquare's check-ins in New York, and a simulated town."""

from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt

from stgan_bench.io.download import PublicFile
from stgan_bench.sources.checkins import Checkins

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
KINDS = ("home", "office", "restaurant", "gym", "bar", "park")
FIRST_WEEK = 2817  # of 2024


def foursquare(files: dict[str, PublicFile]) -> Checkins:
    """Petry et al.'s weeks, which have no dates, with their split."""
    import pandas as pd

    rows = pd.concat([pd.read_csv(files[part].fetch()).assign(tested=part == "test") for part in ("train", "test")])
    rows = rows.sort_values(["label", "tid"], kind="stable")
    (user, users), (place, places), (category, categories) = (
        pd.factorize(rows[name], sort=True) for name in ("label", "poi", "category")
    )
    hour = 24.0 * rows["day"].map(WEEKDAYS.index).to_numpy() + rows["hour"].to_numpy()
    names = users.to_numpy().astype(str), places.to_numpy().astype(str)
    return Checkins(
        *(user, rows["tid"].to_numpy(), hour, place, *names, category, tuple(categories)),
        position=rows[["lat", "lon"]].to_numpy(),
        dated=False,
        tested=rows["tested"].to_numpy(),
    )


def town(users: Annotated[int, Field(ge=5)], weeks: Annotated[int, Field(ge=6)], seed: NonNegativeInt) -> Checkins:
    """People go to work, to lunch, perhaps out, and home. They keep their own hours, and mostly their own places."""
    random, each = np.random.default_rng(seed), max(users // 2, 4)  # places of each kind
    ground = random.normal((48.85, 2.35), (0.03, 0.045), (len(KINDS), each, 2)).round(5)
    # A day's five slots: their kinds, usual hours, and chances. Weekdays come first, and then weekends.
    plan = np.array(
        [
            [(1, 2, 3, 4, 0), (8.5, 12.5, 17.5, 20, 22), (0.9, 0.6, 0.3, 0.2, 0.7)],
            [(5, 2, 5, 4, 0), (10.5, 13, 16, 20, 22.5), (0.4, 0.5, 0.3, 0.5, 0.7)],
        ]
    )
    user, week, day, slot = np.indices((users, weeks, 7, 5)).reshape(4, -1)
    kind, usual, chance = plan[(day >= 5) * 1, :, slot].T
    kind, keenness = kind.astype(np.int64), random.uniform(0.6, 1.2, (users, 5))
    hour = 24 * day + (usual + random.normal(0, 0.6, (users, 5))[user, slot] + random.normal(0, 0.3, len(user))).clip(
        0, 23.9
    )
    strays = (kind >= 2) & (random.random(len(user)) < 0.4)
    which = (
        random.integers(each, size=(users, len(KINDS)))[user, kind] + strays * random.geometric(0.4, len(user))
    ) % each
    order = np.lexsort([hour, week, user])
    kept = order[(random.random(len(user)) < chance * keenness[user, slot])[order]]
    return Checkins(
        *(user[kept], FIRST_WEEK + week[kept], (60 * hour[kept]).round() / 60, (each * kind + which)[kept]),
        np.array([f"user_{number}" for number in range(users)]),
        np.array([f"{name}_{number}" for name in KINDS for number in range(each)]),
        *(kind[kept], KINDS, ground[kind, which][kept]),
    )
