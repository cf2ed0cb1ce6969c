"""Several runs' samples side by side, on shared axes and one column wide."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from stgan_bench import figures
from stgan_bench.errors import UserError
from stgan_bench.figures.labels import labels
from stgan_bench.records.record import Record
from stgan_bench.runner.folder import RunFolder
from stgan_bench.runner.parts import load_data, load_task

MOST = 11  # beside real data, they fill six rows


def side_by_side(runs: Mapping[str, Path]) -> Figure:
    """`runs` are folders by their label, all on one split of the same data."""
    folders = [RunFolder(path) for path in runs.values()][:MOST]
    node = folders[0].read_config().data
    data, views = load_data(node), load_task(node).views
    if data.values_hash != Record.read(folders[0].result).values_hash:
        raise UserError("The data is now read differently than when it was trained on.")
    titles, rows = ["real data", *labels([*runs][:MOST], 25)], len(folders) // 2 + 1
    figure = Figure((figures.COLUMN, 1.2 * rows + 0.75), layout="constrained")
    panels = list(figure.subplots(rows, 2, sharex=True, sharey=True, squeeze=False).flat)
    for panel, title, folder in zip(panels, titles, [None, *folders], strict=False):
        samples = folder and folder.read_samples()
        image = views.glance(panel, data, samples)
        panel.set_title(title)
        panel.label_outer()
    if len(panels) > len(titles):
        panels.pop().remove()
        panels[-2].xaxis.set_tick_params(labelbottom=True)
    if image:
        bar = figure.colorbar(image, ax=panels, location="bottom", aspect=30, label=image.get_label())
        bar.ax.locator_params(nbins=3)
    else:
        figures.legend(figure, real=figures.REAL.line, generated=figures.GENERATED.line)
    return figure
