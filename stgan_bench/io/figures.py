"""The look that all figures share."""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter
from PIL import Image

REAL, GENERATED, INK = "#2166ac", "#e66101", "#37474f"  # blue and orange stay apart for colour-blind readers
WIDTH = 11.0
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-3, 5),
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "text.parse_math": False,  # a name with dollar signs stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "stgan-bench",  # the same figure gives the same bytes
}


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def grid(panels: int, columns: int, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(columns, panels)
    rows = math.ceil(panels / columns)
    figure = Figure((min(WIDTH, 5.5 * columns), height * rows + 0.3), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(panels)]


def legend(figure: Figure, **colours: str) -> None:
    handles = [Line2D([], [], color=colour, linewidth=3) for colour in colours.values()]
    labels = [name.replace("_", " ") for name in colours]
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))


def log_scale(axis: Axis) -> None:
    """With plain labels: the usual ones need the maths parser, which is off."""
    (axis.axes.set_xscale if isinstance(axis, XAxis) else axis.axes.set_yscale)("log")
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def short(name: str, length: int = 28) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def encode(figure: Figure, suffix: str) -> bytes:
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(suffix)
    figure.savefig(buffer, format=suffix, dpi=110, metadata=undated)
    return buffer.getvalue()


def raster(figure: Figure, frames: Sequence[Callable[[], None]] = ()) -> tuple[str, bytes]:
    """A PNG, or a GIF if there are frames, each of which changes the figure."""
    if not frames:
        return "png", encode(figure, "png")
    images, buffer = [], io.BytesIO()
    for advance in frames:
        advance()
        images.append(Image.open(io.BytesIO(encode(figure, "png"))).convert("RGB"))
        figure.set_layout_engine("none")  # the first frame's layout holds for all
    images[0].save(buffer, "gif", save_all=True, append_images=images[1:], duration=300, loop=0)
    return "gif", buffer.getvalue()
