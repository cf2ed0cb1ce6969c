"""Tests that a wrong model would fail, though it runs."""

import math

import numpy as np
import pytest
import torch
import torchcde
import torchdiffeq
from support import changed_by_each_update, count, planned, prepared, tiny
from torch import nn

import stgan_bench
from stgan_bench.errors import UserError
from stgan_bench.nn.cde import NeuralCDE
from stgan_bench.tasks.series.models.gtgan.flow import Flow
from stgan_bench.tasks.series.models.gtgan.gru_ode import GRUODE
from stgan_bench.tasks.series.models.gtgan.noise import noise_path
from stgan_bench.tasks.series.models.timegan import supervised_loss
from stgan_bench.tasks.series.windows import Conditions

BRIEFLY = {
    "timegan": ["model.autoencoder_iterations=200", "model.supervisor_iterations=50", "model.iterations=300"],
    "gtgan": ["model.autoencoder_iterations=150", "model.iterations=120"],
    "rcgan": ["model.iterations=500"],
}


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def bent_flow(solver="rk4", steps=8):
    flow = Flow(3, [8, 8], solver, steps, 1e-8).double()
    torch.manual_seed(1)
    for weight in flow.parameters():
        nn.init.normal_(weight, std=0.5)
    return flow


def test_parameter_counts_at_the_published_sizes():
    gtgan, timegan, rcgan = (
        prepared(f"model={name}", "preset=paper", "data=goog")[0] for name in ("gtgan", "timegan", "rcgan")
    )
    assert count(gtgan.decoder) == 13_182
    assert count(gtgan.generator) == 10_226
    assert count(gtgan.encoder) == 168 + 3 * 600 + 25 * 144 + 600
    assert [count(timegan.supervisor), count(timegan.discriminator)] == [2 * 3600 + 600, 3 * 3600 + 25]
    assert count(rcgan.generator) == 4 * 100 * (5 + 100 + 2) + 606


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("rcgan", {"joint": ["discriminator", "generator"]}),
        (
            "timegan",
            {
                "autoencoder": ["embedder recovery"],
                "supervisor": ["supervisor"],
                "joint": ["embedder generator recovery supervisor", "discriminator"],
            },
        ),
        (
            "gtgan",
            {
                "autoencoder": ["decoder encoder"],
                "joint": ["decoder discriminator encoder", "generator", "generator"],
            },
        ),
    ],
)
def test_each_update_changes_exactly_its_networks(model, expected):
    assert changed_by_each_update(*tiny(model), "preset=paper") == expected


def test_a_resting_autoencoder_is_left_alone():
    resting = [*tiny("gtgan"), "model.joint_autoencoder=false"]
    assert changed_by_each_update(*resting)["joint"] == ["discriminator", "generator", "generator"]
    with pytest.raises(UserError, match="would never train"):
        prepared(*resting, "model.autoencoder_iterations=0")


@pytest.mark.parametrize("model", ["rcgan", "timegan", "gtgan", "wavegan", "mixergan"])
@pytest.mark.parametrize("kind", ["cgan", "acgan", "infogan"])
def test_a_label_reaches_the_samples_and_the_discriminator(model, kind, tmp_path):
    settings = [*tiny(model, iterations=3), "data.classes=2", f"model.conditioning={kind}"]
    run = planned(tmp_path, *settings)
    run.validate_only()
    draws = []
    for label in (0, 0, 1):
        torch.manual_seed(0)
        draws.append(run.model.sample(4, Conditions(torch.full((4,), label))))
    assert (draws[0].equal(draws[1]), draws[0].equal(draws[2])) == (True, False)
    assert ("naming" in run.folder.read_history()[-1]) == (kind != "cgan")
    assert run.model.can.labels == ("0", "1", "2", "3")[: 4 if kind == "infogan" else 2]


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize(
    ("model", "kind"), [("timegan", "acgan"), ("gtgan", "acgan"), ("rcgan", "cgan"), ("rcgan", "infogan")]
)
def test_labels_are_learnt_and_exported(model, kind, tmp_path):
    label = np.arange(400) % 2
    np.savez(
        tmp_path / "a.npz", x=np.random.default_rng(0).normal(size=(400, 4, 1)) + 8 * label[:, None, None], y=label
    )
    settings = {"data.path": tmp_path / "a.npz", "data.label": "y", "model.conditioning": kind, "model.codes": 2}
    settings |= {"model.iterations": 300, "model.validate_every": None}
    run = stgan_bench.train(model, "custom_series", settings, preset="quick", output_dir=tmp_path, progress=False)
    first, second = (run.sample(200, label=name).feature_0.mean() for name in (0, 1))
    assert (
        abs(second - first) if kind == "infogan" else second - first
    ) > 1  # of 8. Without labels it is 0, give or take 0.4
    assert ("code" if kind == "infogan" else "label") in run.sample(2)


@pytest.mark.parametrize("model", ["timegan", "gtgan"])
def test_the_discriminator_rests_below_its_threshold(model):
    assert "discriminator" not in " ".join(
        changed_by_each_update(*tiny(model), "model.discriminator_threshold=99")["joint"]
    )


@pytest.mark.parametrize("model", BRIEFLY)
def test_it_learns_a_tiny_problem(model, tmp_path):
    untrained = planned(tmp_path, *tiny(model, iterations=0)).validate_only()
    trained = planned(tmp_path, *tiny(model), *BRIEFLY[model], "model.validate_every=40").validate_only()
    assert trained < untrained / 2


@pytest.mark.parametrize("model", BRIEFLY)
@pytest.mark.parametrize(("window", "features"), [(2, 1), (37, 3)])
def test_any_window_and_any_number_of_features(model, window, features, tmp_path):
    run = planned(tmp_path, *tiny(model, iterations=2), f"data.window={window}", f"data.features={features}")
    assert math.isfinite(run.validate_only())
    assert run.model.sample(5).shape == (5, window, features)


def test_the_flow_inverts_and_agrees_with_the_adaptive_solvers():
    y, flow = torch.randn(5, 3).double(), bent_flow()
    noise = flow.to_noise(y, torch.ones_like(y))[0]
    assert (noise - y).abs().mean() > 0.1
    torch.testing.assert_close(flow.to_data(noise), y, atol=1e-5, rtol=0)
    results = []
    for solver in ("rk4", "dopri5", "dopri5_adjoint"):
        flow = bent_flow(solver)
        parts = flow.to_noise(y, torch.ones_like(y))
        results.append([*parts, *torch.autograd.grad(sum(part.sum() for part in parts), list(flow.parameters()))])
    for adaptive in results[1:]:
        torch.testing.assert_close(results[0], adaptive, atol=1e-3, rtol=1e-3)


def test_the_log_determinant_matches_the_exact_jacobian():
    y, flow = torch.randn(1, 3).double(), bent_flow()
    probes = torch.cartesian_prod(*[torch.tensor([-1.0, 1.0]).double()] * 3)  # all of them: no sampling error
    jacobian = torch.autograd.functional.jacobian(lambda row: flow.to_noise(row, probes[:1])[0], y).view(3, 3)
    assert abs(jacobian.logdet()) > 0.05
    torch.testing.assert_close(flow.to_noise(y.expand(8, 3), probes)[1].mean(), jacobian.logdet(), atol=1e-5, rtol=0)


def test_the_likelihood_of_an_untrained_flow_has_a_closed_form():
    """With its last weights at zero the flow is a shift, so its outputs walk at random."""
    model = prepared(*tiny("gtgan"))[0]
    y, shift = torch.randn(8, 12, 5), nn.functional.softplus(model.generator.layers[-1].bias)
    w = y.mT + shift[:-1]
    walk = torch.distributions.Normal(torch.cat([torch.zeros_like(w[:1]), w[:-1]]), 1).log_prob(w)
    expected = -walk.sum(2).mean() + shift.square().mean() / 2
    torch.testing.assert_close(model.likelihood_loss(y, model.any_labels(5)), expected)


@pytest.mark.parametrize(("centred", "middle"), [(True, 0.5), (False, 1.0)])
def test_the_likelihood_undoes_what_sampling_does_after_the_flow(centred, middle):
    model, y = prepared(*tiny("gtgan"), f"model.centred={centred}")[0], torch.randn(20)
    torch.testing.assert_close(model.from_latent(model.to_latent(y)), y)
    assert model.to_latent(torch.zeros(())) == middle


@pytest.mark.parametrize("method", ["rk4", "midpoint"])
def test_the_encoder_matches_torchcde(method):
    encoder, x = NeuralCDE(7, 3, 5, method), torch.rand(4, 7, 3)

    def field(t, u):
        for layer in encoder.layers:
            u = layer(u).relu()
        return encoder.matrix(u).view(4, 5, 3).tanh()

    spline = torchcde.CubicSpline(torchcde.natural_cubic_coeffs(x))
    path = torchcde.cdeint(spline, field, encoder.start(x[:, 0]), spline.grid_points, adjoint=False, method=method)
    torch.testing.assert_close(encoder(x).permute(2, 0, 1), encoder.head(path).sigmoid())


def test_the_gru_ode_matches_torchdiffeq_and_a_gru_cell():
    layer, x = GRUODE(4, euler_steps=2), torch.randn(5, 4, 3)
    w_r, w_z, w_n = layer.drift.weight.split(4)

    def field(t, c):
        return (1 - (c @ w_z.T).sigmoid()) * ((((c @ w_r.T).sigmoid() * c) @ w_n.T).tanh() - c)

    c, expected = torch.zeros(3, 4), []
    for step in x:
        c = layer.jump(step.T, torchdiffeq.odeint(field, c, torch.tensor([0, 0.5, 1]), method="euler")[-1])
        expected.append(c.T)
    torch.testing.assert_close(layer(x), torch.stack(expected))


@pytest.mark.parametrize(("noise", "variances"), [("repeated", [1] * 8), ("wiener", range(1, 9))])
def test_gtgan_noise(noise, variances, monkeypatch):
    model, seen = prepared(*tiny("gtgan"), f"model.noise={noise}")[0], []
    monkeypatch.setattr(model.generator, "to_data", lambda rows, labels: seen.append(rows.view(8, -1, 13)) or rows)
    model.sample(500)
    torch.testing.assert_close(seen[0][..., :-1].var((1, 2)), torch.tensor(variances).float(), rtol=0.1, atol=0)
    assert seen[0][:, 0, -1].tolist() == list(range(8))


def test_step_noise_is_fresh_at_each_step_and_straight_between():
    z = noise_path("repeated", torch.tensor([0, 1, 2, 1.25]), window=3, n=5000, width=3, step_noise=1)
    assert (z[..., :2] == z[0, :, :2]).all()
    torch.testing.assert_close(z[:3, :, 2].cov(), torch.eye(3), atol=0.06, rtol=0)
    torch.testing.assert_close(z[3], 0.75 * z[1] + 0.25 * z[2])
    with pytest.raises(UserError, match="more than the noise's 12 channels"):
        prepared(*tiny("gtgan"), "model.step_noise=13")


def test_baselines():
    (copula, train, _), (replay, *_), (shuffle, *_) = (
        prepared(*tiny(name)) for name in ("copula", "replay", "shuffle")
    )
    real = train[:]

    def nearest(samples, windows):
        return (samples[:, None] - windows).abs().amax((2, 3)).amin(1)

    assert nearest(replay.sample(50), real).max() == 0
    shuffled = shuffle.sample(50)
    assert nearest(shuffled, real).median() > 0
    assert nearest(shuffled.sort(1).values, real.sort(1).values).max() == 0
    drawn = copula.sample(20_000)
    torch.testing.assert_close(drawn.flatten(1).T.corrcoef(), real.flatten(1).T.corrcoef(), atol=0.15, rtol=0)
    torch.testing.assert_close(drawn.mean(0), real.mean(0), atol=0.01, rtol=0)


def test_a_flow_that_spreads_the_data_out_is_more_likely(monkeypatch):
    model, y = prepared(*tiny("gtgan"))[0], torch.randn(8, 12, 5)
    losses = []
    for log_det in (0, 2):
        monkeypatch.setattr(
            model.generator, "to_noise", lambda rows, *_, d=log_det: (rows, torch.tensor(1.0 * d), torch.zeros(()))
        )
        losses.append(model.likelihood_loss(y, model.any_labels(5)).item())
    assert losses[1] == pytest.approx(losses[0] - 2)


def test_timegans_supervisor_is_asked_for_the_next_step():
    h = torch.randn(3, 6, 2)
    assert supervised_loss(h, h.roll(-1, 1)) == 0 < supervised_loss(h, h)
