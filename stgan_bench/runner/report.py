"""A run's report: one HTML file with its scores and plots. The plots also lie beside it, as PNG files."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from stgan_bench import events
from stgan_bench.contracts import Dataset, Metric, Plot, Task
from stgan_bench.io import figures
from stgan_bench.io.atomic import write_bytes, write_text
from stgan_bench.io.pages import inline_image, render
from stgan_bench.records.record import Record
from stgan_bench.runner.folder import RunFolder


def write_report(
    folder: RunFolder, record: Record, task: Task[Any, Any], data: Dataset, samples: Any, chosen: Sequence[Metric]
) -> None:
    events.progress("report", 0, 1)
    images = []
    with figures.style():
        for plot in chain(task.plots(data, samples), _loss_curves(folder.read_history())):
            suffix, content = figures.raster(plot.figure, plot.frames)
            file = f"plots/{plot.name}.{suffix}"
            write_bytes(folder.path / file, content)
            images.append({"plot": plot, "source": inline_image(content, suffix)})
            if plot.shows_real_records:
                record.real_records = sorted({*record.real_records, file, folder.report.name})
    readings = {metric.name: metric.reading for metric in (*task.metrics, *chosen)}
    page = render("report.html", record=record, readings=readings, images=images)
    write_text(folder.report, page)
    events.progress("report", 1, 1)


def _loss_curves(history: list[dict[str, str]]) -> Iterator[Plot]:
    curves: dict[str, list[tuple[int, float]]] = {}
    for row in history:
        for name, value in row.items():
            if value and name not in ("phase", "iteration"):
                curves.setdefault(f"{row['phase']}: {name}", []).append((int(row["iteration"]), float(value)))
    if curves:
        figure, panels = figures.grid(len(curves), columns=4, height=2.0)
        for panel, (title, points) in zip(panels, curves.items(), strict=True):
            panel.plot(*zip(*points, strict=True), color=figures.INK, marker="." if len(points) < 40 else "")
            panel.set(title=title, xlabel="iteration")
            low, high = min(value for _, value in points), max(value for _, value in points)
            if low > 0 and high > 30 * low:
                figures.log_scale(panel.yaxis)
        yield Plot("losses", "Losses by phase, and the validation score that chose the weights.", figure)
