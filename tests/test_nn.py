import copy

import pytest
import torch
import torchdiffeq
from torch import nn

from stgan_bench.nn.descent import adam, descend, frozen
from stgan_bench.nn.gaussian import CosineGaussian, Gaussian
from stgan_bench.nn.losses import moment_gap
from stgan_bench.nn.ode import solve
from stgan_bench.nn.recurrent import GRU, gru_scan


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


@pytest.mark.parametrize(("inputs", "hidden", "layers", "steps"), [(5, 7, 3, 6), (1, 1, 1, 1)])
def test_gru_matches_torch_in_values_and_gradients(inputs, hidden, layers, steps):
    ours = GRU(inputs, hidden, layers).double()
    theirs = nn.GRU(inputs, hidden, layers, batch_first=True).double()
    theirs.load_state_dict(ours.state_dict())
    x, tilt = torch.randn(4, steps, inputs).double().requires_grad_(), torch.randn(4, steps, hidden)
    results = []
    for gru in (ours, theirs):
        states = gru(x)[0]
        results.append([states, *torch.autograd.grad((states * tilt).sum(), [x, *gru.parameters()])])
    torch.testing.assert_close(*results)


def test_grouped_scan_has_the_right_gradient():
    shapes = [(3, 2, 2, 4), (2, 9, 2), (2, 9, 3), (2, 9), (2, 9)]
    assert torch.autograd.gradcheck(gru_scan, [torch.randn(shape).double().requires_grad_() for shape in shapes])


def test_a_gated_step_equals_a_plain_if():
    gated = nn.Linear(3, 2)
    plain = copy.deepcopy(gated)
    ours, theirs = adam(gated, lr=0.1), torch.optim.Adam(plain.parameters(), 0.1)
    for is_open in (False, True, True, False, True):
        x = torch.randn(4, 3)
        descend(ours, gated(x).square().mean(), only_if=torch.tensor(is_open))
        if is_open:
            theirs.zero_grad()
            plain(x).square().mean().backward()
            theirs.step()
        torch.testing.assert_close(gated.state_dict(), plain.state_dict())
    torch.testing.assert_close(ours.state_dict()["state"], theirs.state_dict()["state"])


def test_a_step_on_a_transposed_gradient_moves_the_right_weights():
    ours = GRU(3, 4, 1)
    theirs = nn.GRU(3, 4, batch_first=True)
    theirs.load_state_dict(ours.state_dict())
    x, optimizer = torch.randn(5, 6, 3), torch.optim.Adam(theirs.parameters(), 0.1)
    descend(adam(ours, lr=0.1), ours(x)[0].square().sum())
    theirs(x)[0].square().sum().backward()
    optimizer.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_frozen_passes_gradients_through_and_keeps_none():
    layer, x = nn.Linear(2, 1), torch.ones(2, requires_grad=True)
    with frozen(layer):
        y = layer(x)
    y.backward()
    assert layer.weight.grad is None
    assert layer.weight.requires_grad
    torch.testing.assert_close(x.grad, layer.weight[0])


def test_losses_match_their_definitions():
    a, b = torch.randn(2, 8, 3, 2)
    for correction in (0, 1):
        deviations = [(x.var(0, correction=correction) + 1e-6).sqrt() for x in (a, b)]
        expected = (a.mean(0) - b.mean(0)).abs().mean() + (deviations[0] - deviations[1]).abs().mean()
        torch.testing.assert_close(moment_gap(a, b, correction), expected)


@pytest.mark.parametrize("method", ["midpoint", "rk4"])
def test_fixed_steps_match_torchdiffeq(method):
    matrix, start, times = torch.randn(3, 3).double(), torch.randn(3).double(), [1.0, 0.7, 0.2, 0.0]

    def field(t, state):
        return ((matrix @ state[0]).tanh() * (1 + t),)

    expected = torchdiffeq.odeint(field, (start,), torch.tensor(times, dtype=torch.float64), method=method)[0]
    torch.testing.assert_close(torch.stack([y for (y,) in solve(field, (start,), times, method)]), expected)


def test_gaussian_has_the_moments_of_its_rows():
    rows, gaussian = torch.randn(500, 4) @ torch.randn(4, 4) + 3, Gaussian(4)
    gaussian.fit(rows.split(128))
    root = gaussian.colour(torch.eye(4)) - rows.mean(0)
    torch.testing.assert_close(root.T @ root, torch.cov(rows.T, correction=0), atol=1e-4, rtol=1e-4)


def test_the_cosine_gaussian_has_the_moments_of_a_stationary_series():
    torch.manual_seed(0)
    steps, mixing = torch.arange(16), torch.tensor([[1.0, 0.8], [0.0, 0.6]])
    x = torch.linalg.cholesky(0.8 ** (steps[:, None] - steps).abs()) @ torch.randn(5000, 16, 2) @ mixing + 3
    (gaussian := CosineGaussian(16, 2)).fit(x.flatten(1).split(512))
    torch.testing.assert_close(gaussian.rows(gaussian.coordinates(x.flatten(1))), x.flatten(1), atol=1e-4, rtol=0)
    drawn = gaussian.colour(torch.randn(20_000, 32)).view(-1, 16, 2)
    for moments in (
        lambda y: y.flatten(0, 1).T.cov(),
        lambda y: y.diff(dim=1).flatten(0, 1).T.cov(),
        lambda y: y.mean(0),
    ):
        torch.testing.assert_close(moments(drawn), moments(x), atol=0.04, rtol=0)
