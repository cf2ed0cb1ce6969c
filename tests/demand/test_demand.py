import numpy as np
import pytest
import torch
from support import changed_by_each_update, dataset, planned, prepared, scored, tiny
from torch import nn

from stgan_bench.errors import UserError
from stgan_bench.tasks.demand.models.convlstm import ConvLSTM, ConvLSTMStack
from stgan_bench.tasks.demand.models.regiontrans import matched
from stgan_bench.tasks.demand.task import TASK

# RMSE, MAE and MAPE of the historical average, and of the last value.
GRIDS = {
    "grid_taxi_nyc": [(39.7797, 18.4486, 36.64), (25.5344, 14.0450, 31.44)],
    "grid_bike_nyc": [(4.6421, 2.3270, 34.25), (2.3782, 1.0949, 36.20)],
    "grid_taxi_dc": [(8.4148, 3.7477, 35.61), (6.2033, 2.9260, 35.57)],
    "grid_bike_dc": [(2.7632, 1.3419, 29.78), (1.9886, 0.7720, 49.81)],
}
MODELS = ["dgan", "stresnet"]


@pytest.mark.parametrize("grid", GRIDS)
def test_check_values(grid, public):
    public("jonas")
    for name, expected in zip(("historical_average", "last_value"), GRIDS[grid], strict=True):
        model, _, data = prepared(f"model={name}", f"data={grid}", "data.draws=1")
        assert scored(TASK, data, TASK.draw(model, data, "test"), ["rmse", "mae", "mape"]) == pytest.approx(
            expected, rel=3e-4
        )


def test_the_calendar_agrees_with_the_files_own(public):
    theirs = np.load(public("jonas/JONAS-NYC-16x8-20151024-20160131.npz"))["meta_onehot"]
    data = dataset("data=grid_taxi_nyc")
    np.testing.assert_array_equal(data.spec.calendar(data.slots)[:, 4:], theirs[:, [*range(48, 55), -1]])


def test_the_conv_lstm_on_one_cell_is_an_lstm():
    torch.manual_seed(0)
    ours, theirs, x = ConvLSTM(3, 4), nn.LSTM(3, 4), torch.randn(5, 2, 3)
    weights = [ours.on_input.weight[..., 1, 1], ours.on_state.weight[..., 1, 1], ours.on_input.bias, torch.zeros(16)]
    theirs.load_state_dict(dict(zip(theirs.state_dict(), weights, strict=True)))
    torch.testing.assert_close(ours(x[:, :, None, None])[:, :, 0, 0], theirs(x)[0])


@pytest.mark.parametrize(("stride", "steps"), [(1, 5), (2, 5), (1, 1), (2, 1)])
def test_the_stack_ends_in_a_3d_convolution(stride, steps):
    torch.manual_seed(0)
    stack, x = ConvLSTMStack(2, [3], 4, stride), torch.randn(steps, 2, 6, 7, 2)
    kernel = stack.convolution.weight.unflatten(1, (3, 3)).transpose(1, 2)
    expected = nn.functional.conv3d(
        stack.layers[0](x).permute(1, 4, 0, 2, 3), kernel, stack.convolution.bias, (stride, 1, 1), 1
    )
    torch.testing.assert_close(stack(x), expected.permute(2, 0, 3, 4, 1))


def test_training_batches_hold_the_right_frames_and_pass_over_gaps():
    _, train, _ = prepared(*tiny("dgan", "demand"), "data.horizon=2")
    train.frames[:] = torch.arange(len(train.frames))[:, None, None, None]
    train.covered[20] = False
    past, calendar, target = train.batches(500, [6, 1], 3)()
    steps = torch.cat([past, target], 1)[..., 0, 0, 0].long()
    assert (steps - steps[:, 2:3]).unique(dim=0).tolist() == [[-6, -1, 0, 1]]
    assert 20 not in steps
    np.testing.assert_array_equal(calendar[:, -1], train.spec.calendar(train.slots[steps[:, -1]]))


def test_each_update_changes_its_networks():
    everything = "discriminator encoder external_encoder fusion generator"
    assert changed_by_each_update(*tiny("dgan", "demand")) == {"joint": [everything]}
    assert changed_by_each_update(*tiny("dgan", "demand"), "model.externals=false") == {
        "joint": [everything.replace(" external_encoder", "")]
    }
    assert changed_by_each_update(*tiny("stresnet", "demand"), "model.batch_norm=true") == {
        "regression": ["branches externals"]
    }


def test_a_history_longer_than_the_data_allows_names_the_setting(tmp_path):
    with pytest.raises(UserError, match=r"data\.lookback_days=14"):
        planned(tmp_path, *tiny("stresnet", "demand"), "model.trend=2")


@pytest.mark.parametrize("model", MODELS)
def test_it_learns_a_tiny_problem(model, tmp_path):
    settings = ["data.days=60", "model.validate_every=200"]
    run = planned(tmp_path, *tiny(model, "demand", 200), *settings)
    assert run.execute().validation < planned(tmp_path, *tiny("last_value", "demand"), settings[0]).validate_only() / 2
    assert {file.stem for file in run.folder.plots.iterdir()} == {"maps", "curves", "losses"}


def test_the_kl_term_pulls_the_codes_to_the_prior():
    model, train, _ = prepared(*tiny("dgan", "demand"), "model.kl_weight=100", "model.kl_ramp=1")
    model.iteration.fill_(1)
    [update] = model.phases(train)[0].updates
    first, *_, last = (update.step(update.draw())["kl"].item() for _ in range(20))
    assert last < first / 2


def test_regions_are_matched_as_the_sheet_has_it(public):
    public("jonas")
    train = dataset(
        "data=grid_taxi_dc", "data.source=grid_taxi_nyc", "data.train_days=3", "data.lookback_days=1"
    ).train("cpu")
    assert (len(train.frames), train.donor.slots[-1]) == (72, train.slots[-1])
    likeness, _ = matched(train.frames[:, 0].flatten(1), train.donor.frames[-72:, 0].flatten(1))
    assert likeness.mean() == pytest.approx(0.7190, abs=1e-4)


def test_transfer_starts_from_the_source_and_pulls_towards_it():
    settings = [*tiny("regiontrans", "demand"), "data.source=toy_grid", "data.train_days=2", "data.lookback_days=1"]
    assert changed_by_each_update(*settings) == {"source": ["network source"], "target": ["network"]}
    gaps = []
    for weight in (0, 0.95):
        model, train, _ = prepared(*settings, f"model.transfer_weight={weight}", "model.target_lr=0.01")
        for phase in model.phases(train):
            losses = [phase.updates[0].step(phase.updates[0].draw()) for _ in range(40)]
        gaps.append(losses[-1]["feature_gap"].item())
    assert gaps[1] < gaps[0] / 2
