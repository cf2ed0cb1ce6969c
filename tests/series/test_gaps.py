"""Irregular series, conditions, and the models that came for them."""

import numpy as np
import pytest
import torch
import torchcde
from support import CPU, changed_by_each_update, dataset, planned, prepared, scored, tiny

from stgan_bench.errors import UserError
from stgan_bench.nn.gaps import interpolated, spline_filled
from stgan_bench.nn.stepwise import Stepwise
from stgan_bench.runner.run import Run
from stgan_bench.sources.timelines import Timeline
from stgan_bench.tasks.series.data import Cutting, SeriesData
from stgan_bench.tasks.series.export import SeriesExport
from stgan_bench.tasks.series.task import TASK
from stgan_bench.tasks.series.windows import Conditions, Labelled

WITH_CELLS = ["timegan", "rcgan", "crnngan", "tforcing", "pforcing"]
TAKE_GAPS = [
    *(
        [name]
        for name in (
            "gtgan",
            "gtgan_flow_only",
            "gtgan_no_autoencoder",
            "gtgan_autoencoder_only",
            "flow",
            "copula",
            "shuffle",
        )
    ),
    ["gtgan", "model.centred=true", "model.joint_autoencoder=false", "model.step_noise=1"],
    *([name, f"model.cell={cell}"] for name in WITH_CELLS for cell in ("gru_dt", "gru_d")),
]


def holey(*shape):
    torch.manual_seed(0)
    x = torch.randn(shape, dtype=torch.float64)
    x[torch.rand(shape) < 0.5] = x[0, :, 0] = torch.nan
    return x


def test_filling_gaps_matches_torchcde_and_numpy():
    x = holey(12, 9, 3)
    theirs, ours = (torchcde.CubicSpline(torchcde.natural_cubic_spline_coeffs(y)) for y in (x, spline_filled(x)))
    times = torch.linspace(0, 8, 25, dtype=torch.float64)
    torch.testing.assert_close(ours.evaluate(times), theirs.evaluate(times))
    lines = interpolated(x, torch.full((3,), 9.0))
    for row, filled in zip(x.mT.flatten(0, 1).numpy(), lines.mT.flatten(0, 1), strict=True):
        known = np.flatnonzero(~np.isnan(row))
        np.testing.assert_allclose(filled, np.interp(range(9), known, row[known]) if len(known) else 9, atol=1e-6)


def test_the_gap_cells_read_what_their_papers_say():
    x, inputs = torch.tensor([torch.nan, 4, torch.nan, torch.nan, 2]).view(1, 5, 1), {}
    for cell in ("gru_dt", "gru_d"):
        reader = Stepwise(cell, 1, 3, 1)
        reader.mean += 1
        reader.layers[0].register_forward_pre_hook(
            lambda _, given, cell=cell: inputs.setdefault(cell, []).append(given[0][0].tolist())
        )
        reader(x)
    assert inputs["gru_dt"] == [[1, 0], [4, 1], [4, 1], [4, 2], [2, 3]]
    np.testing.assert_allclose(
        inputs["gru_d"], [[1, 0], [4, 1], [1 + 3 * np.exp(-0.1), 0], [1 + 3 * np.exp(-0.2), 0], [2, 1]], 1e-6
    )


def test_steps_are_dropped_as_in_the_paper():
    sines, goog = dataset("data=sines", "data.drop=0.7"), dataset("data=goog", "data.drop=0.3")
    assert set(np.isnan(sines.seen).reshape(-1, 24, 5).sum(1).ravel()) == {16}
    assert np.isnan(goog.seen).sum(0).tolist() == [int(0.3 * 1047)] * 6
    np.testing.assert_array_equal(goog.windows("test"), dataset("data=goog").windows("test"))


@pytest.mark.parametrize("model", TAKE_GAPS, ids=" ".join)
def test_changing_a_hidden_value_changes_nothing(model, tmp_path):
    first = planned(tmp_path / "first", *tiny(model[0], iterations=3), *model[1:], "data.drop=0.5")
    rows = np.where(np.isnan(first.data.seen), 1e6, first.data.rows)
    other = SeriesData(Timeline.of(list(rows.reshape(200, 8, 2)), first.data.names), first.data.cutting)
    second = Run(first.config.model_copy(update={"output_dir": tmp_path / "second"}), other)
    assert first.validate_only() == second.validate_only()
    torch.testing.assert_close(first.model.state_dict(), second.model.state_dict(), atol=0, rtol=0, equal_nan=True)
    assert other.spec == first.data.spec


@pytest.mark.parametrize("model", ["timegan", "wavenet", "wavegan", "mixergan"])
def test_a_model_that_cannot_take_gaps_names_those_that_can(model, tmp_path):
    with pytest.raises(UserError, match=f"These can: gtgan, flow, .* {', '.join(WITH_CELLS[:-1])} and pforcing"):
        planned(tmp_path, *tiny(model), "data.drop=0.3")


def test_with_real_gaps_samples_are_scored_under_real_masks():
    waves = dataset("data=sines", "data.recipe=paper", "data.sequences=3000", "data.features=1").rows.reshape(-1, 24, 1)
    truth = np.where(np.random.default_rng(0).random(waves.shape) < 0.4, np.nan, waves)
    data = SeriesData(Timeline.of(list(truth[:1500]), ["x"]), Cutting())
    perfect = waves[1500:][: data.sample_count]
    masked, whole = (scored(TASK, data, samples, ["distance"])[0] for samples in (data.as_observed(perfect), perfect))
    assert masked < 2 < 4 < whole
    skipping = SeriesData(Timeline.of(list(np.r_[truth[:100], waves[:100]]), ["x"]), Cutting(gaps="skip"))
    assert (sum(skipping.split.values()), skipping.spec.gaps, skipping.train(CPU).rows.isnan().any()) == (
        100,
        False,
        False,
    )


def test_gtgans_discriminator_cannot_tell_by_the_gaps():
    """What was generated inside a gap never reaches it, and gets no gradient."""
    model, real = prepared(*tiny("gtgan"), "data.drop=0.3", "model.joint_autoencoder=false")[0], holey(12, 8, 2).float()
    fake, batch = real.nan_to_num(99).requires_grad_(), Labelled(real, torch.zeros(12))
    shown = model.shown(fake, batch)
    torch.testing.assert_close(shown, model.shown(real, batch))
    shown.sum().backward()
    assert ((fake.grad == 0) == real.isnan()).all()


def test_gtgan_is_sampled_at_any_times(tmp_path):
    model, _, data = prepared(*tiny("gtgan"), "preset=paper")

    def at(*times):
        torch.manual_seed(0)
        return model.sample(3, Conditions(times=torch.tensor(times) if times else None))

    torch.testing.assert_close(at(7.0, 0.0, 2.5, 3.0)[:, [0, 1, 3]], at()[:, [7, 0, 3]])
    near, between, on = at(2.9999, 2.5, 3.0).unbind(1)
    assert (near - on).abs().max() < (between - on).abs().max() / 100
    TASK.export(model, data.spec, SeriesExport(2, tmp_path / "a.csv", times=[0.5, 7]))
    assert [line.split(",")[1] for line in (tmp_path / "a.csv").read_text().splitlines()[1:]] == ["0.5", "7"] * 2
    with pytest.raises(UserError, match="from 0 to 7"):
        TASK.export(model, data.spec, SeriesExport(2, tmp_path / "a.csv", times=[8]))


@pytest.mark.usefixtures("no_plots")
def test_rcgan_learns_its_labels(tmp_path):
    run = planned(tmp_path, *tiny("rcgan", iterations=800), "data.classes=2", "model.validate_every=100")
    run.validate_only()
    ends = []
    for label in "01":
        TASK.export(run.model, run.data.spec, SeriesExport(400, tmp_path / "a.npy", label=label))
        ends.append(np.load(tmp_path / "a.npy")[:, -1].mean())
    last, labels = run.data.windows("train")[:, -1], run.data.labels_at(run.data.starts["train"])
    real = last[labels == 1].mean() - last[labels == 0].mean()  # the higher band of frequencies has risen further
    assert ends[1] - ends[0] == pytest.approx(real, rel=0.6)
    with pytest.raises(UserError, match="or a GAN with"):
        TASK.export(
            prepared(*tiny("copula"), "data.classes=2")[0],
            run.data.spec,
            SeriesExport(1, tmp_path / "b.npy", label="1"),
        )


def test_wavenet_is_causal_and_samples_from_what_it_was_trained_to_predict(monkeypatch):
    model, states = prepared(*tiny("wavenet"))[0], []
    draw = model.head.draw
    monkeypatch.setattr(model.head, "draw", lambda h: states.append(h) or draw(h))
    x = model.generate(3)
    torch.testing.assert_close(model.states(x), torch.stack(states, 1))


def test_the_mixtures_likelihood_matches_torch_and_its_draws():
    head, h = prepared(*tiny("tforcing"))[0].head, torch.randn(1, 32)
    log_weight, mean, log_scale = head._parts(h)
    parts = torch.distributions.Independent(torch.distributions.Normal(mean, log_scale.exp()), 1)
    mixture, x = (
        torch.distributions.MixtureSameFamily(torch.distributions.Categorical(logits=log_weight), parts),
        torch.randn(1, 2),
    )
    torch.testing.assert_close(head.nll(h, x), -mixture.log_prob(x)[0] / 2)
    draws = head.draw(h.expand(50_000, -1))
    torch.testing.assert_close(
        [draws.mean(0), draws.var(0)], [mixture.mean[0], mixture.variance[0]], atol=0.01, rtol=0.05
    )


@pytest.mark.parametrize("model", ["flow", "mixergan"])
def test_our_models_start_as_the_gaussian(model):
    network, train, _ = prepared(
        *tiny(model), "preset=standard", "model.width=8", *["model.gaussian=dense"] * (model == "flow")
    )
    with torch.no_grad():
        drawn, real = network.generate(10_000).flatten(1), network.scaled(train)[:].flatten(1)
    torch.testing.assert_close(drawn.T.cov(), real.T.cov(), atol=0.08, rtol=0)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("wavegan", {"joint": ["critic", "generator"]}),
        ("crnngan", {"pretraining": ["head rnn"], "joint": ["head judge reader rnn"]}),
        ("pforcing", {"forcing": ["head professor rnn"]}),
        ("mixergan", {"joint": ["discriminator generator", "discriminator"]}),
        ("gtgan_flow_only", {"likelihood": ["generator"]}),
        ("gtgan_no_autoencoder", {"joint": ["discriminator generator"]}),
        ("gtgan_autoencoder_only", {"autoencoder": ["decoder encoder"]}),
    ],
)
def test_each_update_changes_exactly_its_networks(model, expected):
    assert changed_by_each_update(*tiny(model)) == expected


LEARNERS = [[name] for name in ("crnngan", "wavegan", "wavenet", "tforcing", "pforcing")]
LEARNERS += [
    [*model, "data.drop=0.3"] for model in TAKE_GAPS if model[0] not in ("flow", "gtgan_flow_only", "copula", "shuffle")
]


@pytest.mark.parametrize("model", LEARNERS, ids=" ".join)
def test_it_learns_a_tiny_problem(model, tmp_path):
    def validation(iterations):
        settings = [
            *tiny(model[0], iterations=iterations),
            *model[1:],
            "model.validate_every=30",
            "model.batch_size=32",
        ]
        return planned(tmp_path, *settings, "data.window=6").validate_only()

    assert validation(150) < 0.7 * validation(0)


def test_the_flow_alone_moves_towards_the_values(tmp_path):
    """Its steps are tied only through a random walk, so it cannot learn smooth arcs."""
    gaps = []
    for iterations in (0, 150):
        run = planned(tmp_path, *tiny("gtgan_flow_only", iterations=iterations), "model.validate_every=null")
        run.validate_only()
        gaps += scored(TASK, run.data, TASK.draw(run.model, run.data, "test"), ["value_distance"])
    assert gaps[1] < 0.85 * gaps[0]
    losses = [float(row["likelihood"]) for row in run.folder.read_history()]
    assert losses[-1] < losses[0] - 1


@pytest.mark.parametrize("model", ["flow", "mixergan"])
def test_our_models_learn_what_a_gaussian_cannot(model, tmp_path):
    """The second feature is the square of the first, with which it has no correlation."""
    x = np.random.default_rng(0).normal(size=(600, 2, 1))
    data = SeriesData(Timeline.of(list(np.concatenate([x, x**2], 2)), ["x", "square"]), Cutting(window=2))
    errors = []
    for iterations in (0, 400):
        run = Run(planned(tmp_path, *tiny(model, iterations=iterations), "model.validate_every=null").config, data)
        run.validate_only()
        drawn = TASK.draw(run.model, data, "test")
        errors.append(np.abs(drawn[..., 0] ** 2 - drawn[..., 1]).mean())
    assert errors[1] < errors[0] / 2


def test_the_hopper_follows_the_published_recipe(public):
    sample = np.load(public("mujoco/hopper_3000x24x14.npy"))[:300]
    ours = dataset("data=mujoco", "data.sequences=300").rows.reshape(sample.shape)
    np.testing.assert_allclose(ours, sample, atol=1e-5)


def test_a_fake_gets_the_gaps_of_the_real_batch():
    model, real = prepared(*tiny("rcgan"), "data.drop=0.3", "model.cell=gru_d")[0], holey(12, 8, 2).float()
    assert model.shown(torch.rand(12, 8, 2), Labelled(real, torch.zeros(12))).isnan().equal(real.isnan())
