"""Diffusion-TS, TimeVAE, KoVAE and DoppelGANger against their published sizes and against closed forms."""

import math

import numpy as np
import pytest
import torch
from support import count, planned, prepared, tiny
from torch import nn

from stgan_bench.models.diffusion_ts.network import DecoderBlock
from stgan_bench.nn.recurrent import TwoWayGRU
from stgan_bench.tasks.series.models.kovae import koopman_loss

RIVALS = ["diffusion_ts", "timevae", "kovae", "doppelganger"]


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def published(model, *settings):
    return prepared(f"model={model}", "preset=paper", *settings)[0]


def test_parameter_counts_at_the_published_sizes():
    assert [count(published(name, "data=goog")) for name in RIVALS[:3]] == [294_390, 188_298, 42_270]
    assert [count(published(name, "data=sines", "data.sequences=100")) for name in RIVALS[:3]] == [
        235_249,
        181_616,
        42_109,
    ]
    model = published("doppelganger", "data=goog")
    assert list(map(count, (model.generator, model.critic, model.auxiliary))) == [62_336, 152_201, 123_401]


def test_the_weights_of_the_noise_levels():
    weights = published("diffusion_ts", "data=goog").diffusion.weight(torch.tensor([0, 250]))
    assert weights.tolist() == pytest.approx([1.069, 1.127], abs=1e-3)


def test_a_season_is_the_two_strongest_frequencies():
    h = torch.randn(2, 4, 24)
    spectrum = torch.fft.rfft(h)
    spectrum[..., [0, 12]] = 0
    spectrum *= spectrum.abs() >= spectrum.abs().topk(2).values[..., -1:]
    torch.testing.assert_close(DecoderBlock(24, 1, 4).season(h), 24 * torch.fft.irfft(spectrum), atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("steps", ["null", 100])
def test_both_samplers_draw_a_gaussian_from_its_exact_denoiser(steps, monkeypatch):
    diffusion = prepared(*tiny("diffusion_ts"), f"model.sampling_steps={steps}", "model.levels=500")[0].diffusion

    def exact(x, k):
        kept = diffusion.kept[k.long()]
        return 1 + 0.25 * kept.sqrt() * (x - kept.sqrt()) / (0.25 * kept + 1 - kept)

    monkeypatch.setattr(diffusion.network, "forward", exact)
    draws = diffusion.fill(torch.full((1000, *diffusion.shape), torch.nan))
    assert (draws.mean().item(), draws.std().item()) == pytest.approx((1, 0.5), abs=0.02)


def test_the_rate_halves_on_a_plateau(monkeypatch):
    diffusion = prepared(*tiny("diffusion_ts"), "model.lr_schedule=plateau", "model.patience=2", "model.lr=0.8")[
        0
    ].diffusion
    monkeypatch.setattr(diffusion, "loss", lambda x: 1 + 0 * diffusion.network.positions.sum())
    optimizer, rates = diffusion.optimizer(), []
    for iteration in (250, *range(500, 507)):
        diffusion.step(optimizer, None, torch.tensor(iteration))
        rates.append(optimizer.param_groups[0]["lr"].item())
    assert rates == pytest.approx([0.4, 0.8, 0.8, 0.8, 0.4, 0.4, 0.4, 0.2])


def test_linear_dynamics_have_no_koopman_loss():
    matrix, start = torch.randn(3, 3) / 2, torch.randn(50, 3)
    linear = torch.stack([start @ torch.linalg.matrix_power(matrix, step) for step in range(4)], 1)
    assert koopman_loss(linear) < 1e-6 < 1e-2 < koopman_loss(torch.randn(50, 4, 3))


def test_the_two_way_gru_matches_torch():
    ours, x = TwoWayGRU(3, 4, 2), torch.randn(5, 6, 3)
    torch.testing.assert_close(ours(x), nn.GRU.forward(ours, x)[0])


def test_a_record_is_undone(monkeypatch):
    model, x = published("doppelganger", "data=goog"), torch.rand(4, 24, 6)
    monkeypatch.setattr(model, "fake_record", lambda labels: model.record(x))
    torch.testing.assert_close(model.generate(4), x)


@pytest.mark.parametrize("model", RIVALS)
@pytest.mark.parametrize(("window", "features"), [(2, 1), (37, 3)])
def test_any_window_and_any_number_of_features(model, window, features, tmp_path):
    sizes = ["preset=paper", f"data.window={window}", f"data.features={features}", "model.batch_size=4"]
    run = planned(tmp_path, *tiny(model, iterations=2), *sizes, *["model.levels=3"] * (model == "diffusion_ts"))
    assert math.isfinite(run.validate_only())


@pytest.mark.parametrize("model", RIVALS)
def test_it_learns_that_two_features_move_together(model, tmp_path):
    walk = torch.randn(400, 6, 1).cumsum(1)
    np.save(tmp_path / "a.npy", torch.cat([walk, -walk + 0.1 * torch.randn_like(walk)], 2).numpy())
    briefly = ["preset=quick", "model.iterations=400", "model.validate_every=null"]
    run = planned(tmp_path, f"model={model}", "data=custom_series", f"data.path={tmp_path}/a.npy", *briefly)
    run.validate_only()
    assert (
        np.corrcoef(np.diff(run.draw("test"), axis=1).reshape(-1, 2).T)[0, 1] < -0.25
    )  # and 0 without a network, give or take 0.03
