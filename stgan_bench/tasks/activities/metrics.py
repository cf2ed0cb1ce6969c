"""How far generated chains are from held-out ones, in five ways, and whether they are copies."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array

from stgan_bench.contracts import Metric, Scores
from stgan_bench.nn.subset import some
from stgan_bench.tasks.activities import sphere
from stgan_bench.tasks.activities.data import Chains, ChainSpec, ChainTrial

NEAREST = 0.01  # km: logarithms are of a distance plus this
SAME_PLACE = 0.1  # km
QUERIES, TELLING, COPIED = 1000, 5, 0.8  # chains that are checked; visits that can tell one; the share of a copy's


class Summary(NamedTuple):
    length: NDArray  # of each chain
    hour: NDArray  # the share of visits in each hour of a weekday, and then of a day at the weekend
    transition: NDArray  # (C, C): the share of each pair of consecutive categories
    jump: NDArray  # km between consecutive visits
    gyration: NDArray  # each chain's RMS distance from its centre, in km

    @classmethod
    def of(cls, chains: Chains, spec: ChainSpec) -> Summary:
        length, hour, category, kinds = (
            chains["length"],
            chains["hour"].astype(int),
            chains["category"],
            len(spec.categories),
        )
        chain = np.arange(len(length)).repeat(length)
        within, points = np.diff(chain) == 0, sphere.vectors(torch.as_tensor(chains["position"]))
        centres = torch.zeros(len(length), 3, dtype=points.dtype).index_add_(0, torch.as_tensor(chain), points)
        strays = sphere.kilometres(points, torch.nn.functional.normalize(centres)[torch.as_tensor(chain)]).numpy()
        pairs = np.bincount((kinds * category[:-1] + category[1:])[within], minlength=kinds**2)
        return cls(
            length,
            np.bincount(hour % 24 + 24 * (hour >= 120), minlength=48) / len(hour),
            pairs.reshape(kinds, kinds) / (pairs.sum() or 1),
            sphere.kilometres(points[:-1], points[1:]).numpy()[within],
            np.sqrt(np.bincount(chain, strays**2) / length),
        )

    def gaps(self, other: Summary, spec: ChainSpec) -> dict[str, float]:
        from scipy.stats import wasserstein_distance

        def in_logs(ours: NDArray, theirs: NDArray, shift: float = NEAREST) -> float:
            return wasserstein_distance(*(np.log((x if len(x) else np.zeros(1)) + shift) for x in (ours, theirs)))

        gaps = {"length": in_logs(self.length, other.length, 0), "hour": np.abs(self.hour - other.hour).sum() / 2}
        if len(spec.categories) > 1:
            gaps["transition"] = np.abs(self.transition - other.transition).sum() / 2
        if spec.has_positions:
            gaps |= {"jump": in_logs(self.jump, other.jump), "gyration": in_logs(self.gyration, other.gyration)}
        return {f"{name}_distance": gap for name, gap in gaps.items()}


def ratios(trial: ChainTrial) -> tuple[dict[str, float], dict[str, float]]:
    """Each distance to the held-out chains, and its ratio to that of the training chains."""
    data, spec = trial.data, trial.data.spec
    fake, train, held_out = (
        Summary.of(each, spec) for each in (trial.samples, *map(data.chains, ("train", trial.split)))
    )
    gaps, real = fake.gaps(held_out, spec), train.gaps(held_out, spec)
    return gaps, {name: (gaps[name] + 1e-3) / (real[name] + 1e-3) for name in gaps}


def distances(trial: ChainTrial) -> Scores:
    gaps, of_real = ratios(trial)
    return gaps | {"distance": np.mean(list(of_real.values()))}


def _visits(chains: Chains) -> tuple[NDArray, csr_array]:
    """The distinct visits as points in km, far apart where hour or category differ; and which chain has which."""
    points = sphere.RADIUS * sphere.vectors(torch.as_tensor(chains["position"])).numpy()
    distinct, visit = np.unique(np.c_[points, chains["hour"] // 1, chains["category"]], axis=0, return_inverse=True)
    chain = np.arange(len(chains["length"])).repeat(chains["length"])
    return distinct, (csr_array((np.ones(len(chain)), (chain, visit))) > 0).astype(np.int32)


def copy_rate(trial: ChainTrial) -> Scores:
    """A visit matches one in the same hour of the week, of the same category, and within 100 metres."""
    from sklearn.neighbors import NearestNeighbors  # scipy's tree crashes while denormals are flushed to zero

    (ours, fake), (theirs, real) = _visits(trial.samples), _visits(trial.data.chains("train"))
    matches = csr_array(NearestNeighbors(radius=SAME_PLACE).fit(theirs).radius_neighbors_graph(ours), dtype=np.int32)
    fake = fake[some(np.arange(fake.shape[0]), QUERIES)]
    shared, visits = (fake @ (matches @ real.T > 0).astype(np.int32)).max(1).toarray().ravel(), fake.sum(1)
    return {"copy_rate": ((shared >= COPIED * visits) & (visits >= TELLING)).mean()}


def _distance(name: str, reading: str) -> Metric:
    return Metric(name, distances, "lower", reading, real="train")


METRICS = (
    _distance(
        "distance",
        "The mean of the five distances, each as a ratio to real data's. Near 1 is as close as real data gets.",
    ),
    _distance("length_distance", "Wasserstein distance between the logarithms of the numbers of visits in a week."),
    _distance(
        "hour_distance", "The share of visits that would have to move for the hours of weekdays and weekends to match."
    ),
    _distance("transition_distance", "The same for pairs of consecutive categories."),
    _distance("jump_distance", "Wasserstein distance between the logarithms of the distances from visit to visit."),
    _distance(
        "gyration_distance", "The same for the radius of gyration, which is how far a week strays from its centre."
    ),
    Metric(
        "copy_rate",
        copy_rate,
        "lower",
        "The share of chains that mostly repeat one training week.",
        held_out=False,
        real="test",
    ),
)
